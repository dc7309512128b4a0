"""Counts the sets that refuse impossible dates, and those that need no flip: `python tally.py CENSUS...`.

Each line is about the sets of one size of largest piece, and ends with one of them, which the verifier has checked.
An unfinished census is left out.
"""

import itertools
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache

from calsynth import Piece, Question, load_census, verify_set
from calsynth.kernel.screening import Screen
from calsynth.model.grids import SQUARE
from calsynth.model.shapes import canonical


@cache
def hands(piece):
    """The piece and, unless a turn gives the same, its mirror image."""
    mirrored = Piece(tuple((row, -column) for row, column in piece.cells))
    return [piece] if canonical(mirrored, SQUARE, False) == canonical(piece, SQUARE, False) else [piece, mirrored]


def tally(census):
    """The sets of each size, by the dates that they refuse; and their one-sided forms, under None."""
    puzzle, kinds = census.question.puzzle, defaultdict(lambda: defaultdict(list))
    impossible, unflipped = Screen(puzzle, puzzle.impossible), Screen(replace(puzzle, flip=False), puzzle.targets)
    for pieces in census.sets:
        missed, of_size = impossible.missed_by(pieces), kinds[pieces[0].size]
        of_size[tuple(date for date in puzzle.impossible if date in missed)].append(pieces)
        if one_sided := next(filter(unflipped.passes, itertools.product(*map(hands, pieces))), None):
            of_size[None].append(one_sided)
    return kinds


def main(paths):
    for census in map(load_census, paths):
        if census.status == "unknown":
            continue
        puzzle, count = census.question.puzzle, census.question.pieces
        for size, kinds in sorted(tally(census).items()):
            for refused, members in sorted(kinds.items(), key=lambda kind: -len(kind[1])):
                if refused is None:
                    label, question = "need no flip", Question(replace(puzzle, flip=False), count)
                else:
                    label = f"refuse {' and '.join(refused) or 'nothing'}"
                    question = Question(puzzle, count, forbidden=refused)
                assert verify_set(question, members[0]).valid
                print(f"largest {size}, {len(members)} {label}:", *members[0], flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
