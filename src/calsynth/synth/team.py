"""Shares the jobs between a method and its fallback."""

import contextlib
import random
from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial

from calsynth.jobs.children import Ended
from calsynth.jobs.race import race, usable_cores
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.questions import Question
from calsynth.synth.methods import METHODS, Finding, Method, method_named
from calsynth.synth.options import Options

Runner = Callable[[], Iterator[Finding]]


def findings(question: Question, options: Options, budget: Budget) -> Generator[Finding | Ended | None, None, None]:
    """All that the searches report, as `race` delivers it. With one job the order is repeatable."""
    method, jobs = method_named(options.method), options.jobs or usable_cores()

    def runner(method: Method, number: int, jobs: int = 1) -> Runner:
        seed = random.Random(f"{options.seed}/{number}").getrandbits(31) if number else options.seed
        return lambda: method.load()(question, replace(options, seed=seed, jobs=jobs), budget)

    def fallback(number: int) -> Runner:
        annealing = runner(METHODS["anneal"], number)
        # Completing does not depend on the seed, so one job is enough for it.
        if number or method is METHODS["complete"]:
            return annealing
        return partial(_take_turns, annealing, partial(_if_able, runner(METHODS["complete"], 0)))

    if method.local:
        runners = [runner(method, number) for number in range(jobs)]
    elif not options.fallback:
        runners = [runner(method, 0, jobs)]
    elif jobs == 1:
        runners = [partial(_take_turns, runner(method, 0), fallback(0))]
    else:
        threads = jobs // 2 if options.backend == "cpsat" else 1
        runners = [runner(method, 0, threads), *map(fallback, range(jobs - threads))]
    return race(runners, budget)


def _if_able(runner: Runner) -> Iterator[Finding]:
    with contextlib.suppress(InputError):
        yield from runner()


def _take_turns(*runners: Runner) -> Iterator[Finding]:
    waiting = deque(runner() for runner in runners)
    while waiting:
        if (finding := next(waiting[0], None)) is None:
            waiting.popleft()
            continue
        yield finding
        if finding.stalled:
            waiting.rotate(-1)
