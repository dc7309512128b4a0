"""Deciding many targets, by searching them one by one or by counting them all at once, whichever is quicker."""

from collections.abc import Sequence
from contextlib import suppress

from calsynth.kernel.boards import Mask
from calsynth.kernel.stock import Layout, Stock
from calsynth.model.budget import Budget

_FEWEST_TARGETS_TO_COUNT = 8
_MANY_COPIES = 4
_FIRST_TURN_SECONDS = 0.1

Decisions = tuple[list[list[Layout]], list[bool]]
"""A layout or none for each of the first few targets, and for each of the rest whether it has a tiling."""


def decide(stock: Stock, opens: Sequence[Mask], budget: Budget, *, need_layouts: bool = False) -> Decisions:
    """With `need_layouts`, the caller will search the solved targets anyway, so only failures weigh against search."""
    if not stock.can_count:
        return stock.layouts(opens, 1, budget), []
    if not has_many_copies(stock):
        return _search_then_count(stock, opens, budget, need_layouts)
    # Now either way can be exponentially slower than the other, and nothing tells which. So they take turns.
    seconds = _FIRST_TURN_SECONDS
    while True:
        with suppress(_TurnOver):
            return _search_then_count(stock, opens, _Turn(budget, seconds), need_layouts)
        with suppress(_TurnOver):
            return [], list(map(bool, stock.counts(opens, _Turn(budget, seconds))))
        seconds *= 3


def has_many_copies(stock: Stock) -> bool:
    return any(copies >= _MANY_COPIES for _, copies in stock.kinds)


def _search_then_count(stock: Stock, opens: Sequence[Mask], budget: Budget, need_layouts: bool) -> Decisions:
    may_count = len(opens) >= _FEWEST_TARGETS_TO_COUNT
    patience = (stock.counting_cost(opens, budget), not need_layouts) if may_count else None
    found = stock.layouts(opens, 1, budget, patience)
    rest = opens[len(found) :]
    return found, list(map(bool, stock.counts(rest, budget))) if rest else []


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
