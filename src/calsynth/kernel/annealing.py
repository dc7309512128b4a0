"""A random walk over sets, whose temperature and aim the caller steers."""

import math
from collections.abc import Callable
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, group_masks, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.limits import MAX_INVENTORY_BITS, check_limit
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces

_MOST_COUNTED = 5000


class Costs(NamedTuple):
    """A set's energy is one for each required target that it fails, plus `of` each forbidden target's tilings."""

    weight: float = 1
    per_doubling: float = 0
    count_cap: int = 1
    size_bonus: float = 0
    """`Walk` takes this off for each piece, times the square of its size."""

    def of(self, tilings: int) -> float:
        return self.weight * (1 + self.per_doubling * math.log2(min(tilings, self.count_cap))) if tilings else 0

    def aim(self, question: Question, board: Puzzle) -> _native.Aim:
        """`board` is the question's puzzle, or a relabelling of it."""
        aim = _native.Aim(open_masks(board, question.required), open_masks(board, question.forbidden), *self)
        aim.count_costs = _count_costs(*question.tilings or (1, None))
        return aim


def _count_costs(low: int, high: int | None) -> list[float]:
    """A required target costs 1 without a tiling, and otherwise more the greater the factor by which it is off."""
    low, high = min(low, _MOST_COUNTED), high if high and high < _MOST_COUNTED else None
    below = [math.log((low + 1) / (count + 1), low + 1) for count in range(low)]
    within = [0.0] * ((high or low) - low + 1)
    return below + within + ([math.log2(count / high) for count in range(high + 1, 3 * high)] if high else [])


def _shape_test(question: Question) -> Callable[[Mask], bool] | None:
    if not question.piece_rules:
        return None
    board = board_of(question.puzzle)
    return lambda mask: not question.broken_by(board.piece(mask))


class Walk:
    """For a question about tiling in which at least one piece is free to change."""

    def __init__(self, question: Question, seed: int) -> None:
        check_limit(question.pieces, MAX_INVENTORY_BITS, "pieces for annealing")
        puzzle = question.puzzle
        self._question, self._board = question, board_of(puzzle)
        rules = _native.PieceRules(
            flip=puzzle.flip,
            distinct=question.distinct,
            lawful=_shape_test(question),
            free_pieces=question.pieces - len(question.keep),
            min_size=question.sizes.start,
            max_size=question.sizes.stop - 1,
            tiny_size=0 if question.max_tiny is None else question.tiny_size,
            max_tiny=min(question.max_tiny or 0, question.pieces),
            kept=[self._board.shape(piece, puzzle.flip) for piece in question.keep],
        )
        self._walk = _native.Annealer(self._board.tiling, group_masks(puzzle), rules, seed % 2**64)
        self.aim(question, puzzle, Costs())

    def aim(self, question: Question, board: Puzzle, costs: Costs, budget: Budget = UNLIMITED) -> None:
        """Goes on with this question's targets in place of the first one's."""
        self._walk.aim(costs.aim(question, board), budget.check)

    def run(self, moves: int, temperature: float, budget: Budget = UNLIMITED) -> list[Pieces]:
        """The sets met that no earlier one matches, and the new ones that do everything."""
        return [self._set(parts) for parts in self._walk.run(moves, temperature, budget.check)]

    def restart(self) -> None:
        self._walk.restart()

    @property
    def pieces(self) -> Pieces:
        """Where the walk stands; empty until it has found a set that obeys the rules for pieces."""
        return self._set(parts) if (parts := self._walk.parts()) else ()

    @property
    def energy(self) -> float:
        return self._walk.energy()

    @property
    def scored(self) -> int:
        """How many sets have been scored so far, most of them only in part."""
        return self._walk.scored()

    def _set(self, parts: list[Mask]) -> Pieces:
        return (*self._question.keep, *map(self._board.piece, parts))
