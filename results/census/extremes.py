"""Prints the easiest and the hardest set of some censuses: `python extremes.py CENSUS...`."""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from calsynth import load_census, measure_difficulty

# A whole year's difficulty takes 0.15 s for each set. So each round measures on so many random dates, and keeps so many
# sets at either end.
ROUNDS = (3, 15_000), (24, 300)


def mean_difficulty(puzzle, targets, pieces):
    return measure_difficulty(puzzle, pieces, targets).mean


def means_on(puzzle, targets, sets):
    with ProcessPoolExecutor() as pool:
        return dict(zip(sets, pool.map(partial(mean_difficulty, puzzle, targets), sets, chunksize=100), strict=True))


def main(paths):
    censuses = [load_census(path) for path in paths]
    puzzle, sets = censuses[0].question.puzzle, [pieces for census in censuses for pieces in census.sets]
    generator = random.Random(0)
    for dates, kept in ROUNDS:
        sample = generator.sample(puzzle.targets, min(dates, len(puzzle.targets)))
        sets.sort(key=means_on(puzzle, sample, sets).get)
        del sets[kept:-kept]
    means = means_on(puzzle, puzzle.targets, sets)
    for label, choose in ("easiest", min), ("hardest", max):
        print(f"{label}, {choose(means.values()):.1f}:", *choose(means, key=means.get))


if __name__ == "__main__":
    main(sys.argv[1:])
