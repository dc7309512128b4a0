"""The SAT solvers that come with PySAT."""

from collections.abc import Sequence

from pysat import solvers

from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.solver import Result

DEFAULT_SOLVER = "cadical195"


class PySatSolver:
    def __init__(self, name: str, at_most_one: str, seed: int) -> None:
        self.name = name
        self._solver = solvers.Solver(name=name)
        self.builder = CnfBuilder(self._solver.solver.add_clause, at_most_one)

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        if effort is None:
            satisfiable = self._solver.solve(assumptions)
        else:
            self._solver.conf_budget(effort)
            satisfiable = self._solver.solve_limited(assumptions)
        if satisfiable:
            return Result("sat", frozenset(literal for literal in self._solver.get_model() if literal > 0))
        return Result("unknown" if satisfiable is None else "unsat")
