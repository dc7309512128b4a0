"""Which targets a set misses, for searches that ask it of many sets and mostly hear "some"."""

from collections.abc import Iterable
from functools import lru_cache

from calsynth import _native
from calsynth.kernel.boards import board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece

_SHAPES_REMEMBERED = 1 << 13


class Screen:
    """Keeps the placements of the shapes that it has met, and tries the target that was missed last first.

    A set may be partial: monominoes fill the rest.
    """

    def __init__(self, puzzle: Puzzle, targets: Iterable[Target]) -> None:
        self._board = board_of(puzzle)
        self._targets = list(dict.fromkeys(targets))
        opens = open_masks(puzzle, self._targets)
        self._screen = _native.Screen(self._board.tiling, opens, puzzle.flip)
        self._on_board = lru_cache(_SHAPES_REMEMBERED)(lambda shape: self._board.placements(shape, puzzle.flip)[:1])

    def passes(self, shapes: Iterable[Piece], budget: Budget = UNLIMITED) -> bool:
        return not self.missed_by(shapes, 1, budget)

    def missed_by(self, shapes: Iterable[Piece], most: int | None = None, budget: Budget = UNLIMITED) -> list[Target]:
        """The targets that the set cannot tile, or any `most` of them."""
        shapes = sorted(shapes, key=lambda shape: not shape.two_sided)
        pieces = [mask for shape in shapes for mask in self._on_board(shape)]
        if len(pieces) < len(shapes):
            return self._targets[:most]
        two_sided, most = sum(shape.two_sided for shape in shapes), len(self._targets) if most is None else most
        return [self._targets[number] for number in self._screen.missed(pieces, two_sided, most, budget.check)]
