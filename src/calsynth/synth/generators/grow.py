"""`grow`: a fixed number of pieces gain cells until they have the board's area. Invisible fillers cover the rest."""

from collections.abc import Iterator
from itertools import islice, permutations, product

from calsynth.model.shapes import Pieces
from calsynth.synth.generators.workbench import Workbench, replaced

_REBALANCES_TRIED = 20
_REBALANCES_IN_A_ROW = 3
_MOST_SHUFFLES = 40
_SHUFFLES_PER_EXTRA_CELL = 4


def run(bench: Workbench) -> Pieces:
    """The set of the greatest area that one run reaches."""
    best = pieces = (bench.monomino,) * bench.count
    shuffles = rebalances = 0
    while _area(best) < bench.area and shuffles <= _MOST_SHUFFLES:
        if grown := _first_good(bench, _growths(bench, pieces)):
            pieces = grown
            if _area(pieces) > _area(best):
                best, shuffles = pieces, 0
        elif rebalances < _REBALANCES_IN_A_ROW and (
            balanced := _first_good(bench, islice(_rebalances(bench, pieces), _REBALANCES_TRIED))
        ):
            pieces, rebalances = balanced, rebalances + 1
        else:
            pieces = _shuffle(bench, pieces, 2 + shuffles // _SHUFFLES_PER_EXTRA_CELL)
            shuffles, rebalances = shuffles + 1, 0
    return best


def _area(pieces: Pieces) -> int:
    return sum(piece.size for piece in pieces)


def _first_good(bench: Workbench, candidates: Iterator[Pieces]) -> Pieces | None:
    return next((pieces for pieces in candidates if _can_finish(bench, pieces) and bench.solves(pieces)), None)


def _can_finish(bench: Workbench, pieces: Pieces) -> bool:
    """Whether the cells to come suffice to bring every piece to the least size and to tell twins apart."""
    question, missing = bench.question, bench.area - _area(pieces)
    if not missing:
        return bench.answers(pieces)
    owed = sum(max(0, question.min_size - piece.size) for piece in pieces)
    if question.distinct:
        grown = [bench.shape(piece) for piece in question.keep + pieces if piece.size >= question.min_size]
        owed += len(grown) - len(set(grown))
    return owed <= missing


def _growths(bench: Workbench, pieces: Pieces) -> Iterator[Pieces]:
    """One piece gains a cell, the smallest first."""
    for piece in sorted(bench.shuffled(pieces), key=lambda piece: piece.size):
        for larger in bench.shuffled(bench.larger(piece)):
            yield replaced(pieces, [piece], [larger])


def _rebalances(bench: Workbench, pieces: Pieces) -> Iterator[Pieces]:
    """A cell goes from a larger piece to a smaller one."""
    moves = [
        ((giver, taker), after)
        for giver, taker in permutations(pieces, 2)
        if giver.size > taker.size
        for after in product(bench.smaller(giver), bench.larger(taker))
        if after != (taker, giver)
    ]
    return (replaced(pieces, *move) for move in bench.shuffled(moves))


def _shuffle(bench: Workbench, pieces: Pieces, cells: int) -> Pieces:
    """Knocks cells off random pieces. That needs no test, since a filler can take the place of each."""
    for _ in range(cells):
        piece = bench.random.choice(pieces)
        if smaller := bench.smaller(piece):
            pieces = replaced(pieces, [piece], [bench.random.choice(smaller)])
    return pieces
