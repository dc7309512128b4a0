"""The SAT solvers that come with PySAT, and RC2 on top of them."""

from collections.abc import Iterable, Sequence
from typing import Any

import pysat
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import Solver as Library
from pysat.solvers import SolverNames

from calsynth.backends.solver import MaxSatSolver, Result, Solver
from calsynth.encodings.builder import Builder
from calsynth.encodings.cnf import CnfBuilder

DEFAULT_SOLVER = "cadical195"

_VERSION = f"PySAT {pysat.__version__}"
_CLAUSES_PER_PRICE = 200_000
"""A conflict takes longer in a larger formula, so it counts as more work."""
_NOT_INCREMENTAL = (*SolverNames.kissat404, *SolverNames.lingeling)
_NOT_BUNDLED = SolverNames.cryptosat
_ALIASES = [names for key, names in vars(SolverNames).items() if not key.startswith("_") and names != _NOT_BUNDLED]
FULL_NAMES = [max(names, key=len) for names in _ALIASES]
ALL_NAMES = {name for names in _ALIASES for name in names}


def is_incremental(name: str) -> bool:
    return name in ALL_NAMES and name not in _NOT_INCREMENTAL


class IncrementalSolver(Solver):
    version = _VERSION

    def __init__(self, name: str, at_most_one: str) -> None:
        self.name = name
        self._solver = Library(name=name)
        self.builder = CnfBuilder(self._solver.solver.add_clause, at_most_one)

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        before, price = _conflicts(self._solver), _price(self.builder)
        satisfiable = _solve(self._solver, assumptions, effort and max(1, effort // price))
        conflicts = _conflicts(self._solver) - before
        if satisfiable:
            return Result("sat", _true(self._solver.get_model()), conflicts * price, None, conflicts)
        return Result("unknown" if satisfiable is None else "unsat", work=conflicts * price, conflicts=conflicts)


class RestartedSolver(Solver):
    """For a solver that takes no clause after its first answer, or no limit on its work."""

    version, incremental = _VERSION, False

    def __init__(self, name: str, at_most_one: str) -> None:
        self.name = name
        self._clauses: list[Sequence[int]] = []
        self.builder = CnfBuilder(self._clauses.append, at_most_one)

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        with Library(name=self.name, bootstrap_with=self._clauses + [[unit] for unit in assumptions]) as solver:
            return Result("sat", _true(solver.get_model())) if solver.solve() else Result("unsat")


class CoreGuidedSolver(MaxSatSolver):
    """RC2. Its cores stay valid as clauses are added, so each call goes on from the bound of the one before."""

    version = _VERSION

    def __init__(self, name: str, at_most_one: str) -> None:
        self.name = f"RC2 over {name}"
        self._rc2 = _LimitedRC2(WCNF(), solver=name)
        self._soft: Sequence[int] = ()
        self.builder = CnfBuilder(self._rc2.add_clause, at_most_one)

    def prefer(self, soft: Sequence[int]) -> None:
        self._soft = soft
        for literal in soft:
            self._rc2.add_clause([literal], weight=1)

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        if assumptions:
            raise ValueError("RC2 takes no assumptions")
        rc2, before = self._rc2, _conflicts(self._rc2.oracle)
        price = _price(self.builder)
        rc2.stop_at = None if effort is None else before + max(1, effort // price)
        try:
            model = rc2.compute()
        except _GaveUp:
            return Result(
                "unknown", frozenset(), effort or 0, len(self._soft) - rc2.cost, _conflicts(rc2.oracle) - before
            )
        conflicts = _conflicts(rc2.oracle) - before
        if model is None:
            return Result("unsat", work=conflicts * price, conflicts=conflicts)
        return Result("sat", _true(model), conflicts * price, len(self._soft) - rc2.cost, conflicts)


class _GaveUp(Exception):
    pass


class _LimitedRC2(RC2):  # type: ignore[misc]
    """Gives up between two cores, where its state is whole."""

    stop_at: int | None = None

    def _call_oracle(self, assumptions: Sequence[int] = (), expect_interrupt: bool = False) -> bool:
        effort = None if self.stop_at is None else max(1, self.stop_at - _conflicts(self.oracle))
        if (satisfiable := _solve(self.oracle, assumptions, effort)) is None:
            raise _GaveUp
        return satisfiable


def _solve(solver: Any, assumptions: Sequence[int], effort: int | None) -> bool | None:
    if effort is None:
        return bool(solver.solve(assumptions))
    solver.conf_budget(effort)
    satisfiable: bool | None = solver.solve_limited(assumptions)
    return satisfiable


def _price(builder: Builder) -> int:
    return 1 + builder.clauses // _CLAUSES_PER_PRICE


def _conflicts(solver: Any) -> int:
    return int(solver.accum_stats()["conflicts"])


def _true(literals: Iterable[int]) -> frozenset[int]:
    return frozenset(literal for literal in literals if literal > 0)
