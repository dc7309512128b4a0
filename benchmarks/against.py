"""Compares this installation with another, such as an earlier release: `python against.py OTHER_PYTHON`.

The two take turns at each probe, in fresh processes, so that they meet the same load. Times are CPU time.
"""

import argparse
import json
import statistics
import subprocess
import sys
from functools import partial

from figures import children_seconds, ratio, seconds, timed

# The probes use only what every release has.
from calsynth import Question, count_shapes, count_tilings, load_puzzle, pack
from calsynth.kernel.annealing import Walk
from calsynth.kernel.tiling import solved_targets
from calsynth.packing.regions import load_region_and_set


def best_of(runs, work, *arguments):
    return min(timed(work, *arguments)[0] for _ in range(runs))


def counting(name):
    puzzle = load_puzzle(name)
    return best_of(5, count_tilings, puzzle, puzzle.pieces)


def deciding():
    puzzle = load_puzzle("dragonfjord")
    return best_of(10, solved_targets, puzzle, puzzle.pieces, puzzle.targets)


def packing(box, runs):
    return best_of(runs, partial(pack, count=True), *load_region_and_set(box, "pentominoes"))


def listing():
    puzzle = load_puzzle("dragonfjord")
    return best_of(1, count_shapes, puzzle, 14, puzzle.targets)


def scoring(pieces):
    walk, took = Walk(Question(load_puzzle("dragonfjord"), pieces), seed=1), 0
    while took < 1.5:
        took += timed(walk.run, 200, 10)[0]
    return 1000 * took / walk.scored


def command(line, runs, seeded=False):
    """The median over whole processes."""
    times = []
    for run in range(runs):
        before = children_seconds()
        arguments = [*line.split(), *(["--seed", str(run)] if seeded else [])]
        subprocess.run([sys.executable, "-m", "calsynth", *arguments], check=True, capture_output=True)
        times.append(children_seconds() - before)
    return statistics.median(times)


PROBES = {
    "count dragonfjord": partial(counting, "dragonfjord"),
    "count calendarium": partial(counting, "calendarium-flip-f-only"),
    "decide dragonfjord": deciding,
    "pack 6×10": partial(packing, "6x10", 10),
    "pack 3×4×5": partial(packing, "3x4x5", 1),
    "list shapes up to 14 cells": listing,
    **{f"anneal 1,000 sets of {pieces}": partial(scoring, pieces) for pieces in (6, 7, 8)},
    "solve Oct 6": partial(command, "solve Oct 6", 9),
    "synth 7, solver alone": partial(command, "synth --pieces 7 --jobs 1 --no-fallback", 5, seeded=True),
    "synth 6": partial(command, "synth --pieces 6 --jobs 1", 3, seeded=True),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", help="the Python of the other installation")
    parser.add_argument("--probe", choices=PROBES, metavar="NAME", help="run only this one")
    options = parser.parse_args()
    if not options.other:
        return print(PROBES[options.probe]()) if options.probe else parser.error("name the other Python")
    print("| probe | other | this | ratio |\n|---|--:|--:|--:|")
    for name in [options.probe] if options.probe else PROBES:
        theirs, ours = (
            json.loads(subprocess.check_output([python, __file__, "--probe", name]))
            for python in (options.other, sys.executable)
        )
        print(f"| {name} | {seconds(theirs)} | {seconds(ours)} | {ratio(theirs, ours)} |", flush=True)


if __name__ == "__main__":
    main()
