"""`shrink`: the smallest piece gives its cells away one by one, until it is gone or no other piece can take one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

from calsynth.kernel.shapes import ShapeList
from calsynth.model.shapes import Piece, Pieces
from calsynth.synth.generators.workbench import Workbench, replaced


def run(bench: Workbench) -> Pieces:
    """The set at which one run has the wanted number of pieces, or no move left."""
    pieces = starting_set(bench)
    while len(pieces) > bench.count and (moved := next(filter(bench.solves, _moves(bench, pieces)), None)):
        pieces = moved
    return pieces


def starting_set(bench: Workbench) -> Pieces:
    """The one-sided shapes of four cells in turn, as many as leave a multiple of three, and then those of three.

    On DragonFjord's board these are the post's eleven pieces. Where they are too few, too large or fail a target,
    the largest piece loses a cell, which becomes a monomino, until they serve.
    """
    fours = next((count for count in range(bench.area // 4, -1, -1) if (bench.area - 4 * count) % 3 == 0), 0)
    shapes = ShapeList(replace(bench.puzzle, flip=False))
    dealt = [
        *islice(cycle(sorted(shapes.pieces(4, bench.budget))), fours),
        *islice(cycle(shapes.pieces(3, bench.budget)), (bench.area - 4 * fours) // 3),
    ]
    pieces = (*map(bench.shape, dealt), *[bench.monomino] * (bench.area - sum(piece.size for piece in dealt)))
    while len(pieces) < bench.area and not (
        len(pieces) >= bench.count and all(map(bench.allows, pieces)) and bench.solves(pieces)
    ):
        largest = max(bench.shuffled(pieces), key=lambda piece: piece.size)
        rest = bench.shuffled(bench.smaller(largest))[:1]
        pieces = replaced(pieces, [largest], rest + [bench.monomino] * (1 if rest else largest.size))
    return pieces


def _moves(bench: Workbench, pieces: Pieces) -> Iterator[Pieces]:
    """Every way for a piece of the least size to hand a cell to another, in random order.

    Each piece is as likely as any other to come first as the taker, however many shapes it could grow into.
    """
    least = min(piece.size for piece in pieces)
    moves: list[tuple[float, list[Piece], list[Piece]]] = [
        (bench.random.expovariate(1 / len(growths)), [giver, taker], [*rest, larger])
        for giver in dict.fromkeys(pieces)
        if giver.size == least
        for rest in ([[smaller] for smaller in bench.smaller(giver)] if least > 1 else [[]])
        for taker in replaced(pieces, [giver], [])
        for growths in [bench.larger(taker)]
        for larger in growths
    ]
    return (replaced(pieces, old, new) for _, old, new in sorted(moves))
