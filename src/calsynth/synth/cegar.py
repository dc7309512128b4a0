"""Counterexample-guided search: solve a relaxation, test the set in the kernel, and rule out what went wrong.

A missed target joins the formula, and a tiling of a forbidden one becomes a cut. With an objective the same loop runs
on a MaxSAT solver, whose optimum for the relaxation bounds the question's.
"""

import contextlib
import time
from collections.abc import Generator, Iterator
from dataclasses import asdict
from typing import Any

from calsynth.encodings.builder import Model
from calsynth.encodings.choices import Choices
from calsynth.encodings.formula import Formula
from calsynth.encodings.solver import Result, open_maxsat_solver, open_solver
from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.synth.refinement import Candidate, Picker, examine
from calsynth.synth.widening import stages

NAME = "cegar"

# Work is counted in conflicts, so that a run does not depend on the clock.
_CALL = 10_000
_ROUND = 50
_TURN = 30_000
_FIRST_STAGE = 60_000


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    return _Search(question, options, budget).run()


class _Search:
    def __init__(self, question: Question, options: Options, budget: Budget) -> None:
        self._question, self._options, self._budget = question, options, budget
        self._picker = Picker(options)
        self._positions: list[Target] = []
        self._reported: set[tuple[Pieces, Puzzle | None]] = set()
        self._best: tuple[int, int] | None = None
        self._work = self._turn_began = 0
        self._stats: dict[str, Any] = {"round": 0, "encoding_seconds": 0.0, "solving_seconds": 0.0}

    def run(self) -> Iterator[Finding]:
        allowance = _FIRST_STAGE
        for choices in stages(self._question, self._options.choices()):
            self._begin(choices)
            complete = not self._formula.restriction
            settled = yield from self._rounds(None if complete else allowance)
            if complete:
                return
            allowance *= 2
        if not settled:
            yield from self._rounds(None)

    def _begin(self, choices: Choices) -> None:
        question, options = self._question, self._options
        how = options.backend, options.solver, choices, options.seed, options.jobs or 1
        maximizer = open_maxsat_solver(*how) if question.maximize else None
        self._solver = maximizer or open_solver(*how)
        with self._timed("encoding_seconds"):
            self._formula = Formula(self._solver.builder, question, choices, lazy=True)
            if maximizer:
                maximizer.prefer(list(self._formula.soft.values()))
            for position in self._formula.all_positions() if options.eager else self._positions:
                self._formula.require(position)
        self._positions = self._formula.positions
        self._cuts = 0
        self._bound: int | None = None

    def _rounds(self, allowance: int | None) -> Generator[Finding, None, bool]:
        """Returns whether the palette has nothing more to give."""
        began = self._work
        while allowance is None or self._work - began < allowance:
            self._budget.check()
            self._stats["round"] += 1
            yield self._progress()
            with self._timed("solving_seconds"):
                result = self._solver.solve(effort=_CALL)
            self._work += result.work + _ROUND
            if result.status == "sat":
                yield from self._learn(result.model)
            if self._question.maximize and self._value is not None:
                yield from self._tighten(result)
                if self._bound == self._value:
                    return True
            elif result.status == "unsat":
                yield self._refutation()
                return True
            elif result.bound is not None:
                yield from self._tighten(result)
        return False

    def _learn(self, model: Model) -> Iterator[Finding]:
        question, formula, puzzle = self._question, self._formula, self._question.puzzle
        with self._timed("encoding_seconds"):
            if formula.encoding.repair(model):
                return
        candidate = examine(formula, model, self._budget)
        rank = candidate.score.rank(question)
        key = canonical_set(candidate.pieces, puzzle.grid, puzzle.flip), candidate.relabelled
        answers = not question.maximize and not candidate.score.faults(question)
        if self._best is None or rank > self._best or (answers and key not in self._reported):
            self._best = rank
            self._reported.add(key)
            yield Finding(NAME, candidate.pieces, candidate.relabelled, stats=self._figures())
        with self._timed("encoding_seconds"):
            self._refine(model, candidate, answers)

    def _refine(self, model: Model, candidate: Candidate, answers: bool) -> None:
        question, formula = self._question, self._formula
        if broken := set(candidate.missed).intersection(formula.positions):
            name = formula.encoding.choices.encoding
            raise CalsynthError(f"the encoding {name} gave a set that does not solve {min(broken)}, though it must")
        self._picker.note(candidate.missed)
        for position in self._picker.pick(candidate.missed):
            formula.require(position)
        for position, placements in candidate.unwanted.items():
            formula.refuse(model, position, placements)
            self._cuts += 1
        # A set whose value is known need not come again. With moving labels its value is not known.
        if answers or (question.maximize and not question.movable_labels):
            formula.exclude(model)
            self._cuts += 1

    @property
    def _value(self) -> int | None:
        """Of the best set that does all that is hard."""
        return self._best[1] if self._best and not self._best[0] else None

    def _tighten(self, result: Result) -> Iterator[Finding]:
        """The solver's bound leaves out the sets already seen."""
        if result.bound is None and result.status != "unsat":
            return
        bound = max(result.bound or 0, self._value or 0)
        if self._bound is not None and bound >= self._bound:
            return
        self._bound = bound
        claim = f"no set scores more than {bound}"
        if restriction := self._formula.restriction:
            self._stats |= {"palette_bound": bound, "note": f"With {restriction}, {claim}. Other sets may."}
            yield self._progress()
        else:
            self._stats |= {"note": ""}
            evidence = Evidence("solver's word", f"{self._question.describe()}: {claim}", self._grounds("bounded"))
            yield Finding(NAME, upper_bound=bound, evidence=evidence, stats=self._figures())

    def _refutation(self) -> Finding:
        formula = self._formula
        if formula.restriction:
            self._stats["note"] = f"There is no such set with {formula.restriction}. That leaves other sets open."
            return self._progress()
        self._stats["note"] = ""
        stats = self._figures()
        if not self._cuts:
            stats |= {"positions": formula.positions, "choices": asdict(formula.encoding.choices)}
        scope = self._question.describe() + (", even on one target" if self._question.objective == "solved" else "")
        return Finding(NAME, evidence=Evidence("solver's word", scope, self._grounds("refuted")), stats=stats)

    def _grounds(self, verb: str) -> str:
        formula = f"the {self._formula.encoding.choices.encoding} encoding of every allowed shape"
        cuts = f" and {self._cuts} cuts" if self._cuts else ""
        return f"{self._solver.name} {verb} {formula}, with {len(self._positions)} of the targets{cuts}"

    def _progress(self) -> Finding:
        if stalled := self._work - self._turn_began >= _TURN:
            self._turn_began = self._work
        return Finding(NAME, stats=self._figures(), stalled=stalled)

    def _figures(self) -> dict[str, Any]:
        builder = self._formula.builder
        sizes = {"dates": len(self._positions), "variables": builder.variables, "clauses": builder.clauses}
        return self._stats | sizes

    @contextlib.contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self._stats[name] = round(self._stats[name] + time.perf_counter() - began, 6)
