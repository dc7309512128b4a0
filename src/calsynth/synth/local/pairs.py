"""New large pieces: random or annealed ones, from which a climb starts, and all the partners of a good piece."""

import random
from collections.abc import Iterator

from calsynth.kernel.boards import Mask
from calsynth.kernel.completing import Completer, Shapes, largest_first
from calsynth.kernel.layout_walk import LayoutWalk
from calsynth.model.budget import Budget
from calsynth.model.questions import Question

# The share of the area that the pair covers, and the first piece's share of that. The ranges are wide, so that starts
# differ, and they hold nearly all the calendar's good sets.
_PAIR_SHARE = 0.4, 0.6
_FIRST_SHARE = 0.5, 0.75
# The pair leaves at least this many cells for each other piece. Mostly monominoes would tile everything.
_MEAN_SIZE_OF_OTHERS = 1.7
# A pair with more layouts than this for each cell is slow to complete, and seldom refuses anything.
_LAYOUTS_PER_CELL = 2.5
# Changes that lower the number of layouts. Far fewer nearly always do, unless the rules allow no tight pair.
_MOST_TIGHTENINGS = 30

# Each walk draws these from a range, since each setting leads to other families of sets. With less weight on room the
# pieces are too tight to take any more, and with more they shrink to nothing.
_ROOM_WEIGHT, _PER_CELL = (0.7, 1.0), (0.0, 0.08)
_HOTTEST, _COLDEST = 0.25, 0.1
# On a calendar a walk takes about a third of a second. The limit on its steps is for larger boards.
_MOVES_PER_CELL, _STEPS_TO_WALK = 700, 500_000_000
# Walks often end in the same place, and then the climb goes further down this many choices.
_CHOICES_KEPT = 400
# Three pieces lead to more families than two, but two lead to the tightest.
_CHANCE_OF_A_THIRD = 0.75

_MONOMINO: Mask = 1


def random_pair(
    question: Question, fewest_pieces: int, completer: Completer, generator: random.Random, budget: Budget
) -> Shapes:
    """Two pieces that are grown a cell at a time, and then changed until they lie together in few ways."""

    def changed(piece: Mask, other: Mask, sizes: range, most_layouts: float) -> Mask:
        """A random change with which the pair still fits every required target, or else the piece as it is."""
        choices = [each for each in completer.changed(piece) if each.bit_count() in sizes]
        generator.shuffle(choices)
        fitting = (each for each in choices if 0 < completer.count_layouts(each, other, budget) <= most_layouts)
        return next(fitting, piece)

    area, least = question.puzzle.area, question.min_size
    cells_of_others = round((fewest_pieces - 2) * max(least, _MEAN_SIZE_OF_OTHERS))
    cells = min(round(generator.uniform(*_PAIR_SHARE) * area), area - cells_of_others)
    second_size = max(least, int(cells * (1 - generator.uniform(*_FIRST_SHARE))))
    first_size = max(least, cells - second_size)
    first = second = _MONOMINO
    for size in range(2, first_size + 1):
        first = changed(first, second, range(first.bit_count() + 1, size + 1), float("inf"))
        if second.bit_count() * first_size < size * second_size:
            second = changed(second, first, range(second.bit_count() + 1, size + 1), float("inf"))
    for _ in range(_MOST_TIGHTENINGS):
        layouts = completer.count_layouts(first, second, budget)
        if _is_tight(question, layouts):
            break
        first, second = second, changed(first, second, range(least, first.bit_count() + 1), layouts - 1)
    return largest_first((first, second))


def annealed(
    question: Question, pair: Shapes, fewest_pieces: int, completer: Completer, generator: random.Random, budget: Budget
) -> list[Shapes]:
    """The best of a walk from the pair, mostly with a third piece, to few layouts on the forbidden targets."""
    start = (*pair, _MONOMINO) if fewest_pieces > 2 and generator.random() < _CHANCE_OF_A_THIRD else pair
    walk = LayoutWalk(
        room_weight=generator.uniform(*_ROOM_WEIGHT),
        per_cell=generator.uniform(*_PER_CELL),
        hottest=_HOTTEST,
        coldest=_COLDEST,
        most_cells=question.puzzle.area - (fewest_pieces - len(start)) * question.min_size,
        moves=_MOVES_PER_CELL * len(question.puzzle.cells),
        kept=_CHOICES_KEPT,
        steps=_STEPS_TO_WALK,
    )
    return completer.walked(start, walk, generator.getrandbits(64), budget)


def partners(question: Question, piece: Mask, completer: Completer, budget: Budget) -> Iterator[Shapes | None]:
    """The piece with each shape that fits beside it, the smallest first. None stands for a pair that is not tight."""
    level = [_MONOMINO]
    while level:
        smaller, level, seen = level, [], set()
        for shape in smaller:
            for grown in completer.changed(shape):
                if grown.bit_count() > shape.bit_count() and grown not in seen:
                    seen.add(grown)
                    if layouts := completer.count_layouts(piece, grown, budget):
                        level.append(grown)
                        yield largest_first((piece, grown)) if _is_tight(question, layouts) else None


def _is_tight(question: Question, layouts: int) -> bool:
    return layouts <= _LAYOUTS_PER_CELL * len(question.puzzle.cells)
