"""What the generators share: the test that a move must pass, and the ways to change a shape by one cell."""

import random
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from calsynth.kernel.screening import Screen
from calsynth.model.budget import Budget
from calsynth.model.grids import Grid
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces, canonical, components
from calsynth.verify import set_problems

T = TypeVar("T")

_REMEMBERED = 1 << 16


class Workbench:
    """Its sets are the free pieces only, each in canonical form. The question's pieces to keep join them for tests."""

    def __init__(self, question: Question, seed: object, budget: Budget) -> None:
        self.question, self.puzzle, self.budget = question, question.puzzle, budget
        self.random = random.Random(str(seed))
        self.count = question.pieces - len(question.keep)
        self.area = self.puzzle.area - sum(piece.size for piece in question.keep)
        self.monomino = Piece(self.puzzle.cells[:1])
        self.tested = 0
        self._kept = tuple(map(self.shape, question.keep))
        self._screen = Screen(self.puzzle, self.shuffled(question.required))
        self._solves = lru_cache(_REMEMBERED)(self._solves_afresh)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        items = list(items)
        self.random.shuffle(items)
        return items

    def shape(self, piece: Piece) -> Piece:
        return canonical(piece, self.puzzle.grid, self.puzzle.flip)

    def allows(self, piece: Piece) -> bool:
        """The rules that hold all the way. A least size and distinct pieces can only be asked of the end."""
        too_large = piece.size > (self.question.max_size or piece.size)
        return not too_large and not self.question.broken_by(piece)

    def larger(self, piece: Piece) -> list[Piece]:
        """The allowed shapes with one cell more."""
        return list(filter(self.allows, _larger(piece, self.puzzle.grid, self.puzzle.flip)))

    def smaller(self, piece: Piece) -> list[Piece]:
        """The allowed shapes with one cell less."""
        return list(filter(self.allows, _smaller(piece, self.puzzle.grid, self.puzzle.flip)))

    def solves(self, pieces: Iterable[Piece]) -> bool:
        """Whether every required target has a tiling, with monominoes as fillers for any area that is missing."""
        self.budget.check()
        return self._solves(tuple(sorted(piece for piece in pieces if piece.size > 1)))

    def answers(self, pieces: Pieces) -> bool:
        """Whether the set obeys all the question's rules for pieces."""
        return not any(set_problems(self.question, self.question.keep + pieces))

    def _solves_afresh(self, pieces: Pieces) -> bool:
        self.tested += 1
        return self._screen.passes(self._kept + pieces, self.budget)


def replaced(pieces: Pieces, old: Iterable[Piece], new: Iterable[Piece]) -> Pieces:
    rest = list(pieces)
    for piece in old:
        rest.remove(piece)
    return (*rest, *new)


@lru_cache(_REMEMBERED)
def _larger(piece: Piece, grid: Grid, flip: bool) -> list[Piece]:
    fringe = {other for cell in piece.cells for other in grid.neighbours(cell)}.difference(piece.cells)
    return sorted({canonical(Piece((*piece.cells, cell)), grid, flip) for cell in fringe})


@lru_cache(_REMEMBERED)
def _smaller(piece: Piece, grid: Grid, flip: bool) -> list[Piece]:
    rests = (tuple(other for other in piece.cells if other != cell) for cell in piece.cells)
    return sorted({canonical(Piece(rest), grid, flip) for rest in rests if len(components(rest, grid)) == 1})
