"""The sets whose two largest pieces are a given pair. native/climb/completer.hpp explains how they are listed."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.kernel.layout_walk import LayoutWalk
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces

Shapes = tuple[Mask, ...]
"""Each is given as its lowest placement, so equal shapes have equal masks. The first two are the *pair*."""

# A list of changes takes about 10 kB, and a climb keeps returning to some hundreds of shapes.
_SHAPES_REMEMBERED = 1 << 12
# Rules are slow, and each of those shapes has about a hundred changes.
_VERDICTS_REMEMBERED = 1 << 18
# Beside the pair, the kernel puts in the smaller pieces by itself.
_LEAST_SHAPE = 3


class Costs(NamedTuple):
    """A set's energy is one for each forbidden target that it tiles, plus these."""

    per_piece: float
    per_excess: float
    per_doubling: float
    """For each forbidden target that it tiles, times the binary logarithm of the pair's layouts that allow that."""


class Completion(NamedTuple):
    """A set that solves every required target."""

    shapes: Shapes
    """The pair and the other pieces of three cells or more, from large to small. The rest have one or two cells."""
    pieces: int
    excess: int
    """How many pieces, monominoes and tiny pieces it has more than the rules allow."""
    refused: tuple[Target, ...]
    energy: float


class Completer:
    """Heeds a question's targets and its built-in rules for pieces. No set has fewer pieces than `counts` allows."""

    def __init__(self, question: Question, counts: range, costs: Costs) -> None:
        puzzle = question.puzzle
        self._question, self._board = question, board_of(puzzle)
        cell = puzzle.cells[0]
        self._monomino, self._domino = Piece((cell,)), Piece((cell, next(iter(puzzle.grid.neighbours(cell)))))
        copies = 1 if question.distinct else puzzle.area
        rules = _native.SetRules(
            flip=puzzle.flip,
            distinct=question.distinct,
            area=puzzle.area,
            fewest_pieces=counts[0],
            most_pieces=counts[-1],
            most_monominoes=copies if question.allows_piece(self._monomino) else 0,
            most_dominoes=copies if question.allows_piece(self._domino) else 0,
            tiny_size=question.tiny_size,
            most_tiny=puzzle.area if question.max_tiny is None else min(question.max_tiny, puzzle.area),
        )
        has_rules = question.piece_rules or question.min_size > 1 or question.max_size
        # It holds no reference to `self`, since the garbage collector cannot see a cycle through the native object.
        self._allows = _shape_rule(question) if has_rules else None
        self._native = _native.make_completer(self._board.native, rules, _native.ClimbCosts(*costs), self._allows)
        self.changed = lru_cache(_SHAPES_REMEMBERED)(self._changed)
        self._steps_walked = 0
        self.aim(puzzle)

    def aim(self, board: Puzzle) -> None:
        """Goes on with this relabelling of the puzzle."""
        self.board = board
        self._native.aim(open_masks(board, self._question.required), open_masks(board, self._question.forbidden))

    def count_layouts(self, first: Mask, second: Mask, budget: Budget = UNLIMITED) -> int:
        """In how many ways the two pieces lie on the board together; or zero, if they miss a required target."""
        return self._native.count_layouts(first, second, budget.check)

    def walked(self, start: Shapes, walk: LayoutWalk, seed: int, budget: Budget = UNLIMITED) -> list[Shapes]:
        """The best shapes that a walk from these meets, as `complete` takes them."""
        rule = self._allows and self._may_be_met
        best, steps = walk.run(self._question, self.board, start, rule, seed, budget)
        self._steps_walked += steps
        least = max(_LEAST_SHAPE, self._question.min_size)
        choices = (largest_first(shapes) for _, shapes in best)
        return [(*shapes[:2], *(each for each in shapes[2:] if each.bit_count() >= least)) for shapes in choices]

    def complete(
        self, shapes: Shapes, steps: int, limit: float = math.inf, budget: Budget = UNLIMITED
    ) -> list[Completion]:
        """Keeps the pair, and each further shape with which the required targets can still be solved. Then it tries
        every way to add shapes no larger than the pair's, for about so many steps of roughly a nanosecond.

        It gives the sets that refuse every forbidden target; those with the fewest pieces yet for what they refuse;
        and for each pattern of refusals ever better ones with an energy below `limit`, even if they have an excess.
        """
        question, forbidden = self._question, self._question.forbidden
        if shapes[1].bit_count() < question.min_size or (question.distinct and shapes[0] == shapes[1]):
            return []
        return [
            Completion(
                largest_first(each.shapes),
                each.pieces,
                each.excess,
                tuple(forbidden[place] for place in each.refused),
                each.energy,
            )
            for each in self._native.complete(shapes, limit, steps, budget.check)
        ]

    def pieces(self, found: Completion) -> Pieces:
        """The whole set."""
        small = found.pieces - len(found.shapes)
        dominoes = self._question.puzzle.area - sum(map(int.bit_count, found.shapes)) - small
        shapes = map(self._board.piece, found.shapes)
        return (*shapes, *[self._domino] * dominoes, *[self._monomino] * (small - dominoes))

    @property
    def sets_scored(self) -> int:
        """Most of them only on a few targets."""
        return self._native.sets_scored

    @property
    def steps_taken(self) -> int:
        return self._native.steps_taken + self._steps_walked

    def _changed(self, shape: Mask) -> list[Mask]:
        """The shapes with one cell more, less or elsewhere that a search may meet.

        If the rules allow none with one more, as when they ban the domino, it grows by two.
        """
        changed = partial(_native.changed_shapes, self._board.native, flip=self._question.puzzle.flip)
        shapes, size = changed(shape), shape.bit_count()
        if not self._allows:
            return shapes
        allowed = list(filter(self._may_be_met, shapes))
        if size + 2 in self._question.sizes and all(each.bit_count() <= size for each in allowed):
            larger = (each for each in shapes if each.bit_count() > size)
            beyond = {each for step in larger for each in changed(step) if each.bit_count() == size + 2}
            allowed += filter(self._may_be_met, sorted(beyond))
        return allowed

    def _may_be_met(self, shape: Mask) -> bool:
        """Whether it is allowed, or too small and so may yet grow."""
        return shape.bit_count() < self._question.min_size or not self._allows or self._allows(shape)


def _shape_rule(question: Question) -> Callable[[Mask], bool]:
    board = board_of(question.puzzle)
    return lru_cache(_VERDICTS_REMEMBERED)(lambda shape: question.allows_piece(board.piece(shape)))


def largest_first(shapes: Iterable[Mask]) -> Shapes:
    return tuple(sorted(shapes, key=lambda shape: (shape.bit_count(), shape), reverse=True))
