"""The methods `cegar` and `cuts`. Both run the loop of loop.py, and differ in what the formula learns from a failure.

`cegar` adds a date that the candidate missed. That rules out a great many sets and slows every later round, so it
suits refutations. `cuts` adds a clause against the pieces that the kernel blames. That rules out few sets and costs
next to nothing, so it suits the search for a rare set. Its formula never holds a date.

An encoding that lists shapes starts with a small palette of them. Each palette gets a loop and a limited amount of
work, and the widest one gets all the time that is left.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from calsynth.backends.registry import open_solver
from calsynth.backends.solver import MaxSatSolver, Solver
from calsynth.encodings.choice_records import choices_record
from calsynth.encodings.choices import Choices
from calsynth.encodings.choosing import suited
from calsynth.encodings.formula import Formula
from calsynth.encodings.palette import certain_targets
from calsynth.encodings.whole import rule_caveat
from calsynth.model.answers import Evidence, RefutedFormula
from calsynth.model.budget import Budget
from calsynth.model.limits import MAX_WIDENED_SHAPES
from calsynth.model.plugins import own_settings
from calsynth.model.questions import Question
from calsynth.synth.cegar.candidates import Judge
from calsynth.synth.cegar.guides import Guide, NearMisses
from calsynth.synth.cegar.loop import propose_and_refine
from calsynth.synth.cegar.refinements import AddDate
from calsynth.synth.cegar.refiners import REFINERS, Improving, Refiner, Rules, Scored, Tilings
from calsynth.synth.cegar.reporting import Reporter, SeededSolver
from calsynth.synth.cegar.widening import stages
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.synth.plugs import refiner_name

# The work, in conflicts, that each method may spend on the first palette. It doubles with each wider one.
_WORK_ON_FIRST_PALETTE = {"cegar": 100_000, "cuts": 30_000}
# Without dates in the formula a wide palette costs little, so `cuts` skips the narrowest ones.
_PALETTES_SKIPPED_BY_CUTS = 2


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    """`options.method` is `cegar` or `cuts`."""
    judge = Judge(question, budget)
    reporter = Reporter(options.method, judge, budget)
    for step, choices in enumerate(stages(question, suited(question, options.choices()))):
        loop = _Loop(question, options, choices, judge, reporter)
        if not loop.formula.restriction:
            break
        if options.method == "cegar" or step >= _PALETTES_SKIPPED_BY_CUTS:
            yield from loop.run(_WORK_ON_FIRST_PALETTE[options.method] * 2**step)
    yield from loop.run(math.inf)
    if loop.formula.restriction and not options.palette:
        limit = f"A wider palette would pass the limit of {MAX_WIDENED_SHAPES:,} shapes; --encoding motions has none."
        yield reporter.finding(loop.formula, note=f"{loop.note} {limit}".lstrip())


class _Loop:
    """The loop on one formula, and what its end means for the question."""

    def __init__(
        self, question: Question, options: Options, choices: Choices, judge: Judge, reporter: Reporter
    ) -> None:
        self._question, self._options, self._judge, self._reporter = question, options, judge, reporter
        self._finished, self._cuts = False, 0
        self._bound = len(question.forbidden or question.required) + 1
        self.note = ""
        """What a palette that lacks some shapes has ruled out."""

        with reporter.timing():
            kind = REFINERS[refiner_name(options.method, options)]
            refiner = kind(question, options, **own_settings(kind, options.settings))
            # Where labels move, any missed position may be the one that matters.
            self._counts_all_misses = refiner.adds_dates or bool(question.movable_labels)
            has_soft_targets = question.maximize and self._counts_all_misses
            threads = options.jobs or 1
            solver = open_solver(options.backend, options.solver, choices, options.seed, threads, has_soft_targets)
            self._solver = SeededSolver(solver, options.seed, reporter)
            self.formula = Formula(solver.builder, question, choices, lazy=True)
            self._by_maxsat = False
            if has_soft_targets and isinstance(solver, MaxSatSolver):
                solver.prefer(list(self.formula.soft.values()))
                self._by_maxsat = True
            guide = self._guide(solver)
            for position in self.formula.all_positions() if options.eager else ():
                self.formula.require(position)
            refiners = [refiner, *self._standing_refiners()]
            self._steps = propose_and_refine(self.formula, self._solver, guide, judge, refiners)

    def _standing_refiners(self) -> Iterator[Refiner]:
        """Those that the question itself calls for, whichever the user chose for missed dates."""
        question, options = self._question, self._options
        yield Tilings(question, options)
        if question.all_rules:
            yield Rules(question, options)
        if not question.maximize:
            return
        if question.movable_labels:  # A set that was scored may still do better on another board.
            yield Improving(question, options, self._judge)
            return
        if self._counts_all_misses:
            yield Scored(question, options)
        # Without MaxSAT, a constraint must ask for a better value. Only a formula that counts targets can state it.
        if not self._by_maxsat and (self._counts_all_misses or question.forbidden):
            yield Improving(question, options, self._judge)

    def _guide(self, solver: Solver) -> Guide:
        """One list of sizes after another if the formula states them, or else ever higher penalties."""
        question, options, formula = self._question, self._options, self.formula
        guided = options.guidance and not (self._by_maxsat or question.fit)
        if guided and not formula.restriction and (cubes := formula.encoding.cubes()):
            return Guide(cubes, self._counts_all_misses)
        limits = formula.penalty_limits(options.seed) if guided else []
        if guided and not self._counts_all_misses and certain_targets(question):
            return NearMisses(limits, formula.encoding)
        # A solver that starts afresh loses all at a pause. So it gets none if one call is the whole search.
        is_one_call = options.eager and not (options.fallback or formula.restriction or question.maximize)
        return Guide(limits, self._counts_all_misses, may_pause=solver.incremental or not is_one_call)

    def run(self, work: float) -> Iterator[Finding]:
        """Goes on until the formula has nothing more to give, or so much more work is done."""
        reporter, formula = self._reporter, self.formula
        stop = reporter.work + work
        yield reporter.finding(formula)
        while not self._finished and reporter.work < stop:
            with reporter.timing():
                step = next(self._steps, None)
            if step:
                self._cuts += sum(not isinstance(refinement, AddDate) for refinement in step.added)
                yield from reporter.step(step, formula, quick=not self._counts_all_misses)
                if step.result.bound is not None:
                    yield from self._tighten(step.result.bound)
            elif self._judge.value is not None:  # No set is left that could beat the best.
                yield from self._tighten(solver_bound=0)
            else:
                self._finished = True
                yield self._refutation()

    def _tighten(self, solver_bound: int) -> Iterator[Finding]:
        """The solver's bound leaves out the sets already seen, so the best of those counts too."""
        bound = max(solver_bound, self._judge.value or 0)
        self._finished = bound == self._judge.value
        if bound >= self._bound:
            return
        self._bound, claim = bound, f"no set scores more than {bound}"
        if restriction := self.formula.restriction:
            self._reporter.stats["palette_bound"] = bound
            if bound < len(self.formula.soft):
                self.note = f"With {restriction}, {claim}. Other sets may."
            yield self._reporter.finding(self.formula, note=self.note)
        else:
            self._reporter.bound = bound
            evidence = self._evidence(f"{self._question.describe()}: {claim}", "bounded")
            yield self._reporter.finding(self.formula, upper_bound=bound, evidence=evidence)

    def _refutation(self) -> Finding:
        question, formula, refuted = self._question, self.formula, None
        if formula.restriction:
            self.note = f"There is no such set with {formula.restriction}. That leaves other sets open."
            return self._reporter.finding(formula, note=self.note)
        if not self._cuts:
            # What it takes to build the formula afresh, with nothing left for later.
            choices = suited(question, self._options.choices())
            whole = replace(choices, connectivity=None) if choices.connectivity == "cuts" else choices
            refuted = RefutedFormula(choices_record(whole), tuple(formula.positions))
        scope = question.describe() + (", even on one target" if question.objective == "solved" else "")
        return self._reporter.finding(formula, evidence=self._evidence(scope, "refuted"), refuted=refuted)

    def _evidence(self, scope: str, verb: str) -> Evidence:
        formula = f"the {self.formula.encoding.choices.encoding} encoding of every allowed shape"
        parts = f"{self.formula.targets_held} of the targets" + (f" and {self._cuts} cuts" if self._cuts else "")
        if simplification := self.formula.encoding.simplification:
            parts += f", after {simplification}"
        caveat = rule_caveat(self._question, self.formula.encoding.choices)
        return Evidence("solver's word", scope, f"{self._solver.name} {verb} {formula}, with {parts}{caveat}")
