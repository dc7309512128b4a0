"""The best set, the best bound and any refutation that the methods have reported so far, and who reported them."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

from calsynth.model.answers import Answer, Evidence, Provenance
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.questions import Question
from calsynth.model.shapes import canonical_set
from calsynth.synth.any_set import any_set
from calsynth.synth.certify import Score, certify
from calsynth.synth.credit import unused_options
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options, options_record
from calsynth.synth.scheduler import Report, Source


@dataclass
class _Account:
    """What one run of a method last said of itself."""

    stats: dict[str, Any] = field(default_factory=dict)
    note: str = ""
    solver: tuple[str, str] | None = None
    dates: int | None = None
    encoding: str | None = None


class Standings:
    def __init__(self, question: Question, options: Options, budget: Budget) -> None:
        self._question, self._options, self._budget = question, options, budget
        self._accounts: dict[Source, _Account] = defaultdict(_Account)
        self._best: Report | None = None
        self._best_score = Score(0, 0)
        self._bound: Report | None = None
        self._refutation: Report | None = None
        # Until a method lowers it, the bound is that every target scores. It is None without an objective.
        self._upper_bound = Score(len(question.required), len(question.forbidden)).value(question)
        self.error: str | None = None
        """Why a job has died."""

    @property
    def settled(self) -> bool:
        """Whether the search can stop. So far a set has only been scored; `answer` verifies it."""
        return bool(self._refutation) or (self._has_answer and self._reaches_bound)

    @property
    def _has_answer(self) -> bool:
        return bool(self._best) and not self._best_score.faults(self._question)

    @property
    def _reaches_bound(self) -> bool:
        return self._upper_bound is None or (self._best_score.value(self._question) or 0) >= self._upper_bound

    def take(self, report: Report) -> None:
        question, (source, finding) = self._question, report
        account = self._accounts[source]
        account.stats.update(finding.stats)
        account.solver = finding.solver or account.solver
        account.dates, account.encoding = finding.dates, finding.encoding
        if finding.note or finding.evidence:
            account.note = finding.note
        if finding.pieces and finding.score:
            self._take_set(report, finding.score)
        if not finding.evidence:
            return
        # Evidence proves the bound that comes with it or, without one, that there is no set.
        if finding.upper_bound is not None:
            self._take_bound(report, finding.upper_bound)
        elif question.objective == "solved" and self._ensure_a_set(source):
            self._take_bound(report, 0)  # No set solves a target, so every set is optimal.
        else:
            self._refutation = report

    def _take_set(self, report: Report, score: Score) -> None:
        if not self._best or score.rank(self._question) > self._best_score.rank(self._question):
            self._best, self._best_score = report, score

    def _take_bound(self, report: Report, bound: int) -> None:
        if self._upper_bound is not None and bound < self._upper_bound:
            self._bound, self._upper_bound = report, bound

    def _ensure_a_set(self, source: Source) -> bool:
        """A formula need not describe the sets that solve nothing, so one is constructed. Says if there is a set."""
        if pieces := any_set(self._question, self._budget):
            self._take_set(Report(source, Finding("construction", pieces)), Score(0, 0))
        return bool(self._best)

    def figures(self) -> dict[str, object]:
        """For a progress line."""
        question = self._question
        stats = (item for account in self._accounts.values() for item in account.stats.items())
        figures: dict[str, object] = {name: value for name, value in stats if isinstance(value, int)}
        if self._best:
            figures["best"] = f"{self._best_score.solved}/{len(question.required)}"
            if question.forbidden:
                figures["refused"] = f"{self._best_score.refused}/{len(question.forbidden)}"
        if self._upper_bound is not None:
            figures["upper bound"] = self._upper_bound
        return figures

    def answer(self, budget: Budget) -> Answer:
        """Verifies the best set. Even beside a refutation, one that seems to answer is verified, to expose a fault."""
        answer = Answer(self._question, "unknown")
        if self._best and (self._has_answer or not self._refutation):
            answer = self._certified(self._best.finding, budget)
        if self._refutation and not answer.unverified:
            finding = self._refutation.finding
            none = Answer(self._question, "none", evidence=finding.evidence, refuted=finding.refuted)
            return self._credited(none, self._refutation)
        notes = [answer.note]
        is_unsettled = answer.status != "found" or answer.value != self._upper_bound
        if is_unsettled and not answer.unverified:
            notes += dict.fromkeys(account.note for account in self._accounts.values())
        answer = replace(
            answer,
            upper_bound=self._upper_bound,
            evidence=self._bound.finding.evidence if self._bound else None,
            note=" ".join(filter(None, notes)) or None,
        )
        return self._credited(answer, self._best, self._bound)

    def _certified(self, best: Finding, budget: Budget) -> Answer:
        question = self._question
        pieces = canonical_set(best.pieces, question.puzzle.grid, question.puzzle.flip)
        answer = certify(question, pieces, best.found_by, best.relabelled, budget)
        beats_bound = (answer.value or 0) > (self._upper_bound or 0)
        denial = self._refutation or (self._bound if beats_bound else None)
        if answer.status == "found" and denial:
            claim = denial.finding.evidence
            raise CalsynthError(f"contradiction: {answer.found_by} gave a verified set, against {claim}")
        return answer

    def _credited(self, answer: Answer, *reports: Report | None) -> Answer:
        """The figures are those of the first report's method or, if nothing was found, of the first that ran."""
        credited = [report for report in reports if report]
        sources = [report.source for report in credited] or list(self._accounts)
        options = self._options
        provenance = Provenance(seed=options.seed, options=options_record(options))
        if not sources:
            return replace(answer, provenance=provenance, error=self.error)
        account = self._accounts[sources[0]]
        solver, solver_version = account.solver or (None, None)
        provenance = replace(
            provenance,
            method=sources[0].method,
            solver=solver,
            solver_version=solver_version,
            dates=credited[0].finding.dates if credited else account.dates,
            encoding=account.encoding,
            bound_by=self._bound.source.method if self._bound else None,
            unused=unused_options(options, (source.method for source in sources), account.encoding),
        )
        return replace(answer, provenance=provenance, stats=_storable(account.stats), error=self.error)


def known_none(question: Question, options: Options, evidence: Evidence, origin: str) -> Answer:
    """A `none` that none of the methods gave. `origin` says where it is from."""
    unused = unused_options(options, ())
    provenance = Provenance(seed=options.seed, options=options_record(options), method=origin, unused=unused)
    return Answer(question, "none", evidence=evidence, provenance=provenance)


def _storable(stats: dict[str, Any]) -> dict[str, Any]:
    """A plug-in's figures may be of any type, such as numpy's, but must not keep its answer from being saved."""
    text = json.dumps(stats, skipkeys=True, default=lambda x: x.tolist() if hasattr(x, "tolist") else str(x))
    return dict(json.loads(text))
