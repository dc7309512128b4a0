"""Solving with OR-Tools CP-SAT."""

from collections.abc import Sequence
from importlib import metadata

from ortools.sat.python import cp_model

from calsynth.backends.solver import MaxSatSolver, Result
from calsynth.encodings.cpsat import CpSatBuilder, references
from calsynth.model.errors import CalsynthError

_CONFLICTS_PER_SECOND = 10_000
"""Turns CP-SAT's deterministic time into work."""


class CpSatSolver(MaxSatSolver):
    """Starts afresh at every call, so after giving up on the whole formula it takes four times the effort.

    A call with assumptions is one of many, and is not repeated. It gets no more effort, and no inprocessing.
    """

    name, version, incremental = "CP-SAT", f"OR-Tools {metadata.version('ortools')}", False
    builder: CpSatBuilder

    def __init__(self, seed: int, jobs: int) -> None:
        self.builder = CpSatBuilder()
        self._seed, self._jobs = seed, jobs
        self._patience = 4

    def prefer(self, soft: Sequence[int]) -> None:
        model = self.builder.model
        model.maximize(sum(model.get_bool_var_from_proto_index(index) for index in references(soft)))

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        model, solver = self.builder.model, cp_model.CpSolver()
        model.clear_assumptions()
        model.proto.assumptions.extend(references(assumptions))
        parameters = solver.parameters
        parameters.num_workers = self._jobs
        parameters.random_seed = self._seed % 2**31
        parameters.catch_sigint_signal = False
        # These models are nearly all clauses. Relaxations, probing and presolve cost more than they save.
        parameters.linearization_level = parameters.cp_model_probing_level = parameters.symmetry_level = 0
        parameters.cp_model_presolve = False
        parameters.optimize_with_core = model.has_objective()
        parameters.use_sat_inprocessing = not assumptions
        if effort is not None:
            parameters.max_deterministic_time = (1 if assumptions else self._patience) * effort / _CONFLICTS_PER_SECOND
        status = solver.solve(model)
        work, conflicts = round(solver.deterministic_time * _CONFLICTS_PER_SECOND), solver.num_conflicts
        if status == cp_model.MODEL_INVALID:
            raise CalsynthError(f"CP-SAT refuses the model: {model.validate()}")
        if status == cp_model.INFEASIBLE:
            return Result("unsat", work=work, conflicts=conflicts)
        if status != cp_model.OPTIMAL and not assumptions:
            self._patience *= 4
        if status == cp_model.UNKNOWN:
            return Result("unknown", work=work, conflicts=conflicts)
        true = frozenset(variable for variable, value in enumerate(solver.response_proto.solution, 1) if value)
        bound = round(solver.best_objective_bound) if model.has_objective() else None
        return Result("sat", true, work, bound, conflicts)
