"""The symmetries of a packing problem, and counting up to them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from calsynth.kernel.boards import Mask
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.grids import Cell, transform, translate
from calsynth.packing.problem import Layout, Problem

_REMEMBERED_STATES = 1 << 20

_Kinds = Sequence[tuple[Sequence[Mask], int]]
"""For each kind of piece, its placements and its number of copies."""


@dataclass(frozen=True)
class Symmetry:
    """A motion that takes every packing to a packing."""

    placement: Mapping[Mask, Mask]
    kind: tuple[int, ...]
    """What each kind of piece becomes: a mirror exchanges one-sided twins."""


class Symmetries:
    """The motions that keep the region and the placed pieces where they are, and turn the set into itself."""

    def __init__(self, problem: Problem) -> None:
        self._board, self._kinds = problem.board, problem.inventory.kinds
        self._spare = problem.spare
        masks = {mask: self._board.cells_of(mask) for placements, _ in self._kinds for mask in (0, *placements)}
        self._group = []
        for motion in _motions(problem):
            moved = {mask: self._board.mask(map(motion.__getitem__, cells)) for mask, cells in masks.items()}
            if (kinds := _exchanged_kinds(self._kinds, moved)) is not None:
                self._group.append(Symmetry(moved, kinds))

    def __len__(self) -> int:
        return len(self._group)

    def images(self, layout: Layout) -> list[Layout]:
        """The distinct layouts that are symmetric to this one, itself included, in increasing order."""
        masks = iter(layout)
        by_kind = [list(islice(masks, copies)) for _, copies in self._kinds]
        images: set[tuple[Mask, ...]] = set()
        for symmetry in self._group:
            moved = sorted(
                (symmetry.kind[k], symmetry.placement[mask]) for k, own in enumerate(by_kind) for mask in own
            )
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
    cells, placed = problem.region.cells, set(map(frozenset, problem.placed))
    found = []
    for matrix in problem.region.grid.symmetries(flip=True):
        turned = [transform(cell, matrix) for cell in cells]
        shift = tuple(a - b for a, b in zip(cells[0], min(turned), strict=True))
        motion = {cell: translate(image, shift) for cell, image in zip(cells, turned, strict=True)}
        keeps_placed = {frozenset(map(motion.__getitem__, piece)) for piece in placed} == placed
        if keeps_placed and set(motion.values()) == set(cells) and motion not in found:
            found.append(motion)
    return found


def _exchanged_kinds(kinds: _Kinds, moved: Mapping[Mask, Mask]) -> tuple[int, ...] | None:
    """For each kind, the one that has its moved placements and as many copies; None if the set lacks one."""
    alike = defaultdict(list)
    for kind, (placements, copies) in enumerate(kinds):
        alike[frozenset(placements), copies].append(kind)
    exchanged = []
    for placements, copies in kinds:
        if not (twins := alike[frozenset(map(moved.__getitem__, placements)), copies]):
            return None
        exchanged.append(twins.pop(0))
    return tuple(exchanged)


def _cycles(kinds: _Kinds, symmetry: Symmetry) -> Iterator[tuple[Mask, Counter[int]]]:
    """The cells and the pieces of each cycle of placements that has no overlap and that the set can afford."""
    for first in ((kind, mask) for kind, (placements, _) in enumerate(kinds) for mask in placements):
        cycle, cells = [first], first[1]
        while (step := (symmetry.kind[cycle[-1][0]], symmetry.placement[cycle[-1][1]])) > first and not cells & step[1]:
            cycle.append(step)
            cells |= step[1]
        used = Counter(kind for kind, _ in cycle)
        if step == first and all(copies <= kinds[kind][1] for kind, copies in used.items()):
            yield cells, used
