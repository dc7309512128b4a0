"""The symmetries of a packing problem, and counting up to them."""

import operator
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from calsynth.kernel.boards import Mask, board_of
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.grids import Cell
from calsynth.packing.problem import Layout, Problem

_REMEMBERED_STATES = 1 << 20

_Kinds = Sequence[tuple[Sequence[Mask], int]]
"""For each kind of piece, its placements and its number of copies."""


@dataclass(frozen=True)
class Symmetry:
    """A motion that takes every packing to a packing."""

    move: Callable[[Sequence[Mask]], list[Mask]]
    kind: tuple[int, ...]
    """What each kind of piece becomes: a mirror exchanges one-sided twins."""


class Symmetries:
    """The motions that keep the region and the placed pieces where they are, and turn the set into itself."""

    def __init__(self, problem: Problem) -> None:
        self._board, self._kinds = problem.board, problem.inventory.kinds
        self._spare = problem.spare
        moves = map(self._board.mover, _motions(problem))
        exchanges = ((move, _exchanged_kinds(self._kinds, move)) for move in moves)
        self._group = [Symmetry(move, kinds) for move, kinds in exchanges if kinds is not None]

    def __len__(self) -> int:
        return len(self._group)

    def images(self, layout: Layout) -> list[Layout]:
        """The distinct layouts that are symmetric to this one, itself included, in increasing order."""
        kinds = list(chain.from_iterable([kind] * copies for kind, (_, copies) in enumerate(self._kinds)))
        images: set[tuple[Mask, ...]] = set()
        for symmetry in self._group:
            moved = sorted(zip(map(symmetry.kind.__getitem__, kinds), symmetry.move(layout), strict=True))
            images.add(tuple(mask for _, mask in moved))
        return [*sorted(images)]

    def count_classes(self, total: int, budget: Budget) -> int:
        """Burnside's lemma: the classes number the average, over the group, of the packings that stay the same."""
        classes, left_over = divmod(total + sum(self._count_fixed(each, budget) for each in self._group[1:]), len(self))
        if left_over:
            raise CalsynthError(f"{total:,} packings do not fall into whole classes under {len(self)} symmetries")
        return classes

    def _count_fixed(self, symmetry: Symmetry, budget: Budget) -> int:
        """A packing that stays the same is made of whole cycles of placements, so there are few to search."""
        for kind, (placements, copies) in enumerate(self._kinds):
            alone = copies == 1 and symmetry.kind[kind] == kind and not self._spare
            if alone and not any(map(operator.eq, placements, symmetry.move(placements))):
                return 0
        starting: defaultdict[Mask, list[tuple[Mask, Counter[int]]]] = defaultdict(list)
        usable: set[int] = set()
        for cells, used in _cycles(self._kinds, symmetry):
            starting[cells & -cells].append((cells, used))
            usable.update(used)
        if len(usable) < len(self._kinds) and not self._spare:
            return 0

        @lru_cache(_REMEMBERED_STATES)
        def count(free: Mask, left: tuple[int, ...]) -> int:
            if not free:
                return 1
            budget.check()
            total = 0
            for cells, used in starting[free & -free]:
                if cells & free == cells and all(left[kind] >= copies for kind, copies in used.items()):
                    total += count(free - cells, tuple(copies - used[kind] for kind, copies in enumerate(left)))
            return total

        return count(self._board.full, tuple(copies for _, copies in self._kinds))


def _motions(problem: Problem) -> list[dict[Cell, Cell]]:
    """The identity first. Motions that move all cells alike, as on a flat region among cubes, count once."""
    placed = set(map(frozenset, problem.placed))
    return [
        motion
        for motion in board_of(problem.region).symmetries()
        if {frozenset(map(motion.__getitem__, piece)) for piece in placed} == placed
    ]


def _exchanged_kinds(kinds: _Kinds, move: Callable[[Sequence[Mask]], list[Mask]]) -> tuple[int, ...] | None:
    """For each kind, the one that has its moved placements and as many copies; None if the set lacks one.

    Kinds that share a placement have all in common, unless one may be flipped and so has more.
    """
    alike = defaultdict(list)
    for kind, (placements, copies) in enumerate(kinds):
        alike[len(placements), copies].append(kind)
    exchanged = []
    for placements, copies in kinds:
        others, moved = alike[len(placements), copies], move(placements[:1])
        twins = (kind for kind in others if all(_among(kinds[kind][0], mask) for mask in moved))
        if (twin := next(twins, None)) is None:
            return None
        others.remove(twin)
        exchanged.append(twin)
    return tuple(exchanged)


def _among(placements: Sequence[Mask], mask: Mask) -> bool:
    place = bisect_left(placements, mask)
    return mask in placements[place : place + 1]


def _cycles(kinds: _Kinds, symmetry: Symmetry) -> Iterator[tuple[Mask, Counter[int]]]:
    """The cells and the pieces of each cycle of placements that has no overlap and that the set can afford."""
    moved = {mask: image for own, _ in kinds for mask, image in zip(own, symmetry.move(own), strict=True)}
    for first in ((kind, mask) for kind, (placements, _) in enumerate(kinds) for mask in placements):
        cycle, cells = [first], first[1]
        while (step := (symmetry.kind[cycle[-1][0]], moved[cycle[-1][1]])) > first and not cells & step[1]:
            cycle.append(step)
            cells |= step[1]
        used = Counter(kind for kind, _ in cycle)
        if step == first and all(copies <= kinds[kind][1] for kind, copies in used.items()):
            yield cells, used
