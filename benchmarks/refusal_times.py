"""CPU seconds until a climb from nothing, with 7 to 20 pieces, meets a set that refuses so many dates.

python benchmarks/refusal_times.py [--no-flip] [--refused 5] [--pieces 11] [--seconds 120] SEED ...
"""

import argparse
import time
from dataclasses import replace

from calsynth import Budget, Question, load_puzzle
from calsynth.synth.local.climb import Climb


def time_to_reach(puzzle, refused, pieces, seed, seconds):
    climb = Climb(Question(puzzle, 20, forbidden=puzzle.impossible), range(7, 21), seed, Budget())
    started, any_count = time.process_time(), None
    for met in climb.visits():
        if (taken := time.process_time() - started) > seconds:
            return f"over {seconds:.0f} s; with more pieces {any_count}"
        for found, _ in met:
            if len(found.refused) >= refused:
                any_count = any_count or f"{taken:.0f} s"
                if found.pieces <= pieces:
                    shapes = " ".join(map(str, climb.completer.pieces(found)))
                    return f"{taken:.0f} s; with any number of pieces {any_count}; {shapes}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument("--no-flip", action="store_true")
    parser.add_argument("--refused", type=int, default=5)
    parser.add_argument("--pieces", type=int, default=11, help="The most that the set may have.")
    parser.add_argument("--seconds", type=float, default=120)
    flags = parser.parse_args()
    puzzle = replace(load_puzzle(), flip=not flags.no_flip)
    for seed in flags.seeds:
        print(seed, time_to_reach(puzzle, flags.refused, flags.pieces, seed, flags.seconds), flush=True)


if __name__ == "__main__":
    main()
