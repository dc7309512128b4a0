"""A random walk over sets of a few rigid pieces, filled up with dominoes and monominoes."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.annealing import Costs
from calsynth.kernel.boards import Mask, board_of, group_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_CELLS
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces

Rigid = tuple[Mask, ...]
"""The pieces of three cells or more, those with the fewest placements first. Equal shapes have equal masks."""

REFUSAL_COSTS = Costs(weight=2, per_doubling=0.4, count_cap=64)

_UNSUITABLE = (
    f"rigid needs a square grid with a group of which one label stays open, "
    f"whose box has at most {MAX_CELLS} positions with a blank after each row"
)
_DOMINO, _MONOMINO = Piece(((0, 0), (0, 1))), Piece(((0, 0),))


class Descent(NamedTuple):
    best: Rigid
    """Empty if no set could be scored."""
    energy: float
    news: list[Rigid]
    """The sets met that no earlier one matches, and the new ones that do everything."""
    scored: int


class RigidWalk:
    """Heeds a question's puzzle, targets, number of pieces and greatest size, and nothing else."""

    def __init__(self, question: Question, most_rigid: int, costs: Costs, seed: int) -> None:
        puzzle = question.puzzle
        self._question, self._costs, self._board = question, costs, board_of(puzzle)
        rules = _native.RigidRules(puzzle.flip, puzzle.area, question.pieces, most_rigid, question.sizes.stop - 1)
        try:
            self._walk = _native.RigidWalk(self._board.native, group_masks(puzzle), rules, seed % 2**64)
        except ValueError as error:
            raise InputError(_UNSUITABLE) from error
        self._aimed_at: Puzzle | None = None

    def descend(
        self, board: Puzzle, start: Rigid, moves: int, hot: float, cold: float, budget: Budget = UNLIMITED
    ) -> Descent:
        """Cools from `start` or, if that is empty, from random pieces. `board` may be a relabelling of the puzzle."""
        if board != self._aimed_at:
            self._walk.aim(self._costs.aim(self._question, board))
            self._aimed_at = board
        made = self._walk.descend(start, moves, hot, cold, budget.check)
        return Descent(tuple(made.best), made.energy, list(map(tuple, made.news)), made.scored)

    def pieces(self, rigid: Rigid) -> Pieces:
        """The whole set."""
        return (*map(self._board.piece, rigid), *_small_pieces(self._question, rigid))


class RigidScore(NamedTuple):
    energy: float
    unsolved: int
    refused: int
    """Bit i stands for the question's i-th forbidden target."""


class RigidJudge:
    """Scores a set by its pieces of three cells or more. The area and the number of pieces fix the others."""

    def __init__(self, question: Question, costs: Costs = REFUSAL_COSTS, most_steps: int = 100_000) -> None:
        puzzle, self._question = question.puzzle, question
        self._small_area = puzzle.area - question.pieces
        aim = costs.aim(question, puzzle)
        try:
            self._judge = _native.make_rigid_judge(
                board_of(puzzle).native, group_masks(puzzle), puzzle.flip, aim, most_steps
            )
        except ValueError as error:
            raise InputError(_UNSUITABLE) from error

    def score(self, pieces: Iterable[Mask], limit: float = math.inf, budget: Budget = UNLIMITED) -> RigidScore | None:
        """None if the energy is above `limit`, the work above `most_steps`, or no small pieces complete the set."""
        rigid = [mask for mask in pieces if mask.bit_count() > 2]
        dominoes = self._small_area - sum(map(int.bit_count, rigid)) + len(rigid)
        if not 0 <= dominoes <= self._question.pieces - len(rigid):
            return None
        if (verdict := self._judge.score(rigid, dominoes, limit, budget.check)) is None:
            return None
        energy, unsolved, refused = verdict
        return RigidScore(energy, unsolved, sum(1 << number for number in refused))

    def small_pieces(self, rigid: Rigid) -> Pieces:
        return _small_pieces(self._question, rigid)


def _small_pieces(question: Question, rigid: Rigid) -> Pieces:
    small = question.pieces - len(rigid)
    dominoes = question.puzzle.area - sum(mask.bit_count() for mask in rigid) - small
    return (_DOMINO,) * dominoes + (_MONOMINO,) * (small - dominoes)
