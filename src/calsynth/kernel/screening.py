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

_BATCH_GROWTH = 4
_SHAPES_REMEMBERED = 1 << 13


class Screen:
    """Most sets fail on a target that another has just failed on, so those come first, in small batches."""

    def __init__(self, puzzle: Puzzle, targets: Iterable[Target]) -> None:
        self._puzzle, self._board = puzzle, board_of(puzzle)
        self._regions = [self._board.full - open_mask(puzzle, target) for target in targets]
        self._placements = lru_cache(_SHAPES_REMEMBERED)(self._board.placements)

    def passes(self, shapes: Iterable[Piece], budget: Budget = UNLIMITED) -> bool:
        """The shapes are in canonical form. Monominoes fill any area that they lack."""
        copies = Counter(sorted(shapes, key=lambda shape: -shape.size))
        spare = self._puzzle.area - sum(shape.size for shape in copies.elements())
        copies += Counter({Piece(self._puzzle.cells[:1]): spare})
        check_limit(sum(count.bit_length() for count in copies.values()), MAX_STOCK_BITS, "different pieces")
        stock = [(self._placements(shape, self._puzzle.flip), count) for shape, count in copies.items()]
        start, size = 0, 1
        while batch := self._regions[start : start + size]:
            found = _native.list_tilings(self._board.native, stock, batch, 1, budget.check)
            if failed := {region for region, layouts in zip(batch, found, strict=True) if not layouts}:
                self._regions.sort(key=lambda region: region not in failed)
                return False
            start, size = start + size, size * _BATCH_GROWTH
        return True
