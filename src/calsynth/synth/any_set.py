"""A set that obeys the rules for pieces, wherever it may fit. Where no set solves a soft target, it is an optimum."""

from collections.abc import Iterable, Iterator
from functools import cache

from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces, canonical, canonical_set
from calsynth.verify import set_problems

_SPARE_PARENTS = 12


def any_set(question: Question, budget: Budget = UNLIMITED) -> Pieces:
    """Empty if the rules allow none, or if rules on shapes leave so few that it finds none."""
    puzzle, free = question.puzzle, question.pieces - len(question.keep)
    kept = canonical_set(question.keep, puzzle.grid, puzzle.flip)
    supply = {
        size: [shape for shape in shapes if shape not in kept] if question.distinct else shapes * question.pieces
        for size, shapes in enumerate(_shapes_by_size(question, budget), 1)
    }

    @cache
    def choose(count: int, area: int, size: int) -> Pieces | None:
        """So many pieces with this area, none smaller than the size."""
        if not count and (not area or question.fit):
            return ()
        if size in supply and 0 < count * size <= area:
            for taken in reversed(range(min(count, len(supply[size])) + 1)):
                if size <= question.tiny_size and question.excess_tiny(kept, free - count + taken):
                    continue
                if (rest := choose(count - taken, area - taken * size, size + 1)) is not None:
                    return (*supply[size][:taken], *rest)
        return None

    chosen = choose(free, puzzle.area - sum(piece.size for piece in kept), question.min_size)
    pieces = canonical_set([*kept, *(chosen or ())], puzzle.grid, puzzle.flip)
    return () if any(set_problems(question, pieces)) else pieces


def _shapes_by_size(question: Question, budget: Budget) -> Iterator[list[Piece]]:
    """As many lawful ones of each size as a set could need. Where those are too few, others are grown as well."""
    grid, flip = question.puzzle.grid, question.puzzle.flip
    enough = question.pieces if question.distinct else 1
    grown: Iterable[Piece] = [Piece(((0,) * grid.dimension,))]
    for _ in range(1, question.sizes.stop):
        lawful: dict[Piece, None] = {}
        others: dict[Piece, None] = {}
        for shape in (canonical(piece, grid, flip) for piece in grown):
            budget.check()
            (others if question.broken_by(shape) else lawful)[shape] = None
            if len(lawful) == enough:
                others = {}
                break
        yield list(lawful)
        parents = [*lawful, *list(others)[:_SPARE_PARENTS]]
        grown = (
            Piece((*p.cells, c)) for p in parents for at in p.cells for c in grid.neighbours(at) if c not in p.cells
        )
