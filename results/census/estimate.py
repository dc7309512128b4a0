"""Estimates a census from random leaders: `python estimate.py PIECES SECONDS SIZE...`, with SECONDS for each size."""

import random
import statistics
import sys
import time

from calsynth import Question, load_puzzle
from calsynth.model.budget import UNLIMITED
from calsynth.synth.census.shards import Plan


def total(sample, population):
    """The sum over the population, and its standard error."""
    spread = statistics.stdev(sample) * (1 / len(sample) - 1 / population) ** 0.5
    return population * statistics.mean(sample), population * spread


def main(pieces, allowance, *sizes):
    plan = Plan(Question(load_puzzle(), pieces))
    for size in sizes:
        leaders = [leader for number in plan.numbers([size]) for leader in plan.leaders(number)]
        random.Random(size).shuffle(leaders)
        sets, seconds, end = [], [], time.process_time() + allowance
        for leader in leaders:
            start = time.process_time()
            if start > end and len(sets) > 1:
                break
            sets.append(len(plan.sets([leader], UNLIMITED)[0]))
            seconds.append(time.process_time() - start)
        print(
            f"size {size}, from {len(sets):,} of {len(leaders):,} leaders:",
            "{:,.0f} ± {:,.0f} sets,".format(*total(sets, len(leaders))),
            "{:,.0f} ± {:,.0f} CPU s".format(*total(seconds, len(leaders))),
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
