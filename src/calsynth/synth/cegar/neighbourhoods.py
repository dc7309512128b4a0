"""Where a solver should look next: among the sets that share all but two pieces with one that nearly answered."""

import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

_FREED = 2
# A neighbourhood's calls + _HEAD_START are kept in proportion to 1 / (misses + _LENIENCE)².
_HEAD_START, _LENIENCE = 10, 8
_FORESIGHT = 1.5

Held = tuple[int, ...]


@dataclass
class _Neighbourhood:
    misses: int
    calls: int = 0
    ceiling: int = 0

    @property
    def due(self) -> int:
        return (self.misses + _LENIENCE) ** 2 * (self.calls + _HEAD_START)


class Neighbourhoods:
    """They are only assumptions, so they change the order in which sets are met, and lose none."""

    def __init__(self, ceilings: Sequence[int]) -> None:
        self._ceilings = tuple(ceilings)
        self._known: dict[Held, _Neighbourhood] = {}
        self._queue: list[tuple[int, int, Held]] = []

    def __bool__(self) -> bool:
        return bool(self._queue)

    @property
    def tolerance(self) -> int | None:
        """A set that misses more targets would not have its turn for a long time, so it need not be counted out."""
        return int(math.sqrt(_FORESIGHT * self._queue[0][0] / _HEAD_START)) - _LENIENCE if self else None

    def add(self, holders: Sequence[int], misses: int) -> None:
        """`holders` has a literal for each piece of a set."""
        for held in itertools.combinations(sorted(holders), len(holders) - _FREED) if len(holders) > _FREED else ():
            near = self._known.setdefault(held, _Neighbourhood(misses + 1))
            if misses < near.misses and near.ceiling <= len(self._ceilings):
                near.misses = misses
                heapq.heappush(self._queue, (near.due, near.misses, held))

    def assumptions(self) -> list[int]:
        """For the neighbourhood whose turn it is. `advance` must come before anything else."""
        held = self._queue[0][2]
        return [*held, *self._ceilings[self._known[held].ceiling :][:1]]

    def advance(self, gave_a_set: bool) -> None:
        held = heapq.heappop(self._queue)[2]
        near = self._known[held]
        near.calls += 1
        near.ceiling += not gave_a_set
        if near.ceiling <= len(self._ceilings):
            heapq.heappush(self._queue, (near.due, near.misses, held))
        # A neighbourhood that was moved forward has left its old place behind.
        while self._queue and self._queue[0][1] != self._known[self._queue[0][2]].misses:
            heapq.heappop(self._queue)
