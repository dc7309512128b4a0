"""Shares the jobs between a method and its fallback."""

import contextlib
import itertools
import random
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial

from calsynth.jobs.processes import Ended, race, usable_cores
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.questions import Question
from calsynth.synth.certify import score
from calsynth.synth.methods import Finding, Method, method_named
from calsynth.synth.options import Options
from calsynth.synth.plugs import check_parts, watched
from calsynth.verify import set_problems

Runner = Callable[[], Iterator[Finding]]

_SMALL_MEAN_SIZE = 5
_LONG_TURN = 40


def findings(
    question: Question, options: Options, budget: Budget, every_round: bool = False
) -> Generator[Finding | Ended | None, None, None]:
    """All that the searches report, as `race` delivers it, each set with its score. One job keeps one order."""
    check_parts(options)
    method, jobs = method_named(options.method), options.jobs or usable_cores()

    def runner(part: Method, number: int, jobs: int = 1) -> Runner:
        seed = random.Random(f"{options.seed}/{number}").getrandbits(31) if number else options.seed
        search = partial(part.run, question, replace(options, seed=seed, jobs=jobs), budget)
        return partial(scored, partial(watched, search, question, options) if part == method else search)

    def scored(search: Runner) -> Iterator[Finding]:
        for finding in search():
            if finding.pieces and any(set_problems(question, finding.pieces)):
                finding = replace(finding, pieces=())
            elif finding.pieces and finding.score is None:
                finding = replace(finding, score=score(question, finding.pieces, finding.relabelled, budget))
            yield finding if every_round or len(finding.rounds) < 2 else replace(finding, rounds=finding.rounds[-1:])

    def fallback(number: int) -> Runner:
        helpers = (runner(Method(name), number) for name in _fallbacks(question, number) if name != options.method)
        return partial(_take_turns, *(partial(_if_able, helper) for helper in helpers))

    if method.local:
        runners = [runner(method, number) for number in range(jobs)]
    elif not options.fallback:
        runners = [runner(method, 0, jobs)]
    elif question.relabel:
        # Solvers seldom get far when labels move, so they get a small share of one job.
        shared = partial(_take_turns, runner(method, 0), partial(_with_long_turns, fallback(0)))
        runners = [shared, *map(fallback, range(1, jobs))]
    elif jobs == 1:
        runners = [partial(_take_turns, runner(method, 0), fallback(0))]
    else:
        threads = jobs // 2 if options.backend == "cpsat" else 1
        runners = [runner(method, 0, threads), *map(fallback, range(jobs - threads))]
    return race(runners, budget)


def _fallbacks(question: Question, number: int) -> list[str]:
    """The local searches that suit a question, for the job with this number."""
    if not question.forbidden:
        # Completing does not depend on the seed, so one job is enough for it.
        return ["anneal"] if number else ["anneal", "complete"]
    many_pieces = question.puzzle.area < _SMALL_MEAN_SIZE * question.pieces
    return ["rigid", "anneal"] if many_pieces else ["anneal"]


def _if_able(runner: Runner) -> Iterator[Finding]:
    with contextlib.suppress(InputError):
        yield from runner()


def _with_long_turns(runner: Runner) -> Iterator[Finding]:
    turns = itertools.count(1)
    for finding in runner():
        yield replace(finding, stalled=finding.stalled and next(turns) % _LONG_TURN == 0)


def _take_turns(*runners: Runner) -> Iterator[Finding]:
    waiting = deque(runner() for runner in runners)
    while waiting:
        if (finding := next(waiting[0], None)) is None:
            waiting.popleft()
            continue
        yield finding
        if finding.stalled:
            waiting.rotate(-1)
