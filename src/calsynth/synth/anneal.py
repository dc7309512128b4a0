"""Annealing over partitions: the schedule for the kernel's walk."""

import itertools
import pkgutil
from collections.abc import Iterator

from calsynth.kernel.annealing import Penalties, Walk
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "anneal"

_MOVES_PER_STEP = 200
_STEPS_PER_TURN = 200
_STEPS_PER_COOLING = 100


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    if question.fit:
        yield from pkgutil.resolve_name("calsynth.synth.fitting:search")(question, options, budget)
        return
    if len(question.keep) == question.pieces:
        if not any(set_problems(question, question.keep)):
            yield Finding(NAME, question.keep)
        return
    walk = Walk(question, options.seed, count_cap=16 if question.forbidden else 1)
    scale = len(question.required)
    for step in itertools.count():
        cooled = step % _STEPS_PER_COOLING / _STEPS_PER_COOLING
        temperature = max(0.3, 0.04 * scale * 0.4**cooled)
        for pieces, relabelled in walk.run(_MOVES_PER_STEP, temperature, Penalties(2, 2), budget):
            yield Finding(NAME, pieces, relabelled)
        yield Finding(NAME, stats={"sets_scored": walk.scored}, stalled=(step + 1) % _STEPS_PER_TURN == 0)
