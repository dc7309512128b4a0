"""The CNF back end: every constraint becomes clauses, which go to a sink as they are made."""

import itertools
import math
import random
from collections.abc import Callable, Sequence

from calsynth.encodings.builder import Builder, Terms
from calsynth.encodings.totalizer import unary_sum

Sink = Callable[[Sequence[int]], object]
"""Takes one clause. It is never given an empty one."""

# For so few literals, the pairs need no more clauses than any encoding with new variables.
_PAIRWISE_UP_TO = 5
# Clauses are shuffled in batches, so that a large formula is not held twice.
_SHUFFLED_AT_ONCE = 20_000


def discard(clause: Sequence[int]) -> None:
    """The sink for a formula that is only counted, or only built to decode a model."""


class ClauseShuffler:
    """A sink that passes clauses on to another in random order. Call `flush` before solving."""

    def __init__(self, sink: Sink, seed: int) -> None:
        self._sink, self._random = sink, random.Random(seed)
        self._waiting: list[list[int]] = []

    def __call__(self, clause: Sequence[int]) -> None:
        self._waiting.append(list(clause))
        if len(self._waiting) == _SHUFFLED_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        self._random.shuffle(self._waiting)
        for clause in self._waiting:
            self._sink(clause)
        self._waiting.clear()


class CnfBuilder(Builder):
    def __init__(self, sink: Sink = discard, at_most_one: str = "product") -> None:
        super().__init__()
        self.sink = sink
        self._at_most_one = AT_MOST_ONE[at_most_one]

    def clause(self, literals: Sequence[int]) -> None:
        if literals:
            self.clauses += 1
            self.sink(literals)
        else:  # Some formats and solvers cannot take the empty clause.
            contradiction = self.fresh()
            self.clause([contradiction])
            self.clause([-contradiction])

    def at_most_one(self, literals: Sequence[int]) -> None:
        (_pairwise if len(literals) <= _PAIRWISE_UP_TO else self._at_most_one)(self, literals)

    def weighted_sum(self, terms: Terms, low: int, high: int, unless: Sequence[int] = ()) -> None:
        positive = []
        for weight, literal in terms:
            if weight < 0:
                weight, literal, low, high = -weight, -literal, low - weight, high - weight
            positive.append((weight, literal))
        most = sum(weight for weight, _ in positive)
        if max(low, 0) > min(high, most):
            self.clause(unless)
        elif low > 0 or high < most:
            total = unary_sum(self, positive, high + 1 if high < most else low)
            if low > 0:
                self.clause([*unless, next(literal for value, literal in total.items() if value >= low)])
            if high < most:
                self.clause([*unless, -next(literal for value, literal in total.items() if value > high)])

    def tally(self, literals: Sequence[int], most: int) -> list[int]:
        more = list(unary_sum(self, ((1, literal) for literal in literals), most + 1).values())
        if len(more) > most:
            self.clause([-more.pop()])
        return more


def _pairwise(builder: Builder, literals: Sequence[int]) -> None:
    for first, second in itertools.combinations(literals, 2):
        builder.clause([-first, -second])


def _sequential(builder: Builder, literals: Sequence[int]) -> None:
    """Sinz's counter: `seen` says that one of the literals so far is true."""
    seen = literals[0]
    for literal in literals[1:-1]:
        before, seen = seen, builder.fresh()
        builder.clause([-before, -literal])
        builder.clause([-before, seen])
        builder.clause([-literal, seen])
    builder.clause([-seen, -literals[-1]])


def _product(builder: Builder, literals: Sequence[int]) -> None:
    """Chen's product: the literals stand in a table, of which at most one row and one column are chosen."""
    width = math.isqrt(len(literals) - 1) + 1
    rows = [builder.fresh() for _ in range(0, len(literals), width)]
    columns = [builder.fresh() for _ in range(width)]
    for literal, (row, column) in zip(literals, itertools.product(rows, columns), strict=False):
        builder.clause([-literal, row])
        builder.clause([-literal, column])
    builder.at_most_one(rows)
    builder.at_most_one(columns)


AT_MOST_ONE = {"product": _product, "sequential": _sequential, "pairwise": _pairwise}
