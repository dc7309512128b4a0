"""Prints the sets of some censuses that a maker might want: `python extremes.py CENSUS...`."""

import itertools
import sys
from dataclasses import replace

from calsynth import Piece, Question, count_tilings, load_census, measure_difficulty, verify_set
from calsynth.kernel.tiling import solved_targets


def one_sided_hands(puzzle, pieces):
    """The pieces, some of them mirrored, such that none need be flipped; or None."""
    puzzle = replace(puzzle, flip=False)
    hands = [{piece, Piece(tuple((row, -column) for row, column in piece.cells))} for piece in pieces]
    counts = count_tilings(replace(puzzle, flip=True), pieces, puzzle.targets)
    tightest = sorted(counts, key=counts.get)[:12]
    for chosen in itertools.product(*map(sorted, hands)):
        if all(len(solved_targets(puzzle, chosen, targets)) == len(targets) for targets in (tightest, puzzle.targets)):
            assert verify_set(Question(puzzle, len(chosen)), chosen).valid
            return chosen
    return None


def main(paths):
    censuses = [load_census(path) for path in paths]
    puzzle, sets = censuses[0].question.puzzle, [pieces for census in censuses for pieces in census.sets]

    def show(label, pieces):
        print(f"{label}:", *pieces, flush=True)

    show("most even sizes", min(sets, key=lambda pieces: sum(piece.size**2 for piece in pieces)))
    for pieces in sets:
        if refused := set(puzzle.impossible).difference(solved_targets(puzzle, pieces, puzzle.impossible)):
            show(f"refuses {', '.join(sorted(refused))}", pieces)
    for hands in filter(None, (one_sided_hands(puzzle, pieces) for pieces in sets)):
        show("needs no flip", hands)
    means = {pieces: measure_difficulty(puzzle, pieces).mean for pieces in sets}
    for label, choose in ("easiest", min), ("hardest", max):
        show(f"{label}, {choose(means.values()):.1f}", choose(means, key=means.get))


if __name__ == "__main__":
    main(sys.argv[1:])
