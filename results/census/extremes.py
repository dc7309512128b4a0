"""Prints the easiest and the hardest set of some censuses: `python extremes.py CENSUS...`."""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from calsynth import load_census, measure_difficulty

SAMPLED_DATES, SHORTLIST = 12, 300


def mean_difficulty(puzzle, targets, pieces):
    return measure_difficulty(puzzle, pieces, targets).mean


def main(paths):
    censuses = [load_census(path) for path in paths]
    puzzle, sets = censuses[0].question.puzzle, [pieces for census in censuses for pieces in census.sets]
    # A whole year's difficulty takes 0.15 s for each set, so only those at either end on a few dates are given one.
    sample = random.Random(0).sample(puzzle.targets, min(SAMPLED_DATES, len(puzzle.targets)))
    with ProcessPoolExecutor() as pool:
        rough = dict(zip(sets, pool.map(partial(mean_difficulty, puzzle, sample), sets, chunksize=1000), strict=True))
    sets.sort(key=rough.get)
    means = {pieces: mean_difficulty(puzzle, puzzle.targets, pieces) for pieces in sets[:SHORTLIST] + sets[-SHORTLIST:]}
    for label, choose in ("easiest", min), ("hardest", max):
        print(f"{label}, {choose(means.values()):.1f}:", *choose(means, key=means.get))


if __name__ == "__main__":
    main(sys.argv[1:])
