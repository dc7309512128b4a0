"""Tries every set of a family on the standard board, and prints what those that solve all dates can refuse."""

import argparse
import time

from calsynth import load_puzzle, parse_piece, search_family


def report(sets):
    """The greatest patterns of refusals, each with a set of the fewest pieces."""
    tried, best = 0, {}
    for pieces, refused in sets:
        tried += 1
        best[refused] = min(best.get(refused, pieces), pieces, key=len)
    yield f"{tried:,} choices of rigid pieces solve all dates. They refuse at most {max(map(len, best), default=0)}."
    for refused in sorted(best):
        if refused and not any({*refused} < {*other} for other in best):
            yield f"{', '.join(refused)}: {' '.join(map(str, best[refused]))}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fewest-pieces", type=int, default=1)
    parser.add_argument("--max-size", type=int)
    parser.add_argument("--most-rigid", type=int, help="The most pieces of three cells or more.")
    parser.add_argument("--keep", default="", help="Pieces of three cells or more that every set has.")
    flags, puzzle = vars(parser.parse_args()), load_puzzle()
    flags["keep"] = list(map(parse_piece, flags["keep"].split()))
    print(*report(search_family(puzzle, puzzle.impossible, **flags)), f"{time.process_time():,.0f} CPU s", sep="\n")


if __name__ == "__main__":
    main()
