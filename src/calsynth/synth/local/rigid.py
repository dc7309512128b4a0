"""A few rigid pieces with dominoes and monominoes: a population of short descents, for questions with refusals."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

from calsynth.kernel.annealing import Costs
from calsynth.kernel.rigid import Rigid, RigidWalk
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.synth.local.relabelling import best_board, random_board
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "rigid"

_COSTS = Costs(weight=2, per_doubling=0.4, count_cap=64)
# A descent's moves, and its first and last temperatures.
_FRESH = 10_000, 1.8, 0.5
_REHEATED = 5_000, 1.0, 0.5
_FRESH_SHARE = 0.3
_PARENTS = 50
_MOST_FAMILIES = 2_000
_AGEING = 0.05
_DESCENTS_PER_TURN = 100


@dataclass
class _Family:
    """The best set so far that has two given pieces as its most rigid."""

    rigid: Rigid
    board: Puzzle
    energy: float
    descents: int = 0

    @property
    def promise(self) -> float:
        """Lower is better. A family that has had many descents makes way for others."""
        return self.energy + _AGEING * self.descents


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    _refuse_inexpressible(question)
    most_rigid = min(question.pieces, question.puzzle.area // question.pieces + 2)
    walk, dice = RigidWalk(question, most_rigid, _COSTS, options.seed), random.Random(options.seed)
    families: dict[Rigid, _Family] = {}
    scored = 0
    for number in itertools.count(1):
        ranked = sorted(families.values(), key=lambda family: family.promise)
        if len(ranked) > _MOST_FAMILIES:
            del families[ranked[-1].rigid[:2]]
        board = random_board(question, dice)
        if len(ranked) < _PARENTS / 5 or dice.random() < _FRESH_SHARE:
            descent = walk.descend(board, (), *_FRESH, budget)
        else:
            parent = dice.choice(ranked[:_PARENTS])
            parent.descents += 1
            if question.relabel and dice.random() > _FRESH_SHARE:
                board = best_board(question, parent.board, walk.pieces(parent.rigid), _COSTS, budget)
            descent = walk.descend(board, parent.rigid, *_REHEATED, budget)
        for pieces in map(walk.pieces, descent.news):
            if not any(set_problems(question, pieces)):
                yield Finding(NAME, pieces, board if question.relabel else None)
        known = families.get(descent.best[:2])
        if descent.best and (not known or descent.energy < known.energy - 1e-6):
            families[descent.best[:2]] = _Family(descent.best, board, descent.energy)
        scored += descent.scored
        yield Finding(NAME, stats={"rigid_sets_scored": scored}, stalled=number % _DESCENTS_PER_TURN == 0)


def _refuse_inexpressible(question: Question) -> None:
    features = {
        "--fit": question.fit,
        "--keep": question.keep,
        "--distinct": question.distinct,
        "--min-size": question.min_size > 1,
        "a --max-size below 3": question.sizes.stop <= 3,
    }
    refuse_features(NAME, features)
