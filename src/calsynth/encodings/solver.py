"""What a solver is, and how one is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from calsynth.encodings.builder import Builder
from calsynth.encodings.choices import Choices
from calsynth.model.errors import InputError, quote, unknown_name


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


def open_solver(backend: str, name: str | None, choices: Choices, seed: int = 0, jobs: int = 1) -> Solver:
    if backend == "cpsat":
        return open_maxsat_solver(backend, name, choices, seed, jobs)
    from calsynth.encodings import pysat_solver

    name = name or pysat_solver.DEFAULT_SOLVER
    if pysat_solver.is_incremental(name):
        return pysat_solver.IncrementalSolver(name, choices.at_most_one)
    if name in pysat_solver.solver_names():
        return pysat_solver.RestartedSolver(name, choices.at_most_one)
    from calsynth.encodings.outside import OutsideSolver, program_command

    if command := program_command(name):
        return OutsideSolver(command, choices.at_most_one)
    unknown = unknown_name("solver", name, pysat_solver.solver_names())
    raise InputError(f"no such program is on PATH, nor in PySAT: {unknown}")


def open_maxsat_solver(backend: str, name: str | None, choices: Choices, seed: int = 0, jobs: int = 1) -> MaxSatSolver:
    if backend == "cpsat":
        from calsynth.encodings.cpsat_solver import CpSatSolver

        return CpSatSolver(seed, jobs)
    from calsynth.encodings import pysat_solver

    name = name or pysat_solver.DEFAULT_SOLVER
    if not pysat_solver.is_incremental(name):
        raise InputError(f"--maximize runs RC2, which needs an incremental solver of PySAT's, not {quote(name)}")
    return pysat_solver.CoreGuidedSolver(name, choices.at_most_one)
