"""The steps of a search's loops, counted and timed, as findings."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

from calsynth.backends.solver import Result, Solver
from calsynth.encodings.formula import Formula
from calsynth.model.budget import Budget
from calsynth.model.progress import Round
from calsynth.synth.cegar.candidates import Judge
from calsynth.synth.cegar.loop import Step
from calsynth.synth.methods import Finding

NAME = "cegar"

# Work is counted in conflicts, so that a run does not depend on the clock. A round costs about this many besides.
_ROUND, _FULL_ROUND, _TILING = 5, 45, 30
_BETWEEN_REPORTS, _TURN = 1_000, 30_000
# Writing a date over a wide palette takes seconds, so it counts towards the turn.
_CLAUSES_PER_WORK = 16


class Reporter:
    def __init__(self, judge: Judge, budget: Budget) -> None:
        self._judge, self._budget = judge, budget
        self.work = self._reported = self._turn_began = self._clauses = 0
        self.stats: dict[str, Any] = {"round": 0, "conflicts": 0, "solving_seconds": 0.0}
        self.solver: tuple[str, str] | None = None
        self.bound: int | None = None
        self._rounds: list[Round] = []
        self._seconds = 0.0

    def resume(self) -> None:
        self._budget.check()
        self._seconds -= time.perf_counter()

    def pause(self) -> None:
        self._seconds += time.perf_counter()

    def step(self, step: Step, formula: Formula, quick: bool) -> Iterator[Finding]:
        """Quick rounds are reported in batches."""
        self.work += step.result.work + (_ROUND if quick else _FULL_ROUND)
        self._turn_began -= max(0, formula.builder.clauses - self._clauses) // _CLAUSES_PER_WORK
        self._clauses = formula.builder.clauses
        if candidate := step.candidate:
            stats, builder = self.stats, formula.builder
            stats["round"] += 1
            self.work += _TILING * len(candidate.unwanted)
            faults = candidate.score and candidate.score.faults(candidate.question)
            sizes = builder.variables, builder.clauses, len(formula.positions), stats["conflicts"], self.bound
            added = tuple(step.added)
            self._rounds.append(
                Round(NAME, stats["round"], self._budget.elapsed, candidate.pieces, added, faults, *sizes)
            )
        if candidate and candidate.news:
            yield self.finding(formula, pieces=candidate.pieces, relabelled=candidate.relabelled, score=candidate.score)
        elif not quick or self.work - self._reported >= _BETWEEN_REPORTS:
            yield self.finding(formula)

    def finding(self, formula: Formula, **fields: Any) -> Finding:
        if stalled := self.work - self._turn_began >= _TURN:
            self._turn_began = self.work
        rounds, self._rounds, self._reported = tuple(self._rounds), [], self.work
        stats = self.stats | {
            "dates": len(formula.positions),
            "variables": formula.builder.variables,
            "clauses": formula.builder.clauses,
            "solving_seconds": round(self.stats["solving_seconds"], 6),
            "judging_seconds": round(self._judge.seconds, 6),
            "encoding_seconds": round(self._seconds - self.stats["solving_seconds"] - self._judge.seconds, 6),
        }
        return Finding(NAME, stats=stats, stalled=stalled, rounds=rounds, solver=self.solver, **fields)


class Meter(Solver):
    """A solver whose time and conflicts go into a reporter's figures."""

    def __init__(self, solver: Solver, reporter: Reporter) -> None:
        self.name, self.builder, self._solver, self._stats = solver.name, solver.builder, solver, reporter.stats
        reporter.solver = solver.name, solver.version

    def solve(self, assumptions: Sequence[int] = (), effort: int | None = None) -> Result:
        began = time.perf_counter()
        result = self._solver.solve(assumptions, effort)
        self._stats["solving_seconds"] += time.perf_counter() - began
        self._stats["conflicts"] += result.conflicts
        return result
