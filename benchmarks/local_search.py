"""Runs local searches side by side, each alone in this process, and prints the most dates refused, and how soon.

python benchmarks/local_search.py [--seconds 4] [--seeds 2] [--methods anneal climb] [QUESTION ...]
"""

import argparse
import time
from contextlib import suppress
from dataclasses import replace

from calsynth import Budget, InputError, Options, OutOfTime, Question, load_puzzle
from calsynth.synth.certify import score
from calsynth.synth.methods import run_method


def refusing(name, pieces, flip=True, **rules):
    """A board without impossible dates is to refuse the last day of every second month."""
    puzzle = replace(load_puzzle(name), flip=flip)
    last_day = puzzle.targets[-1].split()[1]
    forbidden = puzzle.impossible or [target for target in puzzle.targets if target.split()[1] == last_day][1::2]
    return Question(puzzle, pieces, forbidden=forbidden, maximize=True, **rules)


QUESTIONS = {
    "8 pieces": refusing("dragonfjord", 8),
    "11 pieces": refusing("dragonfjord", 11),
    "16 pieces": refusing("dragonfjord", 16),
    "11 one-sided": refusing("dragonfjord", 11, flip=False),
    "11 of at most 7 cells": refusing("dragonfjord", 11, max_size=7),
    "9 without monominoes": refusing("dragonfjord", 9, min_size=2),
    "13, two labels move": refusing("dragonfjord", 13, relabel=True, max_moved=2),
    "10, labels move": refusing("dragonfjord", 10, relabel=True),
    "weekday 12": refusing("weekday", 12),
    "hex43-v1 10": refusing("hex43-v1", 10),
    "m10-d25-w6 9": refusing("m10-d25-w6", 9),
    "m8-d21-w6-s2 7": refusing("m8-d21-w6-s2", 7),
}


def best_value(method, question, seed, seconds):
    """The value of the best set that does all that is hard, and the CPU seconds up to it."""
    started, best, reached_at = time.process_time(), None, 0
    # The budget is on the wall clock, and only ends a method that has stopped reporting.
    options, budget = Options(seed=seed), Budget(10 * seconds)
    with suppress(OutOfTime):
        for finding in run_method(method, question, options, budget):
            if time.process_time() - started > seconds:
                break
            if finding.pieces:
                made = finding.score or score(question, finding.pieces, finding.relabelled, budget)
                if not made.faults(question) and (best is None or made.value(question) > best):
                    best, reached_at = made.value(question), time.process_time() - started
                if best == len(question.forbidden):
                    break
    return "no set" if best is None else f"{best} ({reached_at:.1f} s)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", nargs="*", default=list(QUESTIONS))
    parser.add_argument("--methods", nargs="+", default=["anneal", "climb", "rigid"])
    parser.add_argument("--seconds", type=float, default=4)
    parser.add_argument("--seeds", type=int, default=2)
    flags = parser.parse_args()
    for name in flags.questions:
        for method in flags.methods:
            with suppress(InputError):  # It cannot express the question.
                values = [best_value(method, QUESTIONS[name], seed, flags.seconds) for seed in range(flags.seeds)]
                print(name, method, *values, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
