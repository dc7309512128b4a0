"""Checks the shapes of one count in a sweep's CSV without the sweep's own search.

    python results/packing/recount.py shapes.csv COUNT [SET [FACTOR]]

The shapes must all differ, the general kernel must list exactly COUNT packings of each, and the verifier must pass
every one of those.
"""

import csv
import sys

from calsynth import Puzzle, load_set, parse_piece, solve
from calsynth.model.grids import SQUARE
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import canonical
from calsynth.packing.sweep import magnified


def recount(path: str, count: str, piece_set: str = "pentominoes", factor: str = "2") -> str:
    pieces, seen = load_set(piece_set), set()
    with open(path, newline="", encoding="utf-8") as file:
        drawings = [row["shape"] for row in csv.DictReader(file) if row["packings"] == count]
    for drawing in drawings:
        if (shape := canonical(parse_piece(drawing), SQUARE, flip=True)) in seen:
            sys.exit(f"{drawing} is listed twice")
        seen.add(shape)
        region = Puzzle(drawing, SQUARE, True, magnified(shape, int(factor)))
        if len(packings := set(solve(region, pieces, WHOLE_BOARD, limit=None))) != int(count):
            sys.exit(f"{drawing} has {len(packings)} packings, not {count}")
    return f"{len(seen):,} different shapes have exactly {count} verified packings each"


if __name__ == "__main__":
    print(recount(*sys.argv[1:]) if 3 <= len(sys.argv) <= 5 else __doc__)
