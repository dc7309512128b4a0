"""Solving with OR-Tools CP-SAT."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from calsynth.encodings.cpsat import CpSatBuilder, references
from calsynth.encodings.solver import Result
from calsynth.model.errors import CalsynthError


class CpSatSolver:
    """Starts afresh at every call."""

    name = "CP-SAT"

    def __init__(self, seed: int, jobs: int) -> None:
        self.builder = CpSatBuilder()
        self._seed, self._jobs = seed, jobs

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        model, solver = self.builder.model, cp_model.CpSolver()
        model.clear_assumptions()
        model.proto.assumptions.extend(references(assumptions))
        solver.parameters.num_workers = self._jobs
        solver.parameters.random_seed = self._seed % 2**31
        solver.parameters.catch_sigint_signal = False
        solver.parameters.linearization_level = 0
        if effort is not None:
            solver.parameters.max_number_of_conflicts = effort
        status = solver.solve(model)
        if status == cp_model.MODEL_INVALID:
            raise CalsynthError(f"CP-SAT refuses the model: {model.validate()}")
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            values = solver.response_proto.solution
            return Result("sat", frozenset(variable for variable, value in enumerate(values, 1) if value))
        return Result("unsat" if status == cp_model.INFEASIBLE else "unknown")
