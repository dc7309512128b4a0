"""Whether a set solves every target, for searches that ask it of many sets and mostly hear no."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from calsynth import _native
from calsynth.kernel.boards import board_of, open_mask
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.limits import MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece

_SHAPES_REMEMBERED = 1 << 13


class Screen:
    """Most sets fail on a target that another has just failed on, so those come first, in small batches."""

    def __init__(self, puzzle: Puzzle, targets: Iterable[Target]) -> None:
        self._puzzle, self._board = puzzle, board_of(puzzle)
        self._regions = [self._board.full - open_mask(puzzle, target) for target in targets]
        self._placements = lru_cache(_SHAPES_REMEMBERED)(self._board.placements)

    def passes(self, shapes: Iterable[Piece], budget: Budget = UNLIMITED) -> bool:
        """The shapes are in canonical form. Monominoes fill any area that they lack."""
        return self.misses(shapes, 0, budget) == 0

    def misses(self, shapes: Iterable[Piece], most: int | None, budget: Budget = UNLIMITED) -> int | None:
        """How many targets the set fails, or None if more than `most`."""
        copies = Counter(sorted(shapes, key=lambda shape: -shape.size))
        spare = self._puzzle.area - sum(shape.size for shape in copies.elements())
        copies += Counter({Piece(self._puzzle.cells[:1]): spare})
        check_limit(sum(count.bit_length() for count in copies.values()), MAX_STOCK_BITS, "different pieces")
        stock = [(self._placements(shape, self._puzzle.flip), count) for shape, count in copies.items()]
        most = len(self._regions) if most is None else most
        failed: set[int] = set()
        start = 0
        while len(failed) <= most and (batch := self._regions[start : 2 * start + most + 1 - len(failed)]):
            found = _native.list_tilings(self._board.native, stock, batch, 1, budget.check)
            failed.update(region for region, layouts in zip(batch, found, strict=True) if not layouts)
            start += len(batch)
        if failed:
            self._regions.sort(key=failed.__contains__, reverse=True)
        return len(failed) if len(failed) <= most else None
