"""The CNF back end: every constraint becomes clauses, which go to a sink as they are made."""

import itertools
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from calsynth.encodings.builder import Builder, Terms

Sink = Callable[[Sequence[int]], object]
"""Takes one clause. It is never given an empty one."""

_Unary = dict[int, int]
"""For each value above zero that a sum can take, in order, the literal that says "at least this"."""

_PAIRWISE_UP_TO = 5


def discard(clause: Sequence[int]) -> None:
    """The sink for a formula that is only counted, or only built to decode a model."""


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
        """A generalised totalizer. Equal weights are added up first, which keeps the sums few."""
        by_weight: dict[int, list[_Unary]] = defaultdict(list)
        most = 0
        for weight, literal in terms:
            if weight < 0:
                weight, literal, low, high = -weight, -literal, low - weight, high - weight
            if weight:
                by_weight[weight].append({weight: literal})
                most += weight
        if max(low, 0) > min(high, most):
            self.clause(unless)
        elif low > 0 or high < most:
            cap = high + 1 if high < most else low
            total = self._total([self._total(by_weight[weight], cap) for weight in sorted(by_weight)], cap)
            if low > 0:
                self.clause([*unless, next(literal for value, literal in total.items() if value >= low)])
            if high < most:
                self.clause([*unless, -next(literal for value, literal in total.items() if value > high)])

    def _total(self, parts: Sequence[_Unary], cap: int) -> _Unary:
        """The sum of the parts, where all values from `cap` up count as `cap`."""
        if len(parts) == 1:
            return parts[0]
        left, right = self._total(parts[: len(parts) // 2], cap), self._total(parts[len(parts) // 2 :], cap)
        pairs = list(itertools.product(_steps(left), _steps(right)))
        values = sorted({min(cap, a + b) for (a, _, _), (b, _, _) in pairs} - {0})
        total = {value: self.fresh() for value in values}
        for smaller, larger in itertools.pairwise(values):
            self.clause([-total[larger], total[smaller]])
        for (a, below_a, above_a), (b, below_b, above_b) in pairs:
            if a + b:
                self.clause([*below_a, *below_b, total[min(cap, a + b)]])
            if (following := bisect_right(values, a + b)) < len(values):
                self.clause([*above_a, *above_b, -total[values[following]]])
        return total


def _steps(unary: _Unary) -> list[tuple[int, list[int], list[int]]]:
    """Each value of a sum, with the literal that says "less than this" and the one that says "more", if any."""
    below = [[], *([-literal] for literal in unary.values())]
    above = [*([literal] for literal in unary.values()), []]
    return list(zip([0, *unary], below, above, strict=True))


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
