"""Runs the searches for a question, keeps the best that they report, and concludes."""

import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from calsynth import __version__
from calsynth.jobs.processes import Ended
from calsynth.model.answers import Answer, Evidence, Provenance
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError, PlugInError
from calsynth.model.progress import Progress, Round, silent
from calsynth.model.questions import Question
from calsynth.model.rules import rules_argument
from calsynth.model.shapes import canonical, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.any_set import any_set
from calsynth.synth.census.quoting import quoted_none
from calsynth.synth.certify import Score, certify
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options, options_record
from calsynth.synth.portfolio import findings, is_plain

# Up to here, a search is as quick as quoting the record.
_MOST_PIECES_SEARCHED = 2


def synthesize(
    question: Question,
    options: Options | None = None,
    *,
    progress: Progress = silent,
    trace: Callable[[Round], object] | None = None,
) -> Answer:
    """Searches until the question is settled. A time limit or Ctrl-C gives the best set so far.

    `trace` is called with every round. If a search process dies, the others go on, and `error` says what happened.
    An exception in a plug-in is raised, as a `CalsynthError` with its traceback.
    """
    options = options or Options()
    budget = Budget(options.time_limit)
    standing, emit = _Standing(question, _known_none(question, options)), _canonical_rounds(question, trace)
    reports = findings(question, options, budget, every_round=trace is not None)
    with stoppable() as stop, contextlib.closing(reports):
        for report in () if standing.settled else reports:
            if isinstance(report, Finding):
                for round in standing.take(report, budget):
                    emit(round)
            elif isinstance(report, Ended) and report.error:
                standing.note_failure(report.error)
            progress(standing.figures())
            if standing.settled:
                break
    answer = standing.answer(Budget(0) if stop.interrupted else budget)
    provenance = Provenance(__version__, options.seed, options_record(options), *standing.solver or ())
    interrupted = stop.interrupted or answer.interrupted
    return replace(answer, seconds=budget.elapsed, interrupted=interrupted, provenance=provenance)


def _known_none(question: Question, options: Options) -> Evidence | None:
    """From an argument or, where a search would be long and nobody asked for a certain one, from the record."""
    may_quote = options.fallback and is_plain(options) and question.pieces > _MOST_PIECES_SEARCHED
    return rules_argument(question) or (quoted_none(question) if may_quote else None)


def _canonical_rounds(question: Question, trace: Callable[[Round], object] | None) -> Callable[[Round], object]:
    """A trace has each set as an answer would have it."""
    shape = lru_cache(1 << 14)(partial(canonical, grid=question.puzzle.grid, flip=question.puzzle.flip))

    def emit(round: Round) -> None:
        if trace:
            trace(
                round._replace(pieces=tuple(sorted(map(shape, round.pieces), key=lambda piece: (-piece.size, piece))))
            )

    return emit


class _Standing:
    """The best candidate, the best bound and any refutation so far."""

    def __init__(self, question: Question, known_none: Evidence | None) -> None:
        self._question = question
        self._best: tuple[Score, Finding] | None = None
        self._refutation = known_none and Finding("", evidence=known_none)
        self._upper_bound = Score(len(question.required), len(question.forbidden)).value(question)
        self._bound_evidence: Evidence | None = None
        self._stats: dict[str, Any] = {}
        self._notes: dict[str, str] = {}
        self._error: str | None = None
        self._sets: Counter[str] = Counter()
        self.solver: tuple[str, str] | None = None

    @property
    def settled(self) -> bool:
        if self._refutation or not self._best:
            return bool(self._refutation)
        return self._best[0].rank(self._question) >= (0, self._upper_bound or 0)

    def take(self, finding: Finding, budget: Budget) -> tuple[Round, ...]:
        """Gives the finding's rounds. For a method that reports none, each of its sets makes one."""
        question, name, rounds = self._question, finding.found_by, finding.rounds
        self._stats.update(finding.stats)
        self.solver = finding.solver or self.solver
        if finding.note or finding.evidence:
            self._notes[name] = finding.note
        if finding.pieces and (score := finding.score):
            self._sets[name] += 1
            rounds = rounds or (
                Round(name, self._sets[name], budget.elapsed, finding.pieces, (), score.faults(question)),
            )
            if not self._best or score.rank(question) > self._best[0].rank(question):
                self._best = score, finding
        refutes = finding.evidence and finding.upper_bound is None
        if refutes and question.objective == "solved":
            # No set solves a target, so every set is optimal. A formula need not describe any of those.
            self.take(Finding("construction", any_set(question, budget), score=Score(0, 0)), budget)
            finding = replace(finding, upper_bound=0 if self._best else None)
        if finding.upper_bound is None:
            self._refutation = finding if finding.evidence else None
        elif self._upper_bound is not None and finding.upper_bound < self._upper_bound:
            self._upper_bound, self._bound_evidence = finding.upper_bound, finding.evidence
        return rounds

    def note_failure(self, error: CalsynthError) -> None:
        if isinstance(error, InputError | OutOfTime | PlugInError):
            raise error
        self._error = str(error)

    def figures(self) -> dict[str, object]:
        figures: dict[str, object] = {name: value for name, value in self._stats.items() if isinstance(value, int)}
        if self._best:
            figures["best"] = f"{self._best[0].solved}/{len(self._question.required)}"
            if self._question.forbidden:
                figures["refused"] = f"{self._best[0].refused}/{len(self._question.forbidden)}"
        if self._upper_bound is not None:
            figures["upper bound"] = self._upper_bound
        return figures

    def answer(self, budget: Budget) -> Answer:
        question, refutation = self._question, self._refutation
        answer = Answer(question, "unknown")
        if self._best and not (refutation and self._best[0].faults(question)):
            best = self._best[1]
            pieces = canonical_set(best.pieces, question.puzzle.grid, question.puzzle.flip)
            answer = certify(question, pieces, best.found_by, best.relabelled, budget)
        if answer.status == "found" and (refutation or (answer.value or 0) > (self._upper_bound or 0)):
            claim = refutation.evidence if refutation else self._bound_evidence
            raise CalsynthError(f"contradiction: {answer.found_by} gave a verified set, against {claim}")
        unchecked = "unchecked" in answer.stats
        if refutation and not unchecked:
            return Answer(
                question,
                "none",
                evidence=refutation.evidence,
                stats=self._stats,
                error=self._error,
                refuted=refutation.refuted,
            )
        is_open = answer.status != "found" or answer.value != self._upper_bound
        notes = [answer.note, *(self._notes.values() if is_open and not unchecked else ())]
        return replace(
            answer,
            upper_bound=self._upper_bound,
            evidence=self._bound_evidence,
            stats=self._stats | dict(answer.stats),
            note=" ".join(filter(None, notes)),
            error=self._error,
        )
