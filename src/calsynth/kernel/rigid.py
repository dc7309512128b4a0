"""A random walk over sets of a few rigid pieces, filled up with dominoes and monominoes."""

import math
from collections.abc import Iterable, Sequence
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

MOST_STEPS = 20_000
"""A set that takes more to score is passed over."""

_MOST_RIGID = 7
_UNSUITABLE = (
    f"rigid needs a square grid with a group of which one label stays open, "
    f"whose box has at most {MAX_CELLS} positions with a blank after each row"
)
_DOMINO, _MONOMINO = Piece(((0, 0), (0, 1))), Piece(((0, 0),))


class RigidSet(NamedTuple):
    rigid: Rigid = ()
    """Empty if no set could be scored."""
    pieces: int = 0
    energy: float = math.inf
    faults: tuple[int, ...] = ()
    """The targets that it gets wrong, by their places among the required and then the forbidden ones."""


NO_SET = RigidSet()


class Descent(NamedTuple):
    best: RigidSet
    last: RigidSet
    news: list[RigidSet]
    """The sets met that no earlier one of as many pieces matches, and the new ones that do everything."""


class RigidWalk:
    """Heeds a question's puzzle, targets and greatest size, and nothing else. Its sets have any of `counts` pieces."""

    def __init__(
        self, question: Question, counts: range, costs: Costs, seed: int, most_steps: int = MOST_STEPS
    ) -> None:
        puzzle = question.puzzle
        self.question, self._counts, self._costs, self._board = question, counts, costs, board_of(puzzle)
        most_rigid = min(counts[-1], puzzle.area // counts[0] + 3, _MOST_RIGID)
        rules = _native.RigidRules(
            puzzle.flip, puzzle.area, counts[0], counts[-1], most_rigid, question.sizes.stop - 1, most_steps
        )
        try:
            self._walk = _native.RigidWalk(self._board.native, group_masks(puzzle), rules, seed % 2**64)
        except ValueError as error:
            raise InputError(_UNSUITABLE) from error
        self.scored = 0
        self.relabel(puzzle)

    def relabel(self, board: Puzzle) -> None:
        """Goes on with this relabelling of the puzzle."""
        self.board, self._aim = board, self._costs.aim(self.question, board)
        self._walk.aim(self._aim)

    def weigh(self, weights: Sequence[float]) -> None:
        """Goes on with a factor on each target's cost, in the order of `RigidSet.faults`."""
        self._aim.target_weights = weights
        self._walk.aim(self._aim)

    def descend(self, start: RigidSet, moves: int, hot: float, cold: float, budget: Budget = UNLIMITED) -> Descent:
        """Cools from `start` or, if that is empty, from random pieces."""
        made = self._walk.descend(start.rigid, start.pieces, moves, hot, cold, budget.check)
        self.scored += made.scored
        best, last, *news = (
            RigidSet(tuple(each.rigid), each.pieces, each.energy, tuple(each.faults))
            for each in (made.best, made.last, *made.news)
        )
        return Descent(best, last, news)

    def replaced(self, found: RigidSet, place: int, piece: Mask) -> RigidSet:
        """A start with one rigid piece changed, and as nearly as many dominoes as may be. Empty if it is too large."""
        puzzle, rigid = self.question.puzzle, (*found.rigid[:place], piece, *found.rigid[place + 1 :])
        if (left := puzzle.area - sum(map(int.bit_count, rigid))) < 0:
            return NO_SET
        dominoes = min(_small_pieces(puzzle, found.pieces, found.rigid).count(_DOMINO), left // 2)
        return RigidSet(rigid, min(max(len(rigid) + left - dominoes, self._counts[0]), self._counts[-1]))

    def pieces(self, found: RigidSet) -> Pieces:
        """The whole set."""
        small = _small_pieces(self.question.puzzle, found.pieces, found.rigid)
        return (*map(self._board.piece, found.rigid), *small)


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
        (energy, faults), required = verdict, len(self._question.required)
        tiled = [1 << number - required for number in faults if number >= required]
        return RigidScore(energy, len(faults) - len(tiled), (1 << len(self._question.forbidden)) - 1 - sum(tiled))

    def small_pieces(self, rigid: Rigid) -> Pieces:
        return _small_pieces(self._question.puzzle, self._question.pieces, rigid)


def _small_pieces(puzzle: Puzzle, pieces: int, rigid: Rigid) -> Pieces:
    small = pieces - len(rigid)
    dominoes = puzzle.area - sum(mask.bit_count() for mask in rigid) - small
    return (_DOMINO,) * dominoes + (_MONOMINO,) * (small - dominoes)
