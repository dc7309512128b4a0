"""What a solver is, and how one is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from calsynth.encodings.builder import Builder
from calsynth.encodings.choices import Choices, check_choice

BACKENDS = ("cnf", "cpsat")


@dataclass(frozen=True)
class Result:
    status: Literal["sat", "unsat", "unknown"]
    model: frozenset[int] = frozenset()
    """The true variables."""


class Solver(Protocol):
    """Decides all that its builder has been given so far. More may be added after any call."""

    @property
    def name(self) -> str: ...

    @property
    def builder(self) -> Builder: ...

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        """May give up after about `effort` conflicts. It ignores the clock: time limits are kept by killing it."""


def open_solver(backend: str, name: str | None, choices: Choices, seed: int = 0, jobs: int = 1) -> Solver:
    check_choice("back end", backend, BACKENDS)
    if backend == "cpsat":
        from calsynth.encodings.cpsat_solver import CpSatSolver

        return CpSatSolver(seed, jobs)
    from calsynth.encodings.pysat_solver import DEFAULT_SOLVER, PySatSolver

    return PySatSolver(name or DEFAULT_SOLVER, choices.at_most_one, seed)
