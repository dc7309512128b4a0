"""Annealing over partitions: the schedule for the kernel's walk."""

import itertools
import math
import pkgutil
from collections.abc import Iterator
from typing import NamedTuple

from calsynth.kernel.annealing import Walk
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.synth.relabelling import best_board
from calsynth.verify import set_problems

NAME = "anneal"

_MOVES_PER_STEP = 500
_STEPS_PER_TURN = 20
_COUNT_CAP = 32
_COST_PER_DOUBLING = 0.8
_COST_PER_MOVED_LABEL = 0.02


class _Cooling(NamedTuple):
    hot: float
    cold: float
    steps: int

    def temperatures(self) -> Iterator[float]:
        return (self.hot * (self.cold / self.hot) ** (step / self.steps) for step in range(self.steps))


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    if question.fit:
        yield from pkgutil.resolve_name("calsynth.synth.fitting:search")(question, options, budget)
    elif len(question.keep) < question.pieces:
        yield from _anneal(question, options.seed, budget)
    elif not any(set_problems(question, question.keep)):
        yield Finding(NAME, question.keep, _best_board(question, question.puzzle, question.keep, budget))


def _anneal(question: Question, seed: int, budget: Budget) -> Iterator[Finding]:
    walk, board, steps = Walk(question, seed), question.puzzle, itertools.count(1)
    coolings = itertools.cycle(_coolings(question))
    weights = dict.fromkeys(question.forbidden, 1.0)
    while True:
        walk.aim(board, weights, _COST_PER_DOUBLING, _COUNT_CAP, budget)
        for temperature in next(coolings).temperatures():
            for pieces in walk.run(_MOVES_PER_STEP, temperature, budget):
                yield Finding(NAME, pieces, board if question.relabel else None)
            if walk.pieces and (better := _best_board(question, board, walk.pieces, budget)) not in (None, board):
                walk.aim(board := better, weights, _COST_PER_DOUBLING, _COUNT_CAP, budget)
            yield Finding(NAME, stats={"sets_scored": walk.scored}, stalled=next(steps) % _STEPS_PER_TURN == 0)
        walk.restart()


def _coolings(question: Question) -> list[_Cooling]:
    """Temperatures are in targets, and a move gains or loses a share of those required."""
    targets = len(question.required)
    if question.forbidden:
        return [_Cooling(max(0.6, targets / 300), max(0.2, targets / 900), 40)]
    # A warm walk ends in the widest basin. The best set often lies in a narrow one, which only quick descents meet.
    quick = _Cooling(max(0.6, targets / 50), max(0.3, targets / 150), 5)
    return [*[quick] * 12, _Cooling(max(0.6, targets / 30), max(0.3, targets / 70), 40)]


def _best_board(question: Question, board: Puzzle, pieces: Pieces, budget: Budget) -> Puzzle | None:
    if not question.relabel:
        return None
    return best_board(question, board, pieces, _tiled_cost, _COST_PER_MOVED_LABEL, budget)


def _tiled_cost(tilings: int) -> float:
    return 1 + _COST_PER_DOUBLING * math.log2(min(tilings, _COUNT_CAP))
