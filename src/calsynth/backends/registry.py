"""Solvers by name. Each is imported only when it is chosen."""

from calsynth.backends.solver import MaxSatSolver, Solver
from calsynth.encodings.choices import Choices
from calsynth.model.errors import InputError, quote, unknown_name


def open_solver(backend: str, name: str | None, choices: Choices, seed: int = 0, jobs: int = 1) -> Solver:
    if backend == "cpsat":
        return open_maxsat_solver(backend, name, choices, seed, jobs)
    from calsynth.backends import pysat_solver

    name = name or pysat_solver.DEFAULT_SOLVER
    if pysat_solver.is_incremental(name):
        return pysat_solver.IncrementalSolver(name, choices.at_most_one)
    if name in pysat_solver.ALL_NAMES:
        return pysat_solver.RestartedSolver(name, choices.at_most_one)
    from calsynth.backends.outside import OutsideSolver, program_command

    if command := program_command(name):
        return OutsideSolver(command, choices.at_most_one)
    unknown = unknown_name("solver", name, pysat_solver.FULL_NAMES)
    raise InputError(f"no such program is on PATH, nor in PySAT: {unknown}")


def open_maxsat_solver(backend: str, name: str | None, choices: Choices, seed: int = 0, jobs: int = 1) -> MaxSatSolver:
    if backend == "cpsat":
        from calsynth.backends.cpsat_solver import CpSatSolver

        return CpSatSolver(seed, jobs)
    from calsynth.backends import pysat_solver

    name = name or pysat_solver.DEFAULT_SOLVER
    if not pysat_solver.is_incremental(name):
        raise InputError(f"--maximize runs RC2, which needs an incremental solver of PySAT's, not {quote(name)}")
    return pysat_solver.CoreGuidedSolver(name, choices.at_most_one)
