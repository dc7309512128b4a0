"""The method `rigid`, for questions with refusals: a few rigid pieces, with dominoes and monominoes for the rest."""

import random
from collections.abc import Iterator

from calsynth.encodings.choices import check_choice
from calsynth.kernel.rigid import REFUSAL_COSTS, RigidWalk
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.synth.local.strategies import STRATEGIES
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "rigid"

_DESCENTS_PER_TURN = 5


def search(question: Question, options: Options, budget: Budget, *, strategy: str = "archive") -> Iterator[Finding]:
    """`strategy` is archive, tempering, weighting or crossover."""
    check_choice("strategy", strategy, tuple(STRATEGIES))
    refuse_inexpressible(question)
    refuse_features(f"{NAME} with {strategy}", {"--relabel": question.relabel and strategy != "archive"})
    descents, most_steps = STRATEGIES[strategy]
    walk = RigidWalk(question, range(question.pieces, question.pieces + 1), REFUSAL_COSTS, options.seed, most_steps)
    for number, descent in enumerate(descents(walk, random.Random(options.seed), budget), 1):
        for pieces in map(walk.pieces, descent.news):
            if not any(set_problems(question, pieces)):
                yield Finding(NAME, pieces, walk.board if question.relabel else None)
        yield Finding(NAME, stats={"rigid_sets_scored": walk.scored}, ends_turn=number % _DESCENTS_PER_TURN == 0)


def refuse_inexpressible(question: Question) -> None:
    features = {
        "--fit": question.fit,
        "--keep": question.keep,
        "--distinct": question.distinct,
        "--min-size": question.min_size > 1,
        "a --max-size below 3": question.sizes.stop <= 3,
    }
    refuse_features(NAME, features)
