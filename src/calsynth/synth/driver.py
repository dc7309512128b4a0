"""From a question to a verified answer."""

import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.progress import Progress, Round, silent
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.shapes import canonical
from calsynth.model.stopping import stoppable
from calsynth.synth.census.quoting import quote_then_search
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.synth.plugs import check_parts
from calsynth.synth.scheduler import Report
from calsynth.synth.standings import Standings, known_none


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
    check_parts(options)
    if evidence := rules_argument(question):
        return replace(known_none(question, options, evidence, "argument"), seconds=budget.elapsed)

    standings, tracer = Standings(question, options, budget), _Tracer(question, budget)
    # The search itself is `scheduler.run_methods`. Besides reports, it gives a dead job's error, and None when quiet.
    reports = quote_then_search(question, options, budget, every_round=trace is not None)
    with stoppable() as stop, contextlib.closing(reports):
        for report in reports:
            if isinstance(report, Report):
                standings.take(report)
                if trace:
                    tracer.write(report.finding, trace)
            elif report:
                standings.error = str(report)
            progress(standings.figures())
            if standings.settled:
                break
    # The verifier runs here. After Ctrl-C it has only `certify.GRACE_SECONDS`.
    answer = standings.answer(Budget(0) if stop.interrupted else budget)
    return replace(answer, seconds=budget.elapsed, interrupted=stop.interrupted or answer.interrupted)


class _Tracer:
    """Passes on rounds with each set as an answer would have it. For a method that reports none, each set is one."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget = question, budget
        self._shape = lru_cache(1 << 14)(partial(canonical, grid=question.puzzle.grid, flip=question.puzzle.flip))
        self._sets: Counter[str] = Counter()

    def write(self, finding: Finding, trace: Callable[[Round], object]) -> None:
        rounds, method = finding.rounds, finding.found_by
        if not rounds and finding.pieces and finding.score:
            self._sets[method] += 1
            faults = finding.score.faults(self._question)
            rounds = (Round(method, self._sets[method], self._budget.elapsed, finding.pieces, (), faults),)
        for round in rounds:
            shapes = sorted(map(self._shape, round.pieces), key=lambda piece: (-piece.size, piece))
            trace(round._replace(pieces=tuple(shapes)))
