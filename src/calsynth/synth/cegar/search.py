"""The method `cegar`: loops over a palette that widens, and what their ends mean.

Adding a missed date rules out a great many sets, and makes every later round slower. A cut rules out few, and costs
next to nothing. The first is what refutes a question and the second is often what answers one, so by default each
palette gets a loop of each kind.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from calsynth.backends.registry import open_solver
from calsynth.backends.solver import MaxSatSolver
from calsynth.encodings.choice_records import choices_record
from calsynth.encodings.choices import Choices
from calsynth.encodings.formula import Formula
from calsynth.encodings.palette import certain_targets
from calsynth.model.answers import Evidence, RefutedFormula
from calsynth.model.budget import Budget
from calsynth.model.limits import MAX_WIDENED_SHAPES
from calsynth.model.plugins import own_settings
from calsynth.model.questions import Question
from calsynth.model.rules import shape_flags
from calsynth.synth.cegar.candidates import Judge
from calsynth.synth.cegar.guides import Guide, NearMisses
from calsynth.synth.cegar.loop import cegar
from calsynth.synth.cegar.refinements import AddDate
from calsynth.synth.cegar.refiners import REFINERS, Improving, Refiner, Rules, Scored, Tilings
from calsynth.synth.cegar.reporting import Meter, Reporter
from calsynth.synth.cegar.widening import stages
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options

# What a loop may spend on a palette, in conflicts or the like. It doubles with each palette.
_WORK = {"dates": 8_000, "cuts": 30_000}
_WORK_ALONE = 100_000
# Without dates a wide palette costs little, so cuts skip the narrow ones, and dates only try them for luck.
_NARROW_STEPS, _WORK_ON_NARROW = 2, 1_000


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    judge = Judge(question, budget)
    reporter, shares = Reporter(judge, budget), _shares(question, options)
    for step, choices in enumerate(stages(question, options.choices())):
        loops = deque(_Loop(question, options, choices, name, judge, reporter) for name in shares)
        restricted = loops[0].formula.restriction
        if restricted:  # Then a refutation is worth little.
            loops.reverse()
        for loop in loops:
            work = shares[loop.refiner] << step
            if restricted and step < _NARROW_STEPS and "cuts" in shares:
                work = _WORK_ON_NARROW * (loop.refiner != "cuts")
            yield from loop.run(work)
            if loop.settled:
                break
        if not restricted:
            break
    while not loop.settled:
        loops.rotate(-1)
        yield from (loop := loops[-1]).run(_WORK_ALONE)
    if restricted and not options.palette:
        limit = f"A wider palette would pass the limit of {MAX_WIDENED_SHAPES:,} shapes; --encoding motions has none."
        yield reporter.finding(loop.formula, note=f"{loop.note} {limit}".lstrip())


def _shares(question: Question, options: Options) -> dict[str, int]:
    """Each refiner that gets a loop, with its work."""
    if options.refine == "both" and not (options.eager or question.fit or question.movable_labels):
        return _WORK
    name = "dates" if options.refine == "both" else options.refine
    return {name: _WORK_ALONE if REFINERS[name].adds_dates else _WORK["cuts"]}


class _Loop:
    """The loop on one formula, which can be paused."""

    def __init__(
        self, question: Question, options: Options, choices: Choices, name: str, judge: Judge, reporter: Reporter
    ) -> None:
        self._question, self._options, self._judge, self._reporter = question, options, judge, reporter
        self.refiner, self.settled = name, False
        """Whether the formula has nothing more to give."""
        self.note = ""
        self._cuts = 0
        self._bound = len(question.forbidden or question.required) + 1
        reporter.resume()

        refiner = REFINERS[name](question, options, **own_settings(REFINERS[name], options.settings))
        exact = refiner.adds_dates or bool(question.movable_labels)
        self._quick, wanted = not exact, question.maximize and exact
        solver = open_solver(options.backend, options.solver, choices, options.seed, options.jobs or 1, wanted)
        self.formula = formula = Formula(solver.builder, question, choices, lazy=True)
        maxsat = wanted and isinstance(solver, MaxSatSolver)
        if wanted and isinstance(solver, MaxSatSolver):
            solver.prefer(list(formula.soft.values()))

        refiners: list[Refiner] = [refiner, Tilings(question, options)]
        if question.max_tiny is not None or any(shape_flags(question).values()):
            refiners.append(Rules(question, options))
        if wanted and not question.movable_labels:
            refiners.append(Scored(question, options))
        if question.maximize and (question.movable_labels or (not maxsat and (exact or question.forbidden))):
            refiners.append(Improving(question, options, judge))

        ceilings = formula.ceilings(options.seed) if options.guidance and not (maxsat or question.fit) else []
        # A solver that forgets everything at a pause gets none, unless something else waits for a turn.
        others_wait = options.fallback or formula.restriction or question.maximize or not options.eager
        guide = Guide(ceilings, exact, solver.incremental or bool(others_wait))
        if options.guidance and not (exact or question.fit) and certain_targets(question):
            guide = NearMisses(ceilings, formula.encoding)

        for position in formula.all_positions() if options.eager else ():
            formula.require(position)
        self._solver = Meter(solver, reporter)
        self._steps = cegar(formula, self._solver, guide, judge, refiners)
        reporter.pause()

    def run(self, work: int) -> Iterator[Finding]:
        reporter, formula = self._reporter, self.formula
        stop = reporter.work + work
        yield reporter.finding(formula)
        while not self.settled and reporter.work < stop:
            reporter.resume()
            step = next(self._steps, None)
            reporter.pause()
            if step:
                self._cuts += sum(not isinstance(refinement, AddDate) for refinement in step.added)
                yield from reporter.step(step, formula, self._quick)
            if step is None and self._judge.value is None:
                self.settled = True
                yield self._refutation()
            elif step is None or step.result.bound is not None:
                yield from self._tighten(step.result.bound if step else None)

    def _tighten(self, solver_bound: int | None) -> Iterator[Finding]:
        """The solver's bound leaves out the sets already seen, so the best of those counts too."""
        bound = max(solver_bound or 0, self._judge.value or 0)
        self.settled = bound == self._judge.value
        if bound >= self._bound:
            return
        self._bound, claim = bound, f"no set scores more than {bound}"
        if restriction := self.formula.restriction:
            self._reporter.stats["palette_bound"] = bound
            self.note = f"With {restriction}, {claim}. Other sets may." * (bound < len(self.formula.soft))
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
            choices = self._options.choices()
            whole = replace(choices, connectivity=None) if choices.connectivity == "cuts" else choices
            refuted = RefutedFormula(choices_record(whole), tuple(formula.positions))
        scope = question.describe() + (", even on one target" if question.objective == "solved" else "")
        return self._reporter.finding(formula, evidence=self._evidence(scope, "refuted"), refuted=refuted)

    def _evidence(self, scope: str, verb: str) -> Evidence:
        formula = f"the {self.formula.encoding.choices.encoding} encoding of every allowed shape"
        parts = f"{self.formula.targets_held} of the targets" + (f" and {self._cuts} cuts" if self._cuts else "")
        return Evidence("solver's word", scope, f"{self._solver.name} {verb} {formula}, with {parts}")
