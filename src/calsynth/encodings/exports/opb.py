"""Pseudo-Boolean constraints in the OPB format, where sums and at-most-one constraints stay whole."""

from collections import Counter
from collections.abc import Sequence
from typing import IO

from calsynth.encodings.builder import Terms
from calsynth.encodings.exports.legend import Naming


class OpbBuilder(Naming):
    """The linear format has no negated variables, so ¬x is written as 1 − x."""

    def __init__(self, file: IO[bytes] | None = None) -> None:
        super().__init__()
        self._file = file

    def clause(self, literals: Sequence[int]) -> None:
        self._write([(1, literal) for literal in set(literals)], ">=", 1)

    def at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) > 1:
            self._write([(-1, literal) for literal in literals], ">=", -1)

    def exactly_one(self, literals: Sequence[int], unless: Sequence[int] = ()) -> None:
        if unless:
            super().exactly_one(literals, unless)
        else:
            self._write([(1, literal) for literal in literals], "=", 1)

    def weighted_sum(self, terms: Terms, low: int, high: int, unless: Sequence[int] = ()) -> None:
        terms = list(terms)
        if low == high and not unless:
            self._write(terms, "=", low)
            return
        self._at_least(terms, low, unless)
        self._at_least([(-weight, literal) for weight, literal in terms], -high, unless)

    def _at_least(self, terms: list[tuple[int, int]], bound: int, unless: Sequence[int]) -> None:
        """A literal of `unless` weighs enough to meet the bound alone."""
        shortfall = bound - sum(min(weight, 0) for weight, _ in terms)
        if shortfall > 0:
            self._write([*terms, *((shortfall, literal) for literal in unless)], ">=", bound)

    def _write(self, terms: Terms, relation: str, bound: int) -> None:
        weights: Counter[int] = Counter()
        for weight, literal in terms:
            weights[abs(literal)] += weight if literal > 0 else -weight
            bound -= 0 if literal > 0 else weight
        left = " ".join(f"{weight:+} x{variable}" for variable, weight in sorted(weights.items()) if weight)
        if not left:  # The format has no empty sum.
            if bound > 0 or (bound and relation == "="):
                self._write([(1, self.fresh())], ">=", 2)
            return
        self.clauses += 1
        if self._file:
            self._file.write(f"{left} {relation} {bound} ;\n".encode())


def objective_line(soft: Sequence[int]) -> str:
    """The format allows no constant, so the cost is minus the number of targets solved."""
    return f"min: {' '.join(f'-1 x{variable}' for variable in soft)} ;\n" if soft else ""
