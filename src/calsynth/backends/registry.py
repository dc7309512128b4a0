"""Back ends by name. A back end is a function or class that makes a `Solver` from a `SolverRequest`."""

import shutil
from collections.abc import Callable

from calsynth.backends.solver import Solver, SolverRequest
from calsynth.encodings.choices import EncodingOptions
from calsynth.model.errors import InputError, unknown_name
from calsynth.model.plugins import Registry, own_settings

Backend = Callable[..., Solver]

BACKENDS = Registry[Backend]("back end", "backends", {"cnf": f"{__name__}:cnf", "cpsat": f"{__name__}:cpsat"})


def register_backend(name: str, backend: Backend) -> None:
    """Makes a back end available under a name, in this process and those that it starts."""
    BACKENDS.register(name, backend)


def open_solver(
    backend: str, name: str | None, choices: EncodingOptions, seed: int = 0, jobs: int = 1, maximize: bool = False
) -> Solver:
    make = BACKENDS[backend]
    return make(SolverRequest(name, choices.at_most_one, seed, jobs, maximize), **own_settings(make, choices.settings))


def cnf(request: SolverRequest) -> Solver:
    """A program on PATH comes before a solver of the same name in PySAT, unless only PySAT's is incremental."""
    from calsynth.backends import pysat_solver

    name = request.name or pysat_solver.DEFAULT_SOLVER
    if pysat_solver.is_incremental(name):
        kind = pysat_solver.CoreGuidedSolver if request.maximize else pysat_solver.IncrementalSolver
        return kind(name, request.at_most_one)
    if name in pysat_solver.ALL_NAMES and not shutil.which(name):
        return pysat_solver.RestartedSolver(name, request.at_most_one)
    from calsynth.backends.outside import OutsideSolver, program_command

    if command := program_command(name):
        return OutsideSolver(command, request.at_most_one)
    unknown = unknown_name("solver", name, pysat_solver.FULL_NAMES)
    raise InputError(f"no such program is on PATH, nor in PySAT: {unknown}")


def cpsat(request: SolverRequest) -> Solver:
    from calsynth.backends.cpsat_solver import CpSatSolver

    return CpSatSolver(request.seed, request.jobs)
