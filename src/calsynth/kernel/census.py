"""The exhaustive search for sets."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_CELLS, MAX_SIZE_PROFILES, check_limit
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set

_ENDLESS = 2**62


class Exhauster:
    """Heeds a question's puzzle, number of pieces, sizes and required targets, and nothing else.

    A set may fail `misses` of the targets. It is for one thread at a time. `lanes` limits the width of vector
    instructions to 8, 4 or 1 words, which changes no set.
    """

    def __init__(self, question: Question, misses: int = 0, lanes: int = 8) -> None:
        puzzle, sizes = question.puzzle, question.sizes
        spare = puzzle.area - question.pieces * sizes.start
        check_limit(_partitions(spare, question.pieces, len(sizes) - 1), MAX_SIZE_PROFILES, "ways to size the pieces")
        self._puzzle, self._board = puzzle, board_of(puzzle)
        targets = open_masks(puzzle, question.required)
        try:
            self._search = _native.Census(
                self._board.native, puzzle.flip, targets, question.pieces, sizes.start, sizes.stop - 1, misses, lanes
            )
        except ValueError as error:
            raise InputError(
                f"a census needs a board whose box, with a blank after each row, has at most {MAX_CELLS} positions"
            ) from error

    def sets(
        self, leaders: Sequence[Mask], budget: Budget = UNLIMITED, patience: int = _ENDLESS
    ) -> tuple[list[Pieces], list[int]]:
        """The canonical sets led by one of these shapes, and how many branches had one piece, two, and so on.

        Every set has one leader: its largest piece or, among several, the one that comes first in a fixed order.
        After `patience` units of work, tens of millions to a second, it returns what it has.
        """
        sets, branches = self._search.search(leaders, patience, budget.check)
        grid, flip = self._puzzle.grid, self._puzzle.flip
        return sorted(canonical_set(map(self._board.piece, masks), grid, flip) for masks in sets), branches


class Halver:
    """Cuts the regions of a question's required targets into two pieces, in every way."""

    def __init__(self, question: Question) -> None:
        puzzle = question.puzzle
        self._puzzle, self._board = puzzle, board_of(puzzle)
        try:
            self._search = _native.Halving(self._board.native, puzzle.flip, open_masks(puzzle, question.required))
        except ValueError as error:
            raise InputError(f"the board, turned every way, needs a box of over {MAX_CELLS} positions") from error

    def sets(self, target: int, least: Callable[[], int], budget: Budget) -> Iterator[tuple[Pieces, int]]:
        """The sets that tile the target in this place and at least `least()` in all, each with that number."""
        self._search.start(target)
        while found := self._search.next(least(), budget.check):
            yield canonical_set(map(self._board.piece, found[:2]), self._puzzle.grid, self._puzzle.flip), found[2]


def _partitions(total: int, parts: int, largest: int) -> int:
    """How many ways there are to write `total` as a sum of at most `parts` numbers up to `largest`."""

    @cache
    def count(total: int, parts: int, largest: int) -> int:
        if total <= 0 or total > parts * largest:
            return int(total == 0)
        return count(total, parts, largest - 1) + count(total - largest, parts - 1, min(largest, total - largest))

    return count(total, parts, largest)
