"""Counts the sets that refuse impossible dates, and those that need no flip: `python tally.py CENSUS...`.

Each line is about the sets of one size of largest piece, and ends with one of them, which the verifier has checked.
A set that needs no flip is rare, and has a line of its own. Of the ways to cut it, one that refuses the most counts.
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
    """The sets by the size of the largest piece, whether they are flipped, and the dates that they then refuse."""
    puzzle, kinds = census.question.puzzle, defaultdict(list)
    face_up = replace(puzzle, flip=False)
    solving = Screen(face_up, puzzle.targets)
    impossible = {True: Screen(puzzle, puzzle.impossible), False: Screen(face_up, puzzle.impossible)}

    def refused(pieces, flip):
        missed = impossible[flip].missed_by(pieces)
        return tuple(date for date in puzzle.impossible if date in missed)

    for pieces in census.sets:
        kinds[pieces[0].size, True, refused(pieces, True)].append(pieces)
        if forms := list(filter(solving.passes, itertools.product(*map(hands, pieces)))):
            best = max(forms, key=lambda form: len(refused(form, False)))
            kinds[pieces[0].size, False, refused(best, False)].append(best)
    return kinds


def main(paths):
    for census in map(load_census, paths):
        kinds = tally(census)
        for size, flip, refused in sorted(kinds, key=lambda kind: (kind[0], -len(kinds[kind]))):
            members = kinds[size, flip, refused]
            question = Question(replace(census.question.puzzle, flip=flip), census.question.pieces, forbidden=refused)
            label = f"{'' if flip else 'need no flip, and then '}refuse {' and '.join(refused) or 'nothing'}"
            for group in [members] if flip else [[pieces] for pieces in members]:
                assert verify_set(question, group[0]).valid
                print(f"largest {size}, {len(group)} {label}:", *group[0], flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
