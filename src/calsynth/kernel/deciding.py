"""Deciding many targets: by search, or by counting them all at once if that is quicker."""

from collections.abc import Sequence
from contextlib import suppress

from calsynth.kernel.boards import Mask
from calsynth.kernel.inventory import Inventory, Layout
from calsynth.model.budget import Budget

_FIRST_TURN = 4_000_000
"""In the search's units of work."""
_WORK_PER_SECOND = 100_000_000
_NO_LIMIT = 2**62


def decide(
    inventory: Inventory, opens: Sequence[Mask], budget: Budget, *, keep_layouts: bool = False
) -> dict[Mask, Layout]:
    """The sets of open cells that have a tiling, each with one if `keep_layouts`.

    Either way can be exponentially slower than the other, so they take turns of growing length.
    """
    solved: dict[Mask, Layout] = {}
    work = _FIRST_TURN
    while True:
        found, opens = inventory.search(opens, keep_layouts, work, budget)
        solved |= found
        if not opens:
            return solved
        work = min(3 * work, _NO_LIMIT)
        if (counts := _counts_within(inventory, opens, work, budget)) is None:
            continue
        opens = [cells for cells, count in zip(opens, counts, strict=True) if count]
        if keep_layouts:
            return solved | inventory.search(opens, True, _NO_LIMIT, budget)[0]
        return solved | {cells: [] for cells in opens}


def _counts_within(inventory: Inventory, opens: Sequence[Mask], work: int, budget: Budget) -> list[int] | None:
    """The counter's estimate knows nothing of the states that merge, so with many copies only the clock can tell."""
    if not inventory.can_count:
        return None
    if not inventory.has_many_copies:
        return inventory.counts(opens, budget) if inventory.counting_cost(opens, budget) <= work else None
    with suppress(_TurnOver):
        return inventory.counts(opens, _Turn(budget, work / _WORK_PER_SECOND))
    return None


class _TurnOver(Exception):
    pass


class _Turn(Budget):
    """A part of another budget."""

    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(seconds)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()
        if not self.remaining:
            raise _TurnOver
