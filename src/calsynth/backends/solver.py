"""What a solver is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from calsynth.encodings.builder import Builder


class Result(NamedTuple):
    status: Literal["sat", "unsat", "unknown"]
    model: frozenset[int] = frozenset()
    """The true variables."""
    work: int = 0
    """In conflicts, or about as much. Methods take turns by it."""
    bound: int | None = None
    """From a MaxSAT solver: no model makes more of the soft literals true."""
    conflicts: int | None = None
    """None if the solver does not tell."""


@dataclass(frozen=True)
class SolverRequest:
    """What a back end is told when it is asked for a solver."""

    name: str | None = None
    at_most_one: str = "product"
    seed: int = 0
    jobs: int = 1
    maximize: bool = False
    """A `MaxSatSolver` is wanted. A back end that has none gives a plain one."""


class Solver(ABC):
    """Decides all that its builder has been given so far. More may be added after any call."""

    name: str
    builder: Builder
    version: str = ""
    incremental: bool = True
    """Whether it keeps what it has learnt from one call to the next, so that a pause costs nothing."""

    @abstractmethod
    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        """May give up after about `effort` conflicts. It ignores the clock: time limits are kept by killing it."""


class MaxSatSolver(Solver):
    @abstractmethod
    def prefer(self, soft: Sequence[int]) -> None:
        """From now on, models make as many of these literals true as they can. Called once."""
