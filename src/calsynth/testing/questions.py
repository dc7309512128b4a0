"""The small questions on which parts are checked: one for each feature, and some on random boards."""

import itertools
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from calsynth.model.grids import CUBE, HEX
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece
from calsynth.testing.brute_force import random_puzzle

BOARD = random_puzzle(1, cells=8)
ONE_SIDED = random_puzzle(4, cells=7, groups=(3,), flip=False)
TINY = random_puzzle(2, cells=6, groups=(2, 2))
NINE = replace(BOARD, cells=tuple(itertools.product(range(3), repeat=2)), groups=())


def some(
    puzzle: Puzzle, pieces: int, required: Iterable[int] = (), forbidden: Iterable[int] = (), **rules: Any
) -> Question:
    """A question whose targets are given by number."""
    named = puzzle.all_targets.__getitem__
    return Question(
        puzzle, pieces, required=tuple(map(named, required)), forbidden=tuple(map(named, forbidden)), **rules
    )


FEATURES = {
    "plain": Question(BOARD, 3),
    "too few pieces": Question(BOARD, 2),
    "two targets": some(BOARD, 2, [3, 4]),
    "pieces alike": Question(random_puzzle(1, cells=5, groups=(2,)), 3),
    "sizes": some(BOARD, 2, [4], min_size=2, max_size=4),
    "one piece": some(TINY, 1, [0]),
    "one-sided": some(ONE_SIDED, 2, [0, 1]),
    "hex": Question(random_puzzle(3, cells=5, groups=(3,), grid=HEX), 2),
    "one-sided hex": Question(random_puzzle(5, cells=6, groups=(2,), grid=HEX, flip=False), 2),
    "cube": Question(random_puzzle(1, cells=6, groups=(2,), grid=CUBE, flip=False), 2),
    "fit": Question(BOARD, 2, min_size=2, fit=True),
    "fit alone": Question(ONE_SIDED, 1, min_size=3, fit=True),
    "distinct": some(TINY, 2, [0], distinct=True),
    "no holes": Question(NINE, 1, min_size=7, fit=True, no_holes=True),
    "keep": some(BOARD, 3, [0, 4], keep=(Piece(((0, 0), (1, 0))),)),
    "forbid": some(BOARD, 2, [0], [3, 5]),
    "forbid all but one": some(TINY, 3, (), [2]),
    "forbid a fit": some(ONE_SIDED, 2, [0], [1], min_size=3, fit=True),
    "forbid a fit alone": some(ONE_SIDED, 1, [0], [1], fit=True),
    "most solved": Question(BOARD, 2, maximize=True),
    "most refused": some(BOARD, 2, [0], range(1, 6), maximize=True),
}


def small_questions(boards: int) -> list[Question]:
    """The smallest come first."""
    puzzles = [random_puzzle(seed, cells=4 + seed % 6, groups=(3,), flip=seed % 4 > 0) for seed in range(boards)]
    questions = [*FEATURES.values(), *(Question(puzzle, 2 + len(puzzle.cells) // 8) for puzzle in puzzles)]
    return sorted(questions, key=lambda question: (len(question.puzzle.cells), question.pieces, len(question.required)))
