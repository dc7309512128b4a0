"""`merge`: from monominoes, two pieces that touch in some tiling become one."""

from collections.abc import Iterator
from itertools import combinations

from calsynth.kernel.tiling import list_tilings
from calsynth.model.shapes import Piece, Pieces
from calsynth.model.tilings import read_tiling
from calsynth.synth.generators.workbench import Workbench, replaced

_TILINGS_TRIED = 20


def run(bench: Workbench) -> Pieces:
    """The set at which one run has the wanted number of pieces, or finds no merge in the tilings that it tries."""
    pieces = (bench.monomino,) * bench.area
    while len(pieces) > bench.count and (merged := next(filter(bench.solves, _merges(bench, pieces)), None)):
        pieces = merged
    return pieces


def _merges(bench: Workbench, pieces: Pieces) -> Iterator[Pieces]:
    puzzle, kept = bench.puzzle, bench.question.keep
    for target in bench.shuffled(bench.question.required)[:_TILINGS_TRIED]:
        (tiling,) = list_tilings(puzzle, pieces + kept, target, limit=1, budget=bench.budget)
        placed = zip(pieces, read_tiling(puzzle, tiling), strict=False)
        for (first, here), (second, there) in bench.shuffled(combinations(placed, 2)):
            touch = any(other in there for cell in here for other in puzzle.grid.neighbours(cell))
            if touch and bench.allows(joined := Piece(here + there)):
                yield replaced(pieces, [first, second], [bench.shape(joined)])
