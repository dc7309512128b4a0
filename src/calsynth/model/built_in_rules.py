"""The built-in rules, each defined here once. They are predicates like those that a user writes."""

from calsynth.model.grids import Grid
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, Pieces, canonical, components, has_hole

NECK_SIDE = 3
"""A joint is a neck if it alone holds together two parts of at least this many cells."""


def no_holes(piece: Piece, puzzle: Puzzle) -> bool:
    return not has_hole(piece, puzzle.grid)


def max_box(piece: Piece, puzzle: Puzzle, *, sides: tuple[int, ...]) -> bool:
    return all(own <= most for own, most in zip(box_sides(piece, puzzle.grid), sides, strict=True))


def max_arm(piece: Piece, puzzle: Puzzle, *, cells: int) -> bool:
    return longest_arm(piece, puzzle.grid) <= cells


def no_necks(piece: Piece, puzzle: Puzzle) -> bool:
    return not has_neck(piece, puzzle.grid)


def banned(piece: Piece, puzzle: Puzzle, *, shapes: Pieces) -> bool:
    alike = (Piece(shape.cells, piece.two_sided) for shape in shapes if shape.size == piece.size)
    return all(canonical(shape, puzzle.grid, puzzle.flip) != piece for shape in alike)


def max_tiny(pieces: Pieces, *, most: int, size: int) -> bool:
    return sum(piece.size <= size for piece in pieces) <= most


def box_sides(piece: Piece, grid: Grid) -> list[int]:
    """Of the smallest box around the piece, longest first. On a hex grid a box is a parallelogram."""
    points = [(row, column, column - row) for row, column in piece.cells] if grid.name == "hex" else piece.cells
    return sorted(max(axis) - min(axis) + 1 for axis in zip(*points, strict=True))[: grid.dimension][::-1]


def longest_arm(piece: Piece, grid: Grid) -> int:
    """The most steps from a loose end to the first cell that does not have exactly two neighbours."""
    cells = set(piece.cells)
    near = {cell: cells.intersection(grid.neighbours(cell)) for cell in cells}
    longest = 0
    for end in (cell for cell in cells if len(near[cell]) == 1):
        arm = [end, *near[end]]
        while len(near[arm[-1]]) == 2:
            arm += near[arm[-1]] - {arm[-2]}
        longest = max(longest, len(arm) - 1)
    return longest


def has_neck(piece: Piece, grid: Grid) -> bool:
    cells = set(piece.cells)
    for cell in cells if piece.size >= 2 * NECK_SIDE else ():
        near = cells.intersection(grid.neighbours(cell))
        for part in components(cells - {cell}, grid) if len(near) > 1 else ():
            if len(near.intersection(part)) == 1 and NECK_SIDE <= len(part) <= piece.size - NECK_SIDE:
                return True
    return False
