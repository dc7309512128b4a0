"""What a solver is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from calsynth.encodings.builder import Builder


@dataclass(frozen=True)
class Result:
    status: Literal["sat", "unsat", "unknown"]
    model: frozenset[int] = frozenset()
    """The true variables."""
    work: int = 0
    """In conflicts, or about as much."""
    bound: int | None = None
    """From a MaxSAT solver: no model makes more of the soft literals true."""


class Solver(Protocol):
    """Decides all that its builder has been given so far. More may be added after any call."""

    @property
    def name(self) -> str: ...

    @property
    def builder(self) -> Builder: ...

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        """May give up after about `effort` conflicts. It ignores the clock: time limits are kept by killing it."""


class MaxSatSolver(Solver, Protocol):
    def prefer(self, soft: Sequence[int]) -> None:
        """From now on, models make as many of these literals true as they can. Called once."""
