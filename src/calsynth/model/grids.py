"""Grids: which cells touch, and how a piece may turn."""

import itertools
from dataclasses import dataclass, field

from calsynth.model.errors import unknown_name

Cell = tuple[int, ...]
"""(row, column), or (layer, row, column) on a cube grid."""

Matrix = tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Grid:
    name: str
    steps: tuple[Cell, ...] = field(repr=False, compare=False)
    rotations: tuple[Matrix, ...] = field(repr=False, compare=False)
    reflections: tuple[Matrix, ...] = field(repr=False, compare=False)

    @property
    def dimension(self) -> int:
        return len(self.steps[0])

    def symmetries(self, flip: bool) -> tuple[Matrix, ...]:
        """The turns that a piece may make, the identity first."""
        return self.rotations + self.reflections if flip else self.rotations

    def neighbours(self, cell: Cell) -> list[Cell]:
        return [translate(cell, step) for step in self.steps]


def translate(cell: Cell, shift: Cell) -> Cell:
    return tuple(a + b for a, b in zip(cell, shift, strict=True))


def transform(cell: Cell, matrix: Matrix) -> Cell:
    return tuple(sum(a * b for a, b in zip(row, cell, strict=True)) for row in matrix)


def _product(left: Matrix, right: Matrix) -> Matrix:
    columns = tuple(zip(*right, strict=True))
    return tuple(transform(row, columns) for row in left)


def _generate(name: str, step: Cell, turns: list[Matrix], mirror: Matrix) -> Grid:
    rotations = [_product(mirror, mirror)]
    for known in rotations:
        for turn in turns:
            if (product := _product(turn, known)) not in rotations:
                rotations.append(product)
    steps = dict.fromkeys(transform(step, rotation) for rotation in rotations)
    reflections = itertools.starmap(_product, itertools.product(rotations, [mirror]))
    return Grid(name, tuple(steps), tuple(rotations), tuple(reflections))


SQUARE = _generate("square", (0, 1), [((0, 1), (-1, 0))], mirror=((1, 0), (0, -1)))
HEX = _generate("hex", (0, 1), [((0, 1), (-1, 1))], mirror=((0, 1), (1, 0)))
CUBE = _generate(
    "cube",
    (0, 0, 1),
    [((1, 0, 0), (0, 0, 1), (0, -1, 0)), ((0, 1, 0), (-1, 0, 0), (0, 0, 1))],
    mirror=((1, 0, 0), (0, 1, 0), (0, 0, -1)),
)
GRIDS = {grid.name: grid for grid in (SQUARE, HEX, CUBE)}


def grid_named(name: str | Grid) -> Grid:
    """A grid stands for itself, so that a caller may give either."""
    if not isinstance(name, str):
        return name
    if (grid := GRIDS.get(name.strip().lower())) is None:
        raise unknown_name("grid", name, GRIDS)
    return grid
