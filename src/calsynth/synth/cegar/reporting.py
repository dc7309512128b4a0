"""Counts and times the steps of a solver method, and reports them as findings."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from typing import Any

from calsynth.backends.solver import Result, Solver
from calsynth.encodings.cnf import ClauseShuffler, CnfBuilder
from calsynth.encodings.formula import Formula
from calsynth.model.budget import Budget
from calsynth.model.progress import Round
from calsynth.synth.cegar.candidates import Candidate, Judge
from calsynth.synth.cegar.loop import Step
from calsynth.synth.methods import Finding

# Work is counted in conflicts, so that a run does not depend on the clock. Other steps are priced by their usual time.
_WORK_OF_QUICK_ROUND = 5  # The kernel stops at the first few misses.
_WORK_OF_FULL_ROUND = 45  # It tries every target.
_WORK_OF_TILING = 30  # A tiling of a forbidden target is written as clauses.
_CLAUSES_PER_WORK = 16  # Writing a date over a wide palette takes seconds.
_WORK_OF_TURN = 8_000
# Sending a report to the parent process takes longer than a quick round, so those are sent in batches.
_WORK_BETWEEN_REPORTS = 1_000


class Reporter:
    """One serves all the loops of a method."""

    def __init__(self, method: str, judge: Judge, budget: Budget) -> None:
        self._method, self._judge, self._budget = method, judge, budget
        self.work = self._rounds = 0
        self.conflicts: int | None = None
        """None until a solver has told of its own, which an outside program never does."""
        self.solving_seconds = self._seconds = 0.0
        self.solver: tuple[str, str] | None = None
        self.bound: int | None = None
        self.stats: dict[str, Any] = {}
        """Further figures, from the loop."""
        self._unreported: list[Round] = []
        self._work_reported = self._work_in_turn = self._clauses = 0

    @contextlib.contextmanager
    def timing(self) -> Iterator[None]:
        """Only time inside this block counts, since other methods run between a method's findings."""
        self._budget.check()
        began = time.perf_counter()
        yield
        self._seconds += time.perf_counter() - began

    def step(self, step: Step, formula: Formula, quick: bool) -> Iterator[Finding]:
        candidate = step.candidate
        work = step.result.work + (_WORK_OF_QUICK_ROUND if quick else _WORK_OF_FULL_ROUND)
        if candidate:
            work += _WORK_OF_TILING * len(candidate.unwanted)
            self._record_round(candidate, step, formula)
        self.work += work
        self._work_in_turn += work + max(0, formula.builder.clauses - self._clauses) // _CLAUSES_PER_WORK
        self._clauses = formula.builder.clauses
        if candidate and candidate.news:
            yield self.finding(formula, pieces=candidate.pieces, relabelled=candidate.relabelled, score=candidate.score)
        elif not quick or self.work - self._work_reported >= _WORK_BETWEEN_REPORTS:
            yield self.finding(formula)

    def _record_round(self, candidate: Candidate, step: Step, formula: Formula) -> None:
        self._rounds += 1
        self._unreported.append(
            Round(
                self._method,
                self._rounds,
                self._budget.elapsed,
                candidate.pieces,
                added=tuple(step.added),
                faults=candidate.score.faults(candidate.question) if candidate.score else None,
                variables=formula.builder.variables,
                clauses=formula.builder.clauses,
                dates=len(formula.positions),
                conflicts=self.conflicts,
                bound=self.bound,
            )
        )

    def finding(self, formula: Formula, **fields: Any) -> Finding:
        ends_turn = self._work_in_turn >= _WORK_OF_TURN
        if ends_turn:
            self._work_in_turn = 0
        rounds, self._unreported = tuple(self._unreported), []
        self._work_reported = self.work
        stats = {
            "round": self._rounds,
            "conflicts": self.conflicts,
            "dates": len(formula.positions),
            "variables": formula.builder.variables,
            "clauses": formula.builder.clauses,
            "solving_seconds": round(self.solving_seconds, 6),
            "judging_seconds": round(self._judge.seconds, 6),
            "encoding_seconds": round(self._seconds - self.solving_seconds - self._judge.seconds, 6),
        }
        return Finding(
            self._method,
            stats=stats | self.stats,
            ends_turn=ends_turn,
            rounds=rounds,
            solver=self.solver,
            dates=len(formula.positions),
            encoding=formula.encoding.choices.encoding,
            **fields,
        )


class SeededSolver(Solver):
    """A solver whose search depends on the seed, and whose time and conflicts go into a reporter's figures.

    Few SAT solvers take a seed, and those that do hardly use it. So any seed but 0 shuffles the clauses instead.
    """

    def __init__(self, solver: Solver, seed: int, reporter: Reporter) -> None:
        self.name, self.builder, self._solver, self._reporter = solver.name, solver.builder, solver, reporter
        reporter.solver = solver.name, solver.version
        self._shuffler = None
        if seed and isinstance(self.builder, CnfBuilder):
            self.builder.sink = self._shuffler = ClauseShuffler(self.builder.sink, seed)

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        if self._shuffler:
            self._shuffler.flush()
        began = time.perf_counter()
        result = self._solver.solve(assumptions, effort)
        self._reporter.solving_seconds += time.perf_counter() - began
        if result.conflicts is not None:
            self._reporter.conflicts = (self._reporter.conflicts or 0) + result.conflicts
        return result
