"""Where a solver should look next. A guide only gives it assumptions, so it changes the order of sets, and loses none.

An encoding gives each design a penalty, which is low for shapes that tile well. A *limit* is a literal that allows the
penalty at most some value. Limits come in a list, from the strictest to the loosest.
"""

import heapq
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from calsynth.backends.solver import Result
from calsynth.encodings.encoding import Encoding
from calsynth.synth.cegar.candidates import Candidate

CONFLICTS_PER_CALL = 10_000
"""After so many a solver pauses, so that a hard limit is given up, and other methods get their turn."""

# The values below were tuned on six pieces for DragonFjord's board. docs/performance.md has other boards.
# Freeing one piece of a near miss seldom gives a new set, and freeing three gives too many.
_PIECES_FREED = 2
# Calls in neighbourhoods get so many times the work of the calls that look anywhere.
_SHARE_OF_NEIGHBOURHOODS = 7
# A neighbourhood's calls + _CALLS_OFFSET are kept in proportion to 1 / (misses + _MISSES_OFFSET)². The offsets keep a
# new neighbourhood, or a very near miss, from taking every call.
_CALLS_OFFSET, _MISSES_OFFSET = 10, 8
# A set is scored in full if its neighbourhoods would be due before the queue has advanced by this factor.
_LOOKAHEAD = 1.5
# What a call costs besides its conflicts.
_WORK_OF_CALL = 5

Held = tuple[int, ...]
"""The literals that keep some pieces in the set."""


class Guide:
    """Assumes one limit after another, each until it gives no model, and in the end assumes nothing."""

    def __init__(self, limits: Sequence[int], count_all: bool, may_pause: bool = True) -> None:
        self._limits_left, self._count_all, self._may_pause = list(limits), count_all, may_pause

    def assumptions(self) -> Sequence[int]:
        return self._limits_left[:1]

    @property
    def effort(self) -> int | None:
        return CONFLICTS_PER_CALL if self._limits_left or self._may_pause else None

    @property
    def tolerance(self) -> int | None:
        """How many of a candidate's misses are worth counting. None stands for all."""
        return None if self._count_all else 0

    def observe(self, result: Result, candidate: Candidate | None) -> None:
        if result.status != "sat":
            del self._limits_left[:1]


@dataclass
class _Neighbourhood:
    """The sets that share some pieces with a near miss."""

    misses: int
    """The fewest of any set met in it."""
    calls: int = 0
    limit: int = 0
    """Its place in the list of limits. At the end of the list it assumes none, and past that it is exhausted."""

    @property
    def due(self) -> int:
        """The lower, the sooner it gets its next call."""
        return (self.misses + _MISSES_OFFSET) ** 2 * (self.calls + _CALLS_OFFSET)


class _Entry(NamedTuple):
    due: int
    misses: int
    held: Held


class NearMisses(Guide):
    """Gives most calls to sets that share all but two pieces with one that nearly answered: the nearer, the more."""

    def __init__(self, limits: Sequence[int], encoding: Encoding) -> None:
        super().__init__(limits, count_all=False)
        self._limits, self._encoding = tuple(limits), encoding
        self._neighbourhoods: dict[Held, _Neighbourhood] = {}
        self._queue: list[_Entry] = []
        self._credit = 0
        """The work that neighbourhoods may spend before the next call that looks anywhere."""

    def assumptions(self) -> Sequence[int]:
        if not self._in_neighbourhood:
            return super().assumptions()
        held = self._queue[0].held
        place = self._neighbourhoods[held].limit
        return [*held, *self._limits[place : place + 1]]

    @property
    def tolerance(self) -> int | None:
        """A set that misses more would not have its turn for a long time. This solves `due` for the misses."""
        if not self._queue:
            return None
        horizon = _LOOKAHEAD * self._queue[0].due
        return int(math.sqrt(horizon / _CALLS_OFFSET)) - _MISSES_OFFSET

    def observe(self, result: Result, candidate: Candidate | None) -> None:
        work = result.work + _WORK_OF_CALL
        if self._in_neighbourhood:
            self._credit -= work
            self._advance(gave_a_set=result.status == "sat")
        else:
            self._credit += _SHARE_OF_NEIGHBOURHOODS * work
            super().observe(result, candidate)
        if candidate and candidate.score:
            misses = len(candidate.question.required) - candidate.score.solved
            self._add_neighbourhoods(self._encoding.holders(candidate.model), misses)
        # A neighbourhood that met a nearer miss was queued again, which makes its earlier entry stale.
        while self._queue and self._queue[0].misses != self._neighbourhoods[self._queue[0].held].misses:
            heapq.heappop(self._queue)

    @property
    def _in_neighbourhood(self) -> bool:
        return self._credit > 0 and bool(self._queue)

    def _add_neighbourhoods(self, piece_literals: Sequence[int], misses: int) -> None:
        if len(piece_literals) <= _PIECES_FREED:
            return
        for held in itertools.combinations(sorted(piece_literals), len(piece_literals) - _PIECES_FREED):
            known = self._neighbourhoods.get(held)
            if not known or misses < known.misses:
                self._neighbourhoods.setdefault(held, _Neighbourhood(misses)).misses = misses
                self._enqueue(held)

    def _advance(self, gave_a_set: bool) -> None:
        held = heapq.heappop(self._queue).held
        neighbourhood = self._neighbourhoods[held]
        neighbourhood.calls += 1
        if not gave_a_set:
            neighbourhood.limit += 1
        self._enqueue(held)

    def _enqueue(self, held: Held) -> None:
        neighbourhood = self._neighbourhoods[held]
        if neighbourhood.limit <= len(self._limits):
            heapq.heappush(self._queue, _Entry(neighbourhood.due, neighbourhood.misses, held))
