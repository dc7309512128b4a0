"""Annealing over partitions: the schedule for the kernel's walk."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from calsynth.kernel.annealing import Costs, Walk
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.local import fitting
from calsynth.synth.local.relabelling import best_board
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "anneal"

_MOVES_PER_STEP = 250
_LOYALTY = 0.75
_COSTS = Costs(weight=1, per_doubling=1, count_cap=32)


class _Cooling(NamedTuple):
    hot: float
    cold: float
    steps: int
    size_bonus: float = 0
    warm_up: bool = False
    """It ignores how many tilings there are, and the next cooling goes on from where it ends."""

    def temperatures(self) -> Iterator[float]:
        return (self.hot * (self.cold / self.hot) ** (step / self.steps) for step in range(self.steps))


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    if question.fit:
        yield from fitting.search(question, options, budget)
    elif len(question.keep) < question.pieces:
        yield from _anneal(question, options.seed, budget)
    elif not any(set_problems(question, question.keep)):
        board = best_board(question, question.puzzle, question.keep, _COSTS, budget) if question.relabel else None
        yield Finding(NAME, question.keep, board)


def _anneal(question: Question, seed: int, budget: Budget) -> Iterator[Finding]:
    walk, board, steps = Walk(question, seed), question.puzzle, itertools.count(1)
    ambition = _Ambition(question, random.Random(seed))
    # Counting the tilings of forbidden targets makes a step several times as long.
    steps_per_turn = 8 if question.forbidden else 40
    for cooling in itertools.cycle(_coolings(question)):
        aimed, costs = ambition.next_question(), _COSTS._replace(size_bonus=cooling.size_bonus)
        walk.aim(replace(aimed, tilings=None) if cooling.warm_up else aimed, board, costs, budget)
        for temperature in cooling.temperatures():
            for pieces in walk.run(_MOVES_PER_STEP, temperature, budget):
                ambition.note(pieces, board, budget)
                yield Finding(NAME, () if cooling.warm_up else pieces, board if question.relabel else None)
            if question.relabel and (pieces := walk.pieces):
                better = best_board(aimed, board, pieces, _COSTS, budget)
                if better != board:
                    board = better
                    walk.aim(aimed, board, costs, budget)
            yield Finding(NAME, stats={"sets_scored": walk.scored}, ends_turn=next(steps) % steps_per_turn == 0)
        if not cooling.warm_up:
            walk.restart()


class _Ambition:
    """When refusals are soft, asks for one more than the best set has. Hopeless ones would mislead the walk."""

    def __init__(self, question: Question, generator: random.Random) -> None:
        self._question, self._random = question, generator
        self._refused: list[Target] = []

    def note(self, pieces: Pieces, board: Puzzle, budget: Budget) -> None:
        question = self._question
        if question.objective != "refused":
            return
        tiled = set(solved_targets(board, pieces, question.required + question.forbidden, budget=budget))
        refused = [target for target in question.forbidden if target not in tiled]
        if tiled.issuperset(question.required) and len(refused) >= len(self._refused):
            self._refused = refused

    def next_question(self) -> Question:
        question = self._question
        if question.objective != "refused" or len(self._refused) == len(question.forbidden):
            return question
        # Now and then any targets will do, in case those of the best set lead nowhere.
        chosen = self._refused if self._random.random() < _LOYALTY else []
        others = [target for target in question.forbidden if target not in chosen]
        return replace(
            question, forbidden=(*chosen, *self._random.sample(others, len(self._refused) + 1 - len(chosen)))
        )


def _coolings(question: Question) -> list[_Cooling]:
    """Temperatures are in targets, and a move gains or loses a share of those required."""
    targets = len(question.required)
    if question.tilings and question.tilings[1]:
        # Large pieces leave few tilings, which are quick to count. A near miss costs little, so it ends cold.
        hot, cold = max(0.6, targets / 90), max(0.3, targets / 180)
        return [
            _Cooling(hot, cold, 4, targets / 3600, warm_up=True),
            _Cooling(0.4, 0.1, 8),
            _Cooling(hot, cold, 4, targets / 1800, warm_up=True),
            _Cooling(max(0.4, targets / 360), 0.1, 12, targets / 18_000),
        ]
    if question.forbidden:
        # Large pieces have few places, so a set with one refuses more readily, and is quicker to score.
        warm = _Cooling(max(0.6, targets / 115), max(0.3, targets / 180), 16, size_bonus=targets / 3000)
        return [*[_Cooling(max(0.6, targets / 280), max(0.3, targets / 500), 5)] * 2, warm]
    # A warm walk ends in the widest basin. The best set often lies in a narrow one, which only quick descents meet.
    quick = _Cooling(max(0.6, targets / 50), max(0.3, targets / 150), 10)
    return [*[quick] * 12, _Cooling(max(0.6, targets / 30), max(0.3, targets / 70), 80)]
