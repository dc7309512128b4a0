"""Checks the shapes of one count in a sweep's CSV without the sweep's own search.

    python results/packing/recount.py shapes.csv COUNT [SET [FACTOR]]

The shapes must all differ, the general kernel must list exactly COUNT packings of each, and the verifier must pass
every one of those.
"""

import csv
import itertools
import sys

from calsynth import Piece, Puzzle, load_puzzle, load_set, parse_piece, solve

SQUARE = load_puzzle().grid


def least_pose(shape: Piece) -> Piece:
    """The same for congruent shapes, and for no others."""
    poses, cells = [], shape.cells
    for _ in range(4):
        cells = tuple((column, -row) for row, column in cells)
        poses += [Piece(cells), Piece(tuple((row, -column) for row, column in cells))]
    return min(poses)


def magnified(shape: Piece, factor: int) -> Puzzle:
    block = list(itertools.product(range(factor), repeat=2))
    cells = [(factor * row + down, factor * column + along) for row, column in shape.cells for down, along in block]
    return Puzzle(str(shape), SQUARE, True, tuple(cells))


def recount(path: str, count: str, piece_set: str = "pentominoes", factor: str = "2") -> str:
    pieces, seen = load_set(piece_set), set()
    with open(path, newline="", encoding="utf-8") as file:
        drawings = [row["shape"] for row in csv.DictReader(file) if row["packings"] == count]
    for drawing in drawings:
        if (shape := least_pose(parse_piece(drawing))) in seen:
            sys.exit(f"{drawing} is listed twice")
        seen.add(shape)
        region = magnified(shape, int(factor))
        if len(packings := set(solve(region, pieces, region.targets[0], limit=None))) != int(count):
            sys.exit(f"{drawing} has {len(packings)} packings, not {count}")
    return f"{len(seen):,} different shapes have exactly {count} verified packings each"


if __name__ == "__main__":
    print(recount(*sys.argv[1:]) if 3 <= len(sys.argv) <= 5 else __doc__)
