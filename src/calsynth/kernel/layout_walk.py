"""Anneals a few large pieces on their *layouts*, the ways in which they lie on the board together.

With f layouts on a forbidden target and r on a required one, the energy is

    mean(log2 f) - room_weight * log2(room) + per_cell * cells,    where room = mean(r ** -2) ** -0.5

So `room` is near the layouts of the tightest required targets, and pieces that miss one of those are never taken.
"""

from collections.abc import Callable
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question


class LayoutWalk(NamedTuple):
    """The settings of one walk."""

    room_weight: float
    per_cell: float
    hottest: float
    coldest: float
    most_cells: int
    """Of all the pieces together."""
    moves: int
    kept: int
    """How many choices of pieces it gives."""
    steps: int
    """It ends sooner if its moves take more than so many steps, of roughly a nanosecond each."""

    def run(
        self,
        question: Question,
        board: Puzzle,
        start: tuple[Mask, ...],
        allows: Callable[[Mask], bool] | None,
        seed: int,
        budget: Budget,
    ) -> tuple[list[tuple[float, list[Mask]]], int]:
        """The best pieces on the way, each choice with its energy and the lowest first; and the steps taken.

        `board` is the question's, or a relabelling of it.
        """
        required, forbidden = open_masks(board, question.required), open_masks(board, question.forbidden)
        settings, native = _native.LayoutWalkSettings(*self), board_of(question.puzzle).native
        return _native.walk_layouts(
            native, board.flip, required, forbidden, start, settings, allows, seed, budget.check
        )
