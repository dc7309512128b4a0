"""A rule on each piece: `--rule examples/no_blocks.py:no_blocks`."""


def no_blocks(piece):
    """No piece holds a 2×2 block."""
    cells = set(piece.cells)
    return not any({(row + 1, column), (row, column + 1), (row + 1, column + 1)} <= cells for row, column in cells)
