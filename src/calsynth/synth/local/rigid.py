"""The method `rigid`, for many pieces that must refuse: a few rigid pieces, with dominoes and monominoes for the rest.

The kernel anneals the rigid pieces, one *descent* at a time. An archive keeps the best set for each two most rigid
pieces and pattern of refusals, as in MAP-Elites, and most descents start from one of those.
"""

import heapq
import random
from collections.abc import Iterator
from dataclasses import dataclass

from calsynth.kernel.rigid import NO_SET, REFUSAL_COSTS, Descent, RigidSet, RigidWalk
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.synth.local.relabelling import best_board, random_board
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "rigid"

# A descent's moves, and its first and last temperatures. An unsolved target costs 1, so a fresh descent starts where
# it often gives up one or two, and a reheated one where it stays near its parent.
_FRESH = 10_000, 1.8, 0.5
_REHEATED = 5_000, 0.9, 0.4
# The share of descents that start from random pieces, and so bring new ones; and the share of the others that take the
# labels that suit their parent, rather than random ones.
_FRESH_SHARE, _RELABELLED_SHARE = 0.2, 0.7
# A parent is drawn from so many of the best, once there are enough to choose from. One alone would hold the search.
_PARENTS, _FEWEST_ELITES = 50, 10
# Each descent makes its parent seem this much worse: after twenty, by one unsolved target.
_AGEING = 0.05
# The archive is halved at this size, since choosing a parent reads all of it.
_MOST_ELITES = 2_000
# About half a second's work on a calendar.
_DESCENTS_PER_TURN = 5


@dataclass
class _Elite:
    found: RigidSet
    board: Puzzle
    descents: int = 0

    @property
    def promise(self) -> float:
        """Lower is better."""
        return self.found.energy + _AGEING * self.descents


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    features = {
        "--fit": question.fit,
        "--keep": question.keep,
        "--distinct": question.distinct,
        "--min-size": question.min_size > 1,
        "a --max-size below 3": question.sizes.stop <= 3,
    }
    refuse_features(NAME, features)
    walk = RigidWalk(question, range(question.pieces, question.pieces + 1), REFUSAL_COSTS, options.seed)
    for number, descent in enumerate(descents(walk, random.Random(options.seed), budget), 1):
        for pieces in map(walk.pieces, descent.news):
            if not any(set_problems(question, pieces)):
                yield Finding(NAME, pieces, walk.board if question.relabel else None)
        yield Finding(NAME, stats={"rigid_sets_scored": walk.scored}, ends_turn=number % _DESCENTS_PER_TURN == 0)


def descents(walk: RigidWalk, generator: random.Random, budget: Budget) -> Iterator[Descent]:
    question = walk.question
    elites: dict[object, _Elite] = {}
    while True:
        if len(elites) > _MOST_ELITES:
            elites = dict(heapq.nsmallest(_MOST_ELITES // 2, elites.items(), key=lambda entry: entry[1].promise))
        parent = None
        if len(elites) >= _FEWEST_ELITES and generator.random() > _FRESH_SHARE:
            parent = generator.choice(heapq.nsmallest(_PARENTS, elites.values(), key=lambda elite: elite.promise))
            parent.descents += 1
        if question.relabel and parent and generator.random() < _RELABELLED_SHARE:
            walk.relabel(best_board(question, parent.board, walk.pieces(parent.found), REFUSAL_COSTS, budget))
        elif question.relabel:
            walk.relabel(random_board(question, generator))
        descent = walk.descend(parent.found, *_REHEATED, budget) if parent else walk.descend(NO_SET, *_FRESH, budget)
        yield descent
        best = descent.best
        niche = best.rigid[:2], tuple(fault for fault in best.faults if fault >= len(question.required))
        if best.rigid and (niche not in elites or best.energy < elites[niche].found.energy - 1e-6):
            elites[niche] = _Elite(best, walk.board)
