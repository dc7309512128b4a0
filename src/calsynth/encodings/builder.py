"""What an encoding writes to. Each back end implements it in its own best way."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Container, Hashable, Iterable, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

Model = Container[int]
"""The variables that are true."""

Terms = Iterable[tuple[int, int]]
"""Pairs of a weight and a literal."""


class Builder(ABC):
    """Variables are numbered from 1 and a minus sign negates, as in DIMACS."""

    def __init__(self) -> None:
        self.variables = 0
        self.clauses = 0
        """On CP-SAT, constraints of any kind."""

    def fresh(self) -> int:
        self.variables += 1
        return self.variables

    def block(self, name: str, keys: Iterable[Key]) -> dict[Key, int]:
        """A new variable for each key, numbered in the order of the keys. The name is for an export's legend."""
        return {key: self.fresh() for key in keys}

    @abstractmethod
    def clause(self, literals: Sequence[int]) -> None:
        """At least one of the literals is true."""

    @abstractmethod
    def at_most_one(self, literals: Sequence[int]) -> None: ...

    def exactly_one(self, literals: Sequence[int], unless: Sequence[int] = ()) -> None:
        """If a literal of `unless` is true, none need be."""
        self.clause([*unless, *literals])
        self.at_most_one(literals)

    @abstractmethod
    def weighted_sum(self, terms: Terms, low: int, high: int, unless: Sequence[int] = ()) -> None:
        """The weights of the true literals add up to between `low` and `high`, or a literal of `unless` is true."""

    def count(self, literals: Iterable[int], low: int, high: int, unless: Sequence[int] = ()) -> None:
        """`weighted_sum` with every weight 1."""
        self.weighted_sum(((1, literal) for literal in literals), low, high, unless)

    def tally(self, literals: Sequence[int], most: int) -> list[int]:
        """At most `most` of the literals are true. Item n of the result is true exactly if more than n are."""
        more = [self.fresh() for _ in range(min(most, len(literals)))]
        for lower, higher in itertools.pairwise(more):
            self.clause([-higher, lower])
        self.weighted_sum([*((1, x) for x in literals), *((-1, x) for x in more)], 0, 0)
        return more

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly if one of the literals is."""
        if len(literals) == 1:
            return literals[0]
        result = self.fresh()
        self.clause([-result, *literals])
        for literal in literals:
            self.clause([-literal, result])
        return result

    def only_if(self, literals: Sequence[int]) -> int:
        """A literal that can be true only if all of the literals are."""
        if len(literals) == 1:
            return literals[0]
        result = self.fresh()
        for literal in literals:
            self.clause([-result, literal])
        return result
