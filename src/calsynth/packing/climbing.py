"""One climb towards a region with many packings.

An exact count is dear, so a cheap guess leads: the shorter the outline, the more packings. A random region first
drifts without ever lengthening its outline. Then the climb counts, again and again, the most promising neighbour of
all the regions that it has counted so far.
"""

import heapq
import math
import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from calsynth.model.grids import SQUARE, Cell
from calsynth.model.shapes import Cells, Piece, canonical, components, normalise

_Move = tuple[Cell, Cell]
"""The cell to take away, and the one to add."""

_WORTH_OF_A_JOIN = 0.9
"""One more pair of touching cells adds about this much to the logarithm of a compact region's pentomino packings."""

_DRIFT_STEPS_PER_CELL = 15

_KEPT_MOVES = 100_000
"""Each count adds about a thousand moves, so a long climb must forget the least promising."""

_neighbours = cache(SQUARE.neighbours)


def climb(
    area: int, flip: bool, count: Callable[[Cells], int], generator: random.Random, patience: int
) -> Iterator[tuple[Cells, int]]:
    """Each region that is counted, with its packings, until `patience` in a row are no better than the best."""
    start = _drifted(random_region(area, generator), generator)
    promising: list[tuple[float, float, Cells, _Move | None]] = [(0.0, 0.0, start, None)]
    seen, best, misses = set(), -1, 0
    while promising and misses < patience:
        *_, parent, move = heapq.heappop(promising)
        region = canonical(Piece(_moved(parent, move) if move else parent), SQUARE, flip).cells
        if region in seen or not _is_connected(region):
            continue
        seen.add(region)
        yield region, (total := count(region))
        best, misses = (total, 0) if total > best else (best, misses + 1)
        for joins, move in _moves(region):
            guess = math.log1p(total) + _WORTH_OF_A_JOIN * joins
            heapq.heappush(promising, (-guess, generator.random(), region, move))
        if len(promising) > 2 * _KEPT_MOVES:
            promising = sorted(promising)[:_KEPT_MOVES]


def random_region(area: int, generator: random.Random) -> Cells:
    """Grown a cell at a time, anywhere on its fringe."""
    cells: Cells = ((0, 0),)
    while len(cells) < area:
        fringe = {other for cell in cells for other in _neighbours(cell)}.difference(cells)
        cells += (generator.choice(sorted(fringe)),)
    return normalise(cells)


def _drifted(region: Cells, generator: random.Random) -> Cells:
    for _ in range(_DRIFT_STEPS_PER_CELL * len(region)):
        if harmless := [move for joins, move in _moves(region) if joins >= 0]:
            moved = _moved(region, generator.choice(harmless))
            region = moved if _is_connected(moved) else region
    return region


def _moves(region: Cells) -> Iterator[tuple[int, _Move]]:
    """Each way to move a cell from the edge to the fringe, with the pairs of touching cells that it gains."""
    around = {cell: _neighbours(cell) for cell in region}
    touching = Counter(other for others in around.values() for other in others)
    fringe = [cell for cell in touching if cell not in around]
    for cell, others in around.items():
        if touching[cell] < len(others):
            for added in fringe:
                yield touching[added] - touching[cell] - (added in others), (cell, added)


def _moved(region: Cells, move: _Move) -> Cells:
    return normalise(set(region).symmetric_difference(move))


def _is_connected(region: Cells) -> bool:
    return len(components(region, SQUARE)) == 1
