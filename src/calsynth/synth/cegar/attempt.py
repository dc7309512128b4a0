"""One solver on one formula: solve, test the set in the kernel, rule out what went wrong, and again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from calsynth.backends.registry import open_solver
from calsynth.backends.solver import MaxSatSolver, Result
from calsynth.encodings.builder import Model
from calsynth.encodings.choice_records import choices_record
from calsynth.encodings.choices import Choices
from calsynth.encodings.formula import Formula
from calsynth.encodings.palette import certain_targets
from calsynth.model.answers import Evidence
from calsynth.model.errors import CalsynthError
from calsynth.synth.cegar.campaign import NAME, Campaign
from calsynth.synth.cegar.neighbourhoods import Neighbourhoods
from calsynth.synth.cegar.refinement import Candidate, examine
from calsynth.synth.methods import Finding

# Work is counted in conflicts, so that a run does not depend on the clock.
_CALL = 10_000
_EXAMINATION = 40
_SCREENING = 5
_QUIET_WORK = 1_000
_NEARBY_SHARE = 7


class Attempt:
    """With `by_dates`, a missed target joins the formula. Otherwise only the set that missed it is ruled out."""

    def __init__(self, campaign: Campaign, choices: Choices, by_dates: bool) -> None:
        question, options = campaign.question, campaign.options
        self._campaign, self._question, self._by_dates = campaign, question, by_dates
        self.settled = False
        """Whether the formula has nothing more to give."""
        self._cuts = 0
        self._work_nearby = 0
        """What neighbourhoods may spend before the next call that is free of them."""
        self._bound: int | None = None
        how = options.backend, options.solver, choices, options.seed, options.jobs or 1
        wanted = question.maximize and (by_dates or bool(question.movable_labels))
        self._solver = open_solver(*how, maximize=wanted)
        maximizer = self._solver if wanted and isinstance(self._solver, MaxSatSolver) else None
        with campaign.timed("encoding_seconds"):
            self.formula = formula = Formula(self._solver.builder, question, choices, lazy=True)
            if maximizer:
                maximizer.prefer(list(formula.soft.values()))
            guided = options.guidance and not (maximizer or question.fit)
            self._ceilings = formula.ceilings(options.seed) if guided else []
            near = guided and not by_dates and certain_targets(question)
            self._nearby = Neighbourhoods(self._ceilings) if near else None
            for position in formula.all_positions() if options.eager else ():
                formula.require(position)
        # CP-SAT forgets everything at a pause, so it gets none where nothing else waits for a turn.
        others_wait = options.fallback or formula.restriction or question.maximize or not options.eager
        self._last_call = _CALL if others_wait or options.backend != "cpsat" else None

    def run(self, allowance: int) -> Iterator[Finding]:
        campaign = self._campaign
        stop, reported = campaign.work + allowance, None
        while not self.settled and campaign.work < stop:
            campaign.budget.check()
            campaign.stats["round"] += 1
            if self._by_dates or reported is None or campaign.work - reported >= _QUIET_WORK:
                reported = campaign.work
                yield campaign.progress(self.formula)
            if self._nearby and self._work_nearby > 0:
                yield from self._look_nearby(self._nearby)
                continue
            result = self._solve(self._ceilings[:1])
            self._work_nearby += _NEARBY_SHARE * (result.work + _SCREENING)
            if result.status == "sat":
                yield from self._learn(result.model)
            elif self._ceilings:
                del self._ceilings[0]
                continue
            if result.status == "unsat" and campaign.value is None:
                self.settled = True
                yield self._refutation()
            elif result.status == "unsat" or result.bound is not None:
                yield from self._tighten(result)

    def _solve(self, assumptions: Sequence[int]) -> Result:
        with self._campaign.timed("solving_seconds"):
            result = self._solver.solve(assumptions, _CALL if assumptions else self._last_call)
        self._campaign.work += result.work + _SCREENING
        return result

    def _look_nearby(self, nearby: Neighbourhoods) -> Iterator[Finding]:
        result = self._solve(nearby.assumptions())
        self._work_nearby -= result.work + _SCREENING
        nearby.advance(result.status == "sat")
        if result.status == "sat":
            yield from self._learn(result.model)

    def _dismisses(self, model: Model) -> bool:
        campaign, encoding, nearby = self._campaign, self.formula.encoding, self._nearby
        most = 0 if nearby is None else nearby.tolerance
        misses = campaign.screen.misses(encoding.pieces(model), most, campaign.budget)
        campaign.work += (most or 0) if misses is None else misses  # A failure costs about as much as a conflict.
        if nearby is not None and misses is not None:
            nearby.add(encoding.holders(model), misses)
        return campaign.dismisses(misses)

    def _learn(self, model: Model) -> Iterator[Finding]:
        campaign, formula = self._campaign, self.formula
        with campaign.timed("encoding_seconds"):
            if formula.encoding.repair(model):
                return
        if not self._by_dates and self._dismisses(model):
            self._exclude(model)
            return
        campaign.work += _EXAMINATION
        candidate = examine(formula, model, campaign.budget)
        if campaign.is_news(candidate):
            yield Finding(NAME, candidate.pieces, candidate.relabelled, stats=campaign.figures(formula))
        with campaign.timed("encoding_seconds"):
            self._refine(model, candidate)

    def _refine(self, model: Model, candidate: Candidate) -> None:
        question, formula = self._question, self.formula
        if broken := set(candidate.missed).intersection(formula.positions):
            name = formula.encoding.choices.encoding
            raise CalsynthError(f"the encoding {name} gave a set that does not solve {min(broken)}, though it must")
        for position in self._campaign.picker.pick(candidate.missed) if self._by_dates else ():
            formula.require(position)
        for position, placements in candidate.unwanted.items():
            formula.refuse(model, position, placements)
            self._cuts += 1
        answers = not question.maximize and not candidate.score.faults(question)
        # With moving labels, one test does not tell all that a set can do.
        if answers or (not question.movable_labels and (question.maximize or not self._by_dates)):
            self._exclude(model)
        elif not self._by_dates:
            formula.concede(model, candidate.missed)
            self._cuts += 1

    def _exclude(self, model: Model) -> None:
        self.formula.exclude(model)
        self._cuts += 1

    def _tighten(self, result: Result) -> Iterator[Finding]:
        """The solver's bound leaves out the sets already seen, so the best of those counts too."""
        campaign = self._campaign
        bound = max(result.bound or 0, campaign.value or 0)
        self.settled = bound == campaign.value
        if self._bound is not None and bound >= self._bound:
            return
        self._bound, claim = bound, f"no set scores more than {bound}"
        if restriction := self.formula.restriction:
            campaign.stats |= {"palette_bound": bound, "note": f"With {restriction}, {claim}. Other sets may."}
            yield campaign.progress(self.formula)
        else:
            campaign.stats["note"] = ""
            evidence = self._evidence(f"{self._question.describe()}: {claim}", "bounded")
            yield Finding(NAME, upper_bound=bound, evidence=evidence, stats=campaign.figures(self.formula))

    def _refutation(self) -> Finding:
        campaign, question, formula = self._campaign, self._question, self.formula
        if formula.restriction:
            campaign.stats["note"] = f"There is no such set with {formula.restriction}. That leaves other sets open."
            return campaign.progress(formula)
        campaign.stats["note"] = ""
        stats = campaign.figures(formula)
        if not self._cuts:
            # What it takes to build an unsatisfiable formula afresh, with nothing left for later.
            choices = campaign.options.choices()
            whole = replace(choices, connectivity=None) if choices.connectivity == "cuts" else choices
            stats |= {"positions": formula.positions, "choices": choices_record(whole)}
        scope = question.describe() + (", even on one target" if question.objective == "solved" else "")
        return Finding(NAME, evidence=self._evidence(scope, "refuted"), stats=stats)

    def _evidence(self, scope: str, verb: str) -> Evidence:
        formula = f"the {self.formula.encoding.choices.encoding} encoding of every allowed shape"
        parts = f"{self.formula.targets_held} of the targets" + (f" and {self._cuts} cuts" if self._cuts else "")
        return Evidence("solver's word", scope, f"{self._solver.name} {verb} {formula}, with {parts}")
