"""Prints the sets of some censuses that a maker might want: `python extremes.py CENSUS...`."""

import random
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from calsynth import count_tilings, load_census, measure_difficulty

SAMPLED_DATES, SHORTLIST = 12, 300


def survey(puzzle, sample, pieces):
    """The set's tilings in a year, and its difficulty on the sample."""
    return sum(count_tilings(puzzle, pieces, puzzle.targets).values()), measure_difficulty(puzzle, pieces, sample).mean


def show(label, pieces):
    print(f"{label}:", *pieces, flush=True)


def main(paths):
    censuses = [load_census(path) for path in paths]
    puzzle, sets = censuses[0].question.puzzle, [pieces for census in censuses for pieces in census.sets]
    show("most even sizes", min(sets, key=lambda pieces: sum(piece.size**2 for piece in pieces)))

    # A whole year's difficulty takes 0.15 s for each set, so only those at either end on a few dates are given one.
    sample = random.Random(0).sample(puzzle.targets, min(SAMPLED_DATES, len(puzzle.targets)))
    totals, rough = {}, {}
    with ProcessPoolExecutor() as pool:
        for pieces, figures in zip(sets, pool.map(partial(survey, puzzle, sample), sets, chunksize=1000), strict=True):
            totals[pieces], rough[pieces] = figures
    for label, choose in ("fewest tilings", min), ("most tilings", max):
        show(f"{label}, {choose(totals.values())}", choose(totals, key=totals.get))

    sets.sort(key=rough.get)
    means = {pieces: measure_difficulty(puzzle, pieces).mean for pieces in sets[:SHORTLIST] + sets[-SHORTLIST:]}
    for label, choose in ("easiest", min), ("hardest", max):
        show(f"{label}, {choose(means.values()):.1f}", choose(means, key=means.get))


if __name__ == "__main__":
    main(sys.argv[1:])
