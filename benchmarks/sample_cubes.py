"""Estimates the cost of `census --proof` on DragonFjord's board, from a uniform random sample of its cubes."""

import argparse
import os
import random
import statistics

from calsynth import Budget, CalsynthError, Question, load_puzzle
from calsynth.bounds.cubes import Cubes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pieces", type=int, default=5)
    parser.add_argument("--cubes", type=int, default=20, help="the size of the sample")
    parser.add_argument("--limit", type=int, default=10, help="CPU seconds for each call of the prover (Linux)")
    parser.add_argument("--prover", default="cadical --lrat --plain --unsat")
    asked, budget = parser.parse_args(), Budget()
    cubes, prover = Cubes(Question(load_puzzle(), asked.pieces)), f"prlimit --cpu={asked.limit} {asked.prover}"
    shapes = (shape for number in cubes.shard_numbers(budget) for shape in cubes.cubes(number, budget))
    every = [(shape, profile) for shape, profiles in shapes for profile in profiles]
    print(f"{len(every):,} cubes, of {len({shape for shape, _ in every}):,} shapes", flush=True)

    seconds, stopped = [], 0
    for shape, profile in random.Random(0).sample(every, asked.cubes):
        start = sum(os.times()[:4])
        try:
            outcome = f"{next(cubes.refute(shape, [profile], prover, budget))[1].steps:,} steps"
        except CalsynthError:
            outcome, stopped = "stopped", stopped + 1
        seconds.append(sum(os.times()[:4]) - start)
        print(f"sizes {shape.bit_count()} {profile}: {outcome}, {seconds[-1]:.2f} s", flush=True)
    days = len(every) * statistics.mean(seconds) / 86400
    error = len(every) * statistics.stdev(seconds) / len(seconds) ** 0.5 / 86400
    print(f"{'at least ' * bool(stopped)}{days:.2f} CPU days, with a standard error of {error:.2f}; {stopped} stopped")


if __name__ == "__main__":
    main()
