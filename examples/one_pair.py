"""A rule on the whole set, since its parameter is named `pieces`: `--rule examples/one_pair.py:one_pair`."""


def one_pair(pieces):
    """Exactly two pieces have the same size."""
    return len({piece.size for piece in pieces}) == len(pieces) - 1
