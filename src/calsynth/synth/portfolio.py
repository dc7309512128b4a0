"""Shares the jobs between the method that was asked for and those that help it."""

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
from calsynth.synth.census.method import is_quick
from calsynth.synth.certify import score
from calsynth.synth.methods import Finding, Method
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
    jobs, plain = options.jobs or usable_cores(), is_plain(options)

    def runner(name: str, number: int = 0, threads: int = 1) -> Runner:
        seed = random.Random(f"{options.seed}/{number}").getrandbits(31) if number else options.seed
        search = partial(Method(name).run, question, replace(options, seed=seed, jobs=threads), budget)
        search = partial(watched, search, options) if name == options.method else partial(_if_able, search)
        return lambda: (_scored(finding, question, budget, every_round) for finding in search())

    def fallback(number: int) -> Runner:
        return partial(_take_turns, *(runner(n, number) for n in _fallbacks(question, number) if n != options.method))

    if Method(options.method).local:
        return race([runner(options.method, number) for number in range(jobs)], budget)
    threads = jobs if not options.fallback else max(1, jobs // 2) if options.backend == "cpsat" else 1
    main, others = runner(options.method, 0, threads), [fallback(number) for number in range(jobs - threads)]
    if plain and (question.maximize or question.forbidden):
        bounding = [partial(_with_long_turns, runner("census"))] if options.fallback else []
        main = partial(_take_turns, runner("lns"), main, *bounding)
        others = others if options.fallback else [runner("lns", number) for number in range(1, jobs)]
    if options.fallback and (question.relabel or question.tilings):
        # Solvers seldom get far with these, so they get a small share of one job.
        main = partial(_take_turns, main, partial(_with_long_turns, fallback(0)))
        others = [fallback(number) for number in range(1, jobs)]
    elif options.fallback and jobs == 1:
        main = partial(_take_turns, main, fallback(0))
    if options.fallback and plain and is_quick(question):
        main = partial(_in_order, runner("census"), main)
    return race([main, *others], budget)


def is_plain(options: Options) -> bool:
    """Whether the way to search is left to us. Someone who names a part or tunes it wants to see that part work."""
    return options == Options(
        seed=options.seed, jobs=options.jobs, time_limit=options.time_limit, fallback=options.fallback
    )


def _scored(finding: Finding, question: Question, budget: Budget, every_round: bool) -> Finding:
    if finding.upper_bound is not None and not finding.evidence:
        note = f"The upper bound {finding.upper_bound} from {finding.found_by} was dropped: it has no evidence."
        finding = replace(finding, upper_bound=None, note=note)
    if finding.pieces and (problem := next(set_problems(question, finding.pieces), None)):
        finding = replace(finding, pieces=(), note=f"A set from {finding.found_by} was dropped: {problem}.")
    elif finding.pieces and finding.score is None:
        finding = replace(finding, score=score(question, finding.pieces, finding.relabelled, budget))
    return finding if every_round or len(finding.rounds) < 2 else replace(finding, rounds=finding.rounds[-1:])


def _fallbacks(question: Question, number: int) -> list[str]:
    """The local searches that suit a question, for the job with this number."""
    if not question.forbidden:
        # Completing does not depend on the seed, so one job is enough for it.
        return ["anneal"] if number or question.tilings else ["anneal", "complete"]
    many_pieces = question.puzzle.area < _SMALL_MEAN_SIZE * question.pieces
    return ["rigid", "anneal"] if many_pieces else ["anneal"]


def _if_able(runner: Runner) -> Iterator[Finding]:
    with contextlib.suppress(InputError):
        yield from runner()


def _in_order(*runners: Runner) -> Iterator[Finding]:
    for runner in runners:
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
