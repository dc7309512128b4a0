"""The CP-SAT back end, which takes at-most-one constraints and sums as they are."""

from collections.abc import Iterable, Sequence

from ortools.sat.python import cp_model

from calsynth.encodings.builder import Builder, Terms


class CpSatBuilder(Builder):
    """Variable n is the model's variable of index n − 1."""

    def __init__(self) -> None:
        super().__init__()
        self.model = cp_model.CpModel()
        self._variables, self._constraints = self.model.proto.variables, self.model.proto.constraints

    def fresh(self) -> int:
        self._variables.add().domain.extend((0, 1))
        return super().fresh()

    def clause(self, literals: Sequence[int]) -> None:
        self.clauses += 1
        self._constraints.add().bool_or.literals.extend(references(literals))

    def at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) > 1:
            self.clauses += 1
            self._constraints.add().at_most_one.literals.extend(references(literals))

    def exactly_one(self, literals: Sequence[int], unless: Sequence[int] = ()) -> None:
        if unless:
            super().exactly_one(literals, unless)
        else:
            self.clauses += 1
            self._constraints.add().exactly_one.literals.extend(references(literals))

    def weighted_sum(self, terms: Terms, low: int, high: int, unless: Sequence[int] = ()) -> None:
        if low > high:
            self.clause(unless)
            return
        terms = list(terms)
        offset = sum(weight for weight, literal in terms if literal < 0)
        self.clauses += 1
        constraint = self._constraints.add()
        constraint.enforcement_literal.extend(references(-literal for literal in unless))
        constraint.linear.vars.extend([abs(literal) - 1 for _, literal in terms])
        constraint.linear.coeffs.extend([weight if literal > 0 else -weight for weight, literal in terms])
        constraint.linear.domain.extend((low - offset, high - offset))


def references(literals: Iterable[int]) -> list[int]:
    """CP-SAT writes the negation of index i as −i − 1."""
    return [literal - 1 if literal > 0 else literal for literal in literals]
