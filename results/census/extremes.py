"""Prints the sets of some censuses that a maker might want: `python extremes.py CENSUS...`."""

import itertools
import random
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial

from calsynth import Piece, Question, count_tilings, load_census, measure_difficulty, solved_targets, verify_set

SAMPLED_DATES, SHORTLIST = 12, 300


@cache
def hands(piece):
    """The piece and, unless a turn gives the same, its mirror image."""
    mirrored = turned = Piece(tuple((row, -column) for row, column in piece.cells))
    for _ in range(4):
        if (turned := Piece(tuple((column, -row) for row, column in turned.cells))) == piece:
            return [piece]
    return [piece, mirrored]


def one_sided(puzzle, pieces, counts):
    """The pieces, some of them mirrored, such that none need be flipped; or None."""
    tightest = sorted(puzzle.targets, key=counts.get)[:4]
    for chosen in itertools.product(*map(hands, pieces)):
        if all(len(solved_targets(puzzle, chosen, targets)) == len(targets) for targets in (tightest, puzzle.targets)):
            assert verify_set(Question(puzzle, len(chosen)), chosen).valid
            return chosen
    return None


def survey(puzzle, unflipped, sample, pieces):
    """The set's tilings, the dates that it refuses, its one-sided form, and its difficulty on the sample."""
    counts = count_tilings(puzzle, pieces)
    refused = [target for target in puzzle.impossible if not counts[target]]
    total, rough = sum(map(counts.get, puzzle.targets)), measure_difficulty(puzzle, pieces, sample).mean
    return total, refused, one_sided(unflipped, pieces, counts), rough


def show(label, pieces):
    print(f"{label}:", *pieces, flush=True)


def main(paths):
    censuses = [load_census(path) for path in paths]
    puzzle, sets = censuses[0].question.puzzle, [pieces for census in censuses for pieces in census.sets]
    show("most even sizes", min(sets, key=lambda pieces: sum(piece.size**2 for piece in pieces)))

    # A whole year's difficulty takes 0.15 s for each set, so only those at either end on a few dates are given one.
    sample = random.Random(0).sample(puzzle.targets, min(SAMPLED_DATES, len(puzzle.targets)))
    kinds, totals, rough = defaultdict(list), {}, {}
    with ProcessPoolExecutor() as pool:
        surveys = pool.map(partial(survey, puzzle, replace(puzzle, flip=False), sample), sets, chunksize=1000)
        for pieces, (total, refused, chosen, difficulty) in zip(sets, surveys, strict=True):
            totals[pieces], rough[pieces] = total, difficulty
            if refused:
                kinds[f"refuse {', '.join(refused)}"].append(pieces)
            if chosen:
                kinds["need no flip"].append(chosen)
    for kind, members in sorted(kinds.items()):
        show(f"{len(members)} {kind}, such as", members[0])
    for label, choose in ("fewest tilings", min), ("most tilings", max):
        show(f"{label}, {choose(totals.values())}", choose(totals, key=totals.get))

    sets.sort(key=rough.get)
    means = {pieces: measure_difficulty(puzzle, pieces).mean for pieces in sets[:SHORTLIST] + sets[-SHORTLIST:]}
    for label, choose in ("easiest", min), ("hardest", max):
        show(f"{label}, {choose(means.values()):.1f}", choose(means, key=means.get))


if __name__ == "__main__":
    main(sys.argv[1:])
