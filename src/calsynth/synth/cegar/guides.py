"""Where a solver should look next. A guide only assumes, so it changes the order of sets, and loses none."""

import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from calsynth.backends.solver import Result
from calsynth.encodings.encoding import Encoding
from calsynth.synth.cegar.candidates import Candidate

CALL = 10_000
"""The conflicts that one call of a solver may take."""

_FREED = 2
_NEARBY_SHARE = 7
# A neighbourhood's calls + _HEAD_START are kept in proportion to 1 / (misses + _LENIENCE)².
_HEAD_START, _LENIENCE = 10, 8
_FORESIGHT = 1.5
_ROUND_WORK = 5

Held = tuple[int, ...]


class Guide:
    """Assumes one ceiling on the design's penalty after another, each until it gives no model, and then nothing."""

    def __init__(self, ceilings: Sequence[int], count_all: bool, may_pause: bool = True) -> None:
        self._ceilings, self._count_all, self._may_pause = list(ceilings), count_all, may_pause

    def assumptions(self) -> Sequence[int]:
        return self._ceilings[:1]

    @property
    def effort(self) -> int | None:
        return CALL if self._ceilings or self._may_pause else None

    @property
    def tolerance(self) -> int | None:
        """How many of a candidate's misses are worth counting."""
        return None if self._count_all else 0

    def observe(self, result: Result, candidate: Candidate | None) -> None:
        if result.status != "sat":
            del self._ceilings[:1]


@dataclass
class _Neighbourhood:
    misses: int
    calls: int = 0
    ceiling: int = 0

    @property
    def due(self) -> int:
        return (self.misses + _LENIENCE) ** 2 * (self.calls + _HEAD_START)


class NearMisses(Guide):
    """Gives most calls to sets that share all but two pieces with one that nearly answered: the nearer, the more."""

    def __init__(self, ceilings: Sequence[int], encoding: Encoding) -> None:
        super().__init__(ceilings, count_all=False)
        self._all_ceilings, self._encoding = tuple(ceilings), encoding
        self._known: dict[Held, _Neighbourhood] = {}
        self._queue: list[tuple[int, int, Held]] = []
        self._credit = 0
        """The work that neighbourhoods may spend before the next call that is free of them."""

    def assumptions(self) -> Sequence[int]:
        if not self._nearby():
            return super().assumptions()
        held = self._queue[0][2]
        return [*held, *self._all_ceilings[self._known[held].ceiling :][:1]]

    @property
    def tolerance(self) -> int | None:
        """A set that misses more would not have its turn for a long time."""
        return int(math.sqrt(_FORESIGHT * self._queue[0][0] / _HEAD_START)) - _LENIENCE if self._queue else None

    def observe(self, result: Result, candidate: Candidate | None) -> None:
        if self._nearby():
            self._credit -= result.work + _ROUND_WORK
            self._advance(result.status == "sat")
        else:
            self._credit += _NEARBY_SHARE * (result.work + _ROUND_WORK)
            super().observe(result, candidate)
        if candidate and candidate.score:
            self._add(
                self._encoding.holders(candidate.model), len(candidate.question.required) - candidate.score.solved
            )
        # A neighbourhood that was moved forward has left its old place behind.
        while self._queue and self._queue[0][1] != self._known[self._queue[0][2]].misses:
            heapq.heappop(self._queue)

    def _nearby(self) -> bool:
        return self._credit > 0 and bool(self._queue)

    def _add(self, holders: Sequence[int], misses: int) -> None:
        for held in itertools.combinations(sorted(holders), len(holders) - _FREED) if len(holders) > _FREED else ():
            near = self._known.setdefault(held, _Neighbourhood(misses + 1))
            if misses < near.misses and near.ceiling <= len(self._all_ceilings):
                near.misses = misses
                heapq.heappush(self._queue, (near.due, near.misses, held))

    def _advance(self, gave_a_set: bool) -> None:
        held = heapq.heappop(self._queue)[2]
        near = self._known[held]
        near.calls += 1
        near.ceiling += not gave_a_set
        if near.ceiling <= len(self._all_ceilings):
            heapq.heappush(self._queue, (near.due, near.misses, held))
