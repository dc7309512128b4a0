"""Motions, and the other geometry that the free-form encodings need."""

import itertools
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from calsynth.model.grids import Cell, Grid, Matrix, transform
from calsynth.model.shapes import Cells

Motion = dict[Cell, Cell]
"""Where a motion takes those cells of the frame that it takes to the board."""


@lru_cache(maxsize=64)
def motions(frame: Cells, board: Cells, turns: tuple[Matrix, ...], least: int) -> list[Motion]:
    """Every motion that takes at least `least` cells of the frame to the board."""
    found = []
    for turn in turns:
        by_shift: dict[Cell, Motion] = defaultdict(dict)
        for cell in frame:
            turned = transform(cell, turn)
            for image in board:
                by_shift[difference(image, turned)][cell] = image
        found += [motion for _, motion in sorted(by_shift.items()) if len(motion) >= least]
    return found


def bounding_box(cells: Cells) -> Cells:
    return tuple(itertools.product(*(range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))))


def corner(cells: Collection[Cell]) -> Cell:
    """The least coordinate along each axis."""
    return tuple(map(min, zip(*cells, strict=True)))


def difference(cell: Cell, other: Cell) -> Cell:
    return tuple(a - b for a, b in zip(cell, other, strict=True))


@lru_cache(maxsize=1 << 12)
def neighbours(grid: Grid, cell: Cell) -> list[Cell]:
    return grid.neighbours(cell)


def rim(grid: Grid, cells: Collection[Cell], part: Collection[Cell]) -> list[Cell]:
    """Those of the cells that touch the part from outside."""
    return sorted({other for cell in part for other in neighbours(grid, cell) if other in cells}.difference(part))


def lines(grid: Grid, cells: Collection[Cell]) -> list[list[Cell]]:
    """The cells by rows, by columns, and along any other direction that the grid has."""
    found: dict[tuple[Cell, Cell], list[Cell]] = defaultdict(list)
    for step in grid.steps:
        if step > tuple(-part for part in step):
            axis = step.index(1)
            for cell in sorted(cells):
                found[step, difference(cell, tuple(cell[axis] * part for part in step))].append(cell)
    return list(found.values())
