"""What the solvers answer alone: `--no-fallback` with one job, in CPU seconds up to the verified set."""

import itertools
import os
import statistics

import psutil
from figures import seconds

from calsynth import Options, Question, load_puzzle, synthesize

SEEDS = range(5)


def solvers():
    """The hard questions, with every candidate from a solver's model, for seeds 0 to 4."""
    puzzle = load_puzzle("dragonfjord")
    refusing = {"forbidden": puzzle.impossible, "maximize": True}
    yield _row("7 pieces", Question(puzzle, 7), None, 60)
    yield _row("6 pieces", Question(puzzle, 6), None, 60)
    yield _row("5 pieces solve 251 dates", Question(puzzle, 5, maximize=True), 251, 300)
    yield _row("8 pieces refuse 1", Question(puzzle, 8, **refusing), 1, 60)
    yield _row("11 pieces refuse 3", Question(puzzle, 11, **refusing), 3, 300)


def _row(case, question, goal, limit):
    times, methods = zip(*(_run(question, goal, limit, seed) for seed in SEEDS), strict=True)
    each = ", ".join(
        seconds(took) if method else f"over {limit} s" for took, method in zip(times, methods, strict=True)
    )
    return case, " and ".join(sorted(set(filter(None, methods)))), seconds(statistics.median(times)), "", each


def _run(question, goal, limit, seed):
    """The time, and the method that reached the goal, if one did."""
    began, calls = _cpu(), itertools.count()

    def stop_at_goal(figures):
        solved, refused = (int(figures.get(name, "0/").partition("/")[0]) for name in ("best", "refused"))
        value = refused * (solved == len(question.required)) if question.forbidden else solved
        if (goal and value >= goal) or (next(calls) % 50 == 0 and _cpu() - began > limit):
            raise KeyboardInterrupt

    answer = synthesize(question, Options(fallback=False, jobs=1, seed=seed), progress=stop_at_goal)
    reached = answer.status == "found" and (answer.value or 0) >= (goal or 0)
    return _cpu() - began, answer.found_by if reached else None


def _cpu():
    """Of this process and its children, whether they run or have ended."""
    return sum(os.times()[:4]) + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
