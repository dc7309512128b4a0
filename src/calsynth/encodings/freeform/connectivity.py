"""Three ways to say that a set of cells is connected. `inside[c]` says that cell c belongs to it."""

import itertools
from collections.abc import Callable, Collection, Mapping

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.geometry import neighbours, rim
from calsynth.model.grids import Cell, Grid
from calsynth.model.shapes import components

Literals = Mapping[Cell, int]

Reach = Callable[[Builder, Grid, Literals, Literals, int], None]
"""Says that every cell inside is joined to a root, by a path inside. A path of so many steps must be allowed."""


def first_cell(builder: Builder, inside: Literals) -> tuple[Literals, Literals]:
    """For each cell, the literals "the set begins here" and "the set has begun here or before"."""
    begins, begun = {}, {}
    before: list[int] = []
    for cell, literal in inside.items():
        begins[cell] = -builder.any_of([-literal, *before])
        begun[cell] = builder.any_of([literal, *before])
        before = [begun[cell]]
    return begins, begun


def layers(builder: Builder, grid: Grid, inside: Literals, roots: Literals, steps: int) -> None:
    """A cell within d steps of a root is inside, and it or a neighbour is within d − 1. All are within `steps`."""
    near = roots
    for _ in range(steps):
        nearer, near = near, {cell: builder.fresh() for cell in inside}
        for cell, literal in near.items():
            builder.clause([-literal, inside[cell]])
            builder.clause([-literal, *(nearer[other] for other in (cell, *neighbours(grid, cell)) if other in nearer)])
    for cell, literal in inside.items():
        if near.get(cell) != literal:
            builder.clause([-literal, near[cell]] if cell in near else [-literal])


def distance(builder: Builder, grid: Grid, inside: Literals, roots: Literals, steps: int) -> None:
    """Every cell has a number in binary. One that is inside and no root has a parent: inside, with a lower number."""
    bits = range(max(1, steps.bit_length()))
    number = {cell: [builder.fresh() for _ in bits] for cell in inside}
    for cell, literal in inside.items():
        if roots.get(cell) == literal:
            continue
        parents = {other: builder.fresh() for other in neighbours(grid, cell) if other in inside}
        builder.clause([-literal, *([roots[cell]] if cell in roots else []), *parents.values()])
        for other, parent in parents.items():
            builder.clause([-parent, inside[other]])
            # Lower from this bit on: the parent's bit is not the greater, and a later bit breaks a tie.
            lower = [[parent], *([builder.fresh()] for _ in bits[1:]), []]
            for ([here], later), mine, theirs in zip(
                itertools.pairwise(lower), number[cell], number[other], strict=True
            ):
                builder.clause([-here, mine, -theirs])
                builder.clause([-here, mine, *later])
                builder.clause([-here, -theirs, *later])


def cut(builder: Builder, grid: Grid, inside: Literals, part: Collection[Cell], stranger: Cell) -> None:
    """If a cell of the part and the stranger are both inside, so is a cell of a fence between them."""
    around = rim(grid, inside, part)
    beyond = next(side for side in components(set(inside).difference(around), grid) if stranger in side)
    fence = [inside[cell] for cell in around if not set(beyond).isdisjoint(neighbours(grid, cell))]
    here, there = (builder.any_of([inside[cell] for cell in side]) for side in (part, beyond))
    builder.clause([-here, -there, *fence])
