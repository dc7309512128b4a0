"""A set that obeys the rules for pieces, wherever it may fit. Where no set solves a soft target, it is an optimum."""

from collections.abc import Iterator
from functools import cache

from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces, canonical, canonical_set, has_hole
from calsynth.verify import set_problems


def any_set(question: Question) -> Pieces:
    """Empty if the rules allow none."""
    puzzle = question.puzzle
    kept = canonical_set(question.keep, puzzle.grid, puzzle.flip)
    supply = {
        size: [shape for shape in shapes if shape not in kept] if question.distinct else shapes * question.pieces
        for size, shapes in enumerate(_shapes_by_size(question), 1)
    }

    @cache
    def choose(count: int, area: int, size: int) -> Pieces | None:
        """So many pieces with this area, none smaller than the size."""
        if not count and (not area or question.fit):
            return ()
        if size in supply and 0 < count * size <= area:
            for taken in reversed(range(min(count, len(supply[size])) + 1)):
                if (rest := choose(count - taken, area - taken * size, size + 1)) is not None:
                    return (*supply[size][:taken], *rest)
        return None

    free = choose(question.pieces - len(kept), puzzle.area - sum(piece.size for piece in kept), question.min_size)
    pieces = canonical_set([*kept, *(free or ())], puzzle.grid, puzzle.flip)
    return () if any(set_problems(question, pieces)) else pieces


def _shapes_by_size(question: Question) -> Iterator[list[Piece]]:
    """As many of each size as a set could need."""
    grid, flip = question.puzzle.grid, question.puzzle.flip
    shapes, enough = [Piece(((0,) * grid.dimension,))], question.pieces if question.distinct else 1
    for _ in range(1, question.sizes.stop):
        yield shapes
        larger: dict[Piece, None] = {}
        for shape, cell in ((s, beside) for s in shapes for own in s.cells for beside in grid.neighbours(own)):
            if len(larger) == enough:
                break
            if cell not in shape.cells and not has_hole(grown := Piece((*shape.cells, cell)), grid):
                larger[canonical(grown, grid, flip)] = None
        shapes = list(larger)
