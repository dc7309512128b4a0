"""A random walk over sets of a few rigid pieces, filled up with dominoes and monominoes."""

import math
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.annealing import Costs
from calsynth.kernel.boards import Mask, board_of, group_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_CELLS
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces

Rigid = tuple[Mask, ...]
"""The pieces of three cells or more, those with the fewest placements first. Equal shapes have equal masks."""

REFUSAL_COSTS = Costs(weight=2, per_doubling=0.4, count_cap=64)
"""A tiled forbidden target counts as two unsolved ones, and more with its layouts, which gives the walk a slope."""

# A set that takes more to score is passed over: it can be laid in so many ways that it refuses nothing.
_MOST_STEPS = 20_000
# Each rigid piece slows the scoring severalfold, and the calendar's records have no more than this.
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
    news: list[RigidSet]
    """The sets met that no earlier one of as many pieces matches, and the new ones that do everything."""


class RigidWalk:
    """Heeds a question's puzzle, targets and greatest size, and nothing else. Its sets have any of `counts` pieces."""

    def __init__(self, question: Question, counts: range, costs: Costs, seed: int) -> None:
        puzzle = question.puzzle
        self.question, self._counts, self._costs, self._board = question, counts, costs, board_of(puzzle)
        most_rigid = min(counts[-1], puzzle.area // counts[0] + 3, _MOST_RIGID)
        rules = _native.RigidRules(
            puzzle.flip, puzzle.area, counts[0], counts[-1], most_rigid, question.sizes.stop - 1, _MOST_STEPS
        )
        try:
            self._walk = _native.RigidWalk(self._board.native, group_masks(puzzle), rules, seed % 2**64)
        except ValueError as error:
            raise InputError(_UNSUITABLE) from error
        self.scored = 0
        self.relabel(puzzle)

    def relabel(self, board: Puzzle) -> None:
        """Goes on with this relabelling of the puzzle."""
        self.board = board
        self._walk.aim(self._costs.aim(self.question, board))

    def descend(self, start: RigidSet, moves: int, hot: float, cold: float, budget: Budget = UNLIMITED) -> Descent:
        """Cools from `start` or, if that is empty, from random pieces."""
        made = self._walk.descend(start.rigid, start.pieces, moves, hot, cold, budget.check)
        self.scored += made.scored
        best, *news = (
            RigidSet(tuple(each.rigid), each.pieces, each.energy, tuple(each.faults))
            for each in (made.best, *made.news)
        )
        return Descent(best, news)

    def pieces(self, found: RigidSet) -> Pieces:
        """The whole set."""
        small = _small_pieces(self.question.puzzle, found.pieces, found.rigid)
        return (*map(self._board.piece, found.rigid), *small)


class RigidJudge:
    """Scores a set by its pieces of three cells or more. The area and the number of pieces fix the others."""

    def __init__(self, question: Question, costs: Costs, most_steps: int) -> None:
        puzzle, self._question = question.puzzle, question
        self._small_area = puzzle.area - question.pieces
        aim = costs.aim(question, puzzle)
        try:
            self._judge = _native.make_rigid_judge(
                board_of(puzzle).native, group_masks(puzzle), puzzle.flip, aim, most_steps
            )
        except ValueError as error:
            raise InputError(_UNSUITABLE) from error

    def refused(self, rigid: Rigid, limit: float, budget: Budget = UNLIMITED) -> tuple[Target, ...] | None:
        """The forbidden targets without a tiling.

        None if the energy is above `limit`, the work above `most_steps`, or no small pieces complete the set.
        """
        question = self._question
        dominoes = self._small_area - sum(map(int.bit_count, rigid)) + len(rigid)
        if not 0 <= dominoes <= question.pieces - len(rigid):
            return None
        if (faults := self._judge.faults(rigid, dominoes, limit, budget.check)) is None:
            return None
        places = enumerate(question.forbidden, len(question.required))
        return tuple(target for place, target in places if place not in faults)

    def small_pieces(self, rigid: Rigid) -> Pieces:
        return _small_pieces(self._question.puzzle, self._question.pieces, rigid)


def _small_pieces(puzzle: Puzzle, pieces: int, rigid: Rigid) -> Pieces:
    small = pieces - len(rigid)
    dominoes = puzzle.area - sum(mask.bit_count() for mask in rigid) - small
    return (_DOMINO,) * dominoes + (_MONOMINO,) * (small - dominoes)
