"""Runs the searches for a question, keeps the best that they report, and concludes."""

import contextlib
from dataclasses import replace
from typing import Any

from calsynth.jobs.children import Ended
from calsynth.model.answers import Answer, Evidence
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.shapes import canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.certify import Score, judge, score
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.synth.portfolio import findings


def synthesize(question: Question, options: Options | None = None, *, progress: Progress = silent) -> Answer:
    """Searches until the question is settled. A time limit or Ctrl-C gives the best set so far.

    If a search process dies, the others go on, and `stats["error"]` says what happened.
    """
    options = options or Options()
    budget = Budget(options.time_limit)
    standing = _Standing(question)
    with stoppable() as stop, contextlib.closing(findings(question, options, budget)) as reports:
        for report in () if standing.settled else reports:
            if isinstance(report, Finding):
                standing.take(report, budget)
            elif isinstance(report, Ended) and report.error:
                standing.note_failure(report.error)
            progress(standing.figures())
            if standing.settled:
                break
    return replace(standing.answer(), seconds=budget.elapsed, interrupted=stop.interrupted)


def area_argument(question: Question) -> Evidence | None:
    """Evidence for `none`, if no choice of sizes adds up."""
    free = question.pieces - len(question.keep)
    left = question.puzzle.area - sum(piece.size for piece in question.keep)
    least, most = free * question.min_size, free * (question.max_size or question.puzzle.area)
    if least > left:
        covered = f"at least {question.puzzle.area - left + least}"
    elif most < left and not question.fit:
        covered = f"at most {question.puzzle.area - left + most}"
    else:
        return None
    detail = f"the pieces cover {covered} cells, but a target leaves {question.puzzle.area} to cover"
    return Evidence("argument", question.describe(), detail)


class _Standing:
    """The best candidate, the best bound and any refutation so far."""

    def __init__(self, question: Question) -> None:
        self._question = question
        self._best: tuple[Score, Finding] | None = None
        self._refutation = area_argument(question)
        self._upper_bound = Score(len(question.required), len(question.forbidden)).value(question)
        self._bound_evidence: Evidence | None = None
        self._stats: dict[str, Any] = {}

    @property
    def settled(self) -> bool:
        if self._refutation or not self._best:
            return bool(self._refutation)
        return self._best[0].rank(self._question) >= (0, self._upper_bound or 0)

    def take(self, finding: Finding, budget: Budget) -> None:
        question = self._question
        self._stats.update(finding.stats)
        if finding.pieces:
            reached = score(question, finding.pieces, finding.relabelled, budget)
            if not self._best or reached.rank(question) > self._best[0].rank(question):
                self._best = reached, finding
        if finding.upper_bound is None:
            self._refutation = finding.evidence
        elif self._upper_bound is not None and finding.upper_bound < self._upper_bound:
            self._upper_bound, self._bound_evidence = finding.upper_bound, finding.evidence

    def note_failure(self, error: CalsynthError) -> None:
        if isinstance(error, InputError | OutOfTime):
            raise error
        self._stats["error"] = str(error)

    def figures(self) -> dict[str, object]:
        figures: dict[str, object] = {name: value for name, value in self._stats.items() if isinstance(value, int)}
        if self._best:
            figures["best"] = f"{self._best[0].solved}/{len(self._question.required)}"
            if self._question.forbidden:
                figures["refused"] = f"{self._best[0].refused}/{len(self._question.forbidden)}"
        if self._upper_bound is not None:
            figures["upper bound"] = self._upper_bound
        return figures

    def answer(self) -> Answer:
        question = self._question
        answer = Answer(question, "unknown")
        if self._best:
            best = self._best[1]
            pieces = canonical_set(best.pieces, question.puzzle.grid, question.puzzle.flip)
            answer = judge(question, pieces, best.found_by, best.relabelled)
        if answer.status == "found" and (self._refutation or (answer.value or 0) > (self._upper_bound or 0)):
            claim = self._refutation or self._bound_evidence
            raise CalsynthError(f"contradiction: {answer.found_by} gave a verified set, against {claim}")
        if self._refutation:
            return Answer(question, "none", evidence=self._refutation, stats=self._stats)
        return replace(answer, upper_bound=self._upper_bound, evidence=self._bound_evidence, stats=self._stats)
