"""Ways to steer the walk over rigid pieces, so that it does not keep returning to the same few sets."""

import heapq
import itertools
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from calsynth.kernel.rigid import MOST_STEPS, NO_SET, REFUSAL_COSTS, Descent, RigidSet, RigidWalk
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.synth.local.relabelling import best_board, random_board

# A descent's moves, and its first and last temperatures.
_FRESH = 10_000, 1.8, 0.5
_REHEATED = 5_000, 0.9, 0.4
_FRESH_SHARE, _RELABELLED_SHARE = 0.2, 0.7
_PARENTS, _MOST_ELITES, _AGEING = 50, 2_000, 0.05
_LADDER = 0.3, 0.42, 0.58, 0.8, 1.1, 1.5
_MOVES_PER_RUNG = 1_000
_WEIGHTED = 2_000, 0.5, 0.4
_RISE, _DECAY, _PATIENCE = 0.3, 0.97, 150
_REPAIRED = 1_000, 0.6, 0.4
_POPULATION, _BROOD, _GENES, _SIZE_NOISE = 100, 50, 3, 4
_IMMIGRANT_SHARE, _CROSSED_SHARE = 0.03, 0.85


@dataclass
class _Elite:
    found: RigidSet
    board: Puzzle
    descents: int = 0

    @property
    def promise(self) -> float:
        """Lower is better. One that has had many descents makes way for others."""
        return self.found.energy + _AGEING * self.descents


def _niche(walk: RigidWalk, found: RigidSet) -> object:
    return found.rigid[:2], tuple(fault for fault in found.faults if fault >= len(walk.question.required))


def _most_promising(elites: dict[object, _Elite], count: int) -> dict[object, _Elite]:
    return dict(heapq.nsmallest(count, elites.items(), key=lambda entry: entry[1].promise))


def archive(walk: RigidWalk, generator: random.Random, budget: Budget) -> Iterator[Descent]:
    """MAP-Elites: keeps the best set for each pair of most rigid pieces and pattern of refusals, and reheats those."""
    question = walk.question
    elites: dict[object, _Elite] = {}
    while True:
        if len(elites) > _MOST_ELITES:
            elites = _most_promising(elites, _MOST_ELITES // 2)
        parent = None
        if len(elites) >= _PARENTS / 5 and generator.random() > _FRESH_SHARE:
            parent = generator.choice(heapq.nsmallest(_PARENTS, elites.values(), key=lambda elite: elite.promise))
            parent.descents += 1
        if question.relabel and parent and generator.random() < _RELABELLED_SHARE:
            walk.relabel(best_board(question, parent.board, walk.pieces(parent.found), REFUSAL_COSTS, budget))
        elif question.relabel:
            walk.relabel(random_board(question, generator))
        descent = walk.descend(parent.found, *_REHEATED, budget) if parent else walk.descend(NO_SET, *_FRESH, budget)
        yield descent
        best, niche = descent.best, _niche(walk, descent.best)
        if best.rigid and (niche not in elites or best.energy < elites[niche].found.energy - 1e-6):
            elites[niche] = _Elite(best, walk.board)


def tempering(walk: RigidWalk, generator: random.Random, budget: Budget) -> Iterator[Descent]:
    """Parallel tempering: a walk on each rung of a ladder of temperatures, and neighbours that trade places."""
    replicas = [NO_SET] * len(_LADDER)
    for turn in itertools.count():
        for rung, temperature in enumerate(_LADDER):
            descent = walk.descend(replicas[rung], _MOVES_PER_RUNG, temperature, temperature, budget)
            replicas[rung] = descent.last
            yield descent
        for rung in range(turn % 2, len(_LADDER) - 1, 2):
            colder, warmer = replicas[rung : rung + 2]
            gain = (colder.energy - warmer.energy) * (1 / _LADDER[rung] - 1 / _LADDER[rung + 1])
            if gain > math.log(1 - generator.random()):
                replicas[rung : rung + 2] = warmer, colder
        # Even the top rung seldom leaves a deep basin, so new sets enter there.
        if turn % 10 == 9:
            yield (descent := walk.descend(NO_SET, *_FRESH, budget))
            replicas[-1] = descent.last


def weighting(walk: RigidWalk, generator: random.Random, budget: Budget) -> Iterator[Descent]:
    """The breakout method: a target weighs more the longer it stays wrong. It restarts when the faults stop falling."""
    while True:
        weights = [1.0] * len(walk.question.required + walk.question.forbidden)
        walk.weigh(weights)
        yield (descent := walk.descend(NO_SET, *_FRESH, budget))
        fewest, idle = math.inf, 0
        while descent.last.rigid and (idle := idle + 1) * min(fewest, _PATIENCE) <= _PATIENCE * 2:
            weights = [1 + (weight - 1) * _DECAY for weight in weights]
            for fault in descent.last.faults:
                weights[fault] += _RISE
            walk.weigh(weights)
            yield (descent := walk.descend(descent.last, *_WEIGHTED, budget))
            if len(descent.best.faults) < fewest:
                fewest, idle = max(1, len(descent.best.faults)), 0


def crossover(walk: RigidWalk, generator: random.Random, budget: Budget) -> Iterator[Descent]:
    """A memetic search: an elite takes a whole piece from another, and a short, cold descent repairs it.

    Pieces that fit many targets for their size are rare, and a walk seldom reaches one by changing single cells.
    """
    elites: dict[object, _Elite] = {}
    while True:
        if len(elites) > 50 * _MOST_ELITES:
            elites = _most_promising(elites, _MOST_ELITES)
        parents = list(_most_promising(elites, _POPULATION).values())
        for _ in range(_BROOD):
            if not parents or generator.random() < _IMMIGRANT_SHARE:
                descent = walk.descend(NO_SET, *_FRESH, budget)
            else:
                parent, donor = generator.choices(parents, k=2)
                parent.descents += 1
                if generator.random() < _CROSSED_SHARE:
                    descent = walk.descend(_child(walk, parent.found, donor.found, generator), *_REPAIRED, budget)
                else:
                    descent = walk.descend(parent.found, *_REHEATED, budget)
            yield descent
            if (best := descent.best).rigid:
                elite = elites.setdefault(_niche(walk, best), _Elite(best, walk.board))
                elite.found = min(elite.found, best, key=lambda found: found.energy)


def _child(walk: RigidWalk, parent: RigidSet, donor: RigidSet, generator: random.Random) -> RigidSet:
    """One of the parent's most rigid pieces gives way to one of the donor's, of about its size."""
    place = generator.randrange(len(parent.rigid[:_GENES]))
    size = parent.rigid[place].bit_count()
    gift = min(donor.rigid[:_GENES], key=lambda mask: abs(mask.bit_count() - size) + _SIZE_NOISE * generator.random())
    return walk.replaced(parent, place, gift)


class Strategy(NamedTuple):
    descents: Callable[[RigidWalk, random.Random, Budget], Iterator[Descent]]
    most_steps: int = MOST_STEPS


STRATEGIES = {
    "archive": Strategy(archive),
    "tempering": Strategy(tempering),
    "weighting": Strategy(weighting),
    "crossover": Strategy(crossover, most_steps=4_000),
}
