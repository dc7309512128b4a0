"""Enumeration of shapes."""

from array import array
from collections.abc import Iterable

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_CELLS, MAX_LISTED_SHAPES
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece, canonical


class TooManyShapes(InputError):
    """More shapes qualify than the limit allows to list."""


class ShapeList:
    """The shapes, under the puzzle's flip rule, that lie on its board and fit on all but `misses` of the targets.

    Sizes are enumerated when first asked for, each from the one before.
    """

    def __init__(
        self, puzzle: Puzzle, targets: Iterable[Target] = (), limit: int = MAX_LISTED_SHAPES, misses: int = 0
    ) -> None:
        self._puzzle, self._board, self._limit = puzzle, board_of(puzzle), limit
        self._tree = _native.Shapes(self._board.native, puzzle.flip, open_masks(puzzle, targets), misses)
        self._counts: list[int] = []
        self._rankings: dict[int, array[int]] = {}

    def count(self, size: int, budget: Budget = UNLIMITED) -> int:
        while len(self._counts) < size and 0 not in self._counts:
            count = self._tree.grow(self._limit - sum(self._counts), budget.check)
            if count is None:
                raise TooManyShapes(
                    f"more than {self._limit:,} shapes have up to {len(self._counts) + 1} cells, too many to list; "
                    f"give a --max-size of {len(self._counts)} or less"
                )
            self._counts.append(count)
        return self._counts[size - 1] if 0 < size <= len(self._counts) else 0

    def masks(self, size: int, budget: Budget = UNLIMITED, start: int = 0, stop: int | None = None) -> list[Mask]:
        """The lowest placement of each shape of a size, in increasing order, or a slice of that list."""
        count = self.count(size, budget)
        return self._tree.level(size, start, count if stop is None else stop) if count else []

    def pieces(self, size: int, budget: Budget = UNLIMITED, best: int | None = None) -> list[Piece]:
        """The shapes of a size, or the `best` of them, most promising first."""
        pieces = []
        for mask in self._ranked(size, best, budget):
            budget.check()
            pieces.append(canonical(self._board.piece(mask), self._puzzle.grid, self._puzzle.flip))
        return pieces

    def thin(self, size: int, best: int, budget: Budget = UNLIMITED) -> list[Mask]:
        """The best shapes of a size, most promising first. Larger shapes will grow from these alone."""
        assert size >= len(self._counts)
        if kept := self._ranked(size, best, budget):
            self._tree.thin(sorted(kept))
            self._counts[-1] = len(kept)
            del self._rankings[size]
        return kept

    def _ranked(self, size: int, best: int | None, budget: Budget) -> list[Mask]:
        """By placements × 3^(pairs of touching cells): good sets are made of compact, mobile pieces."""
        if not self.count(size, budget):
            return []
        if size not in self._rankings:
            merits = [placements * 3**edges for placements, edges in self._tree.traits(size, budget.check)]
            self._rankings[size] = array("I", sorted(range(len(merits)), key=merits.__getitem__, reverse=True))
        return [self._tree.level(size, index, index + 1)[0] for index in self._rankings[size][:best]]


def count_shapes(
    puzzle: Puzzle, max_size: int, fitting: Iterable[Target] = (), *, budget: Budget = UNLIMITED
) -> dict[int, int]:
    """For each size up to `max_size`, how many shapes lie on the board and fit on each of the targets given."""
    if not 1 <= max_size <= MAX_CELLS:
        raise InputError(f"the greatest size must be from 1 to {MAX_CELLS}, not {max_size}")
    shapes = ShapeList(puzzle, fitting)
    return {size: shapes.count(size, budget) for size in range(1, max_size + 1)}
