"""The exhaustive search for sets."""

from collections.abc import Sequence
from functools import cache

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_mask
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_CELLS, MAX_SIZE_PROFILES, check_limit
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set

_ENDLESS = 2**62


class Exhauster:
    """Heeds a question's puzzle, number of pieces, sizes and required targets, and nothing else.

    It is for one thread at a time. `portable` turns off vector instructions, which changes only the speed.
    """

    def __init__(self, question: Question, portable: bool = False) -> None:
        puzzle, sizes = question.puzzle, question.sizes
        spare = puzzle.area - question.pieces * sizes.start
        check_limit(_partitions(spare, question.pieces, len(sizes) - 1), MAX_SIZE_PROFILES, "ways to size the pieces")
        self._puzzle, self._board = puzzle, board_of(puzzle)
        targets = [open_mask(puzzle, target) for target in question.required]
        try:
            self._search = _native.Census(
                self._board.native, puzzle.flip, targets, question.pieces, sizes.start, sizes.stop - 1, portable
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
        After `patience` units of work, of which a second holds some 30 million, it returns what it has.
        """
        sets, branches = self._search.search(leaders, patience, budget.check)
        grid, flip = self._puzzle.grid, self._puzzle.flip
        return sorted(canonical_set(map(self._board.piece, masks), grid, flip) for masks in sets), branches


def _partitions(total: int, parts: int, largest: int) -> int:
    """How many ways there are to write `total` as a sum of at most `parts` numbers up to `largest`."""

    @cache
    def count(total: int, parts: int, largest: int) -> int:
        if total <= 0 or total > parts * largest:
            return int(total == 0)
        return count(total, parts, largest - 1) + count(total - largest, parts - 1, min(largest, total - largest))

    return count(total, parts, largest)
