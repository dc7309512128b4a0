"""Cells as points and polygons in the plane. Neighbouring centres are one unit apart, and y points down."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from calsynth.model.grids import HEX, Cell, Grid

Point = complex
Loop = list[Point]
"""The corners of a polygon, with its inside on the right."""

Edge = tuple[Point, Point]

_LAYER_GAP = 1


class Box(NamedTuple):
    corner: Point
    width: float
    height: float

    @property
    def middle(self) -> Point:
        return self.corner + complex(self.width, self.height) / 2


class Figure:
    """Some cells, laid flat. The layers of a cube grid lie side by side, each `layer_width` cells wide."""

    def __init__(self, grid: Grid, cells: Iterable[Cell], layer_width: int | None = None) -> None:
        cells = list(cells)
        self.layer_width = layer_width or max(cell[-1] for cell in cells) + 1
        self.sides = 6 if grid == HEX else 4
        self.centres = {cell: self._centre(cell) for cell in cells}
        radius = 0.5 / math.cos(math.pi / self.sides)
        angles = [(2 * corner + 1) * math.pi / self.sides for corner in range(self.sides)]
        self.tile: Loop = [complex(math.cos(angle), math.sin(angle)) * radius for angle in angles]
        """One cell, centred on the origin."""
        self._edges = [edge for centre in self.centres.values() for edge in _sides([centre + c for c in self.tile])]

    def _centre(self, cell: Cell) -> Point:
        *layer, row, column = cell
        if self.sides == 6:
            return complex(column - row / 2, row * math.sqrt(3) / 2)
        return complex(column + sum(layer) * (self.layer_width + _LAYER_GAP), row)

    @property
    def box(self) -> Box:
        xs, ys = [start.real for start, _ in self._edges], [start.imag for start, _ in self._edges]
        return Box(complex(min(xs), min(ys)), max(xs) - min(xs), max(ys) - min(ys))

    def seams(self) -> list[Edge]:
        """The edges between two of the cells, each once."""
        places = {_place(start, end): (start, end) for start, end in self._edges}
        return [edge for place, edge in places.items() if place[::-1] in places and place < place[::-1]]

    def outline(self, inset: float = 0) -> list[Loop]:
        """The border and any holes, moved inwards by `inset`. Cells that touch only at a corner are kept apart."""
        places = {_place(start, end) for start, end in self._edges}
        leaving: dict[tuple[int, int], list[Edge]] = {}
        for start, end in self._edges:
            if _place(end, start) not in places:
                leaving.setdefault(_key(start), []).append((start, end))
        unused = dict.fromkeys(edge for edges in leaving.values() for edge in edges)
        loops = []
        while unused:
            edge, corners = next(iter(unused)), []
            while edge in unused:
                del unused[edge]
                heading = edge[1] - edge[0]
                _, edge = max(
                    ((((end - start) / heading).imag, (start, end)) for start, end in leaving[_key(edge[1])]),
                    key=lambda turn: turn[0],
                )
                if abs(((edge[1] - edge[0]) / heading).imag) > 1e-6:
                    corners.append(edge[0])
            loops.append(inset_loop(corners, inset))
        return loops


def inset_loop(loop: Loop, distance: float) -> Loop:
    moved = []
    for before, corner, after in triples(loop):
        first, second = 1j * unit(corner - before), 1j * unit(after - corner)
        moved.append(corner + distance * (first + second) / (1 + (first / second).real))
    return moved


def area(loop: Loop) -> float:
    """Negative for a hole."""
    return sum((corner.conjugate() * after).imag for corner, after in _sides(loop)) / 2


def triples(loop: Loop) -> list[tuple[Point, Point, Point]]:
    """Each corner between the one before and the one after."""
    return list(zip(loop[-1:] + loop[:-1], loop, loop[1:] + loop[:1], strict=True))


def unit(vector: Point) -> Point:
    return vector / abs(vector)


def shelve(boxes: Sequence[Box], width: float, gap: float) -> tuple[list[Point], Box]:
    """Shifts that put the boxes in centred rows of at most `width`, and the box that then holds them all."""
    rows: list[list[Box]] = []
    for box in boxes:
        if not rows or _length([*rows[-1], box], gap) > width + 1e-6:
            rows.append([])
        rows[-1].append(box)
    widest = max(_length(row, gap) for row in rows)
    shifts, top = [], 0.0
    for row in rows:
        left, height = (widest - _length(row, gap)) / 2, max(box.height for box in row)
        for box in row:
            shifts.append(complex(left, top + (height - box.height) / 2) - box.corner)
            left += box.width + gap
        top += height + gap
    return shifts, Box(0j, widest, top - gap)


def _length(row: list[Box], gap: float) -> float:
    return sum(box.width + gap for box in row) - gap


def _sides(loop: Loop) -> list[Edge]:
    return [(corner, after) for _, corner, after in triples(loop)]


def _key(point: Point) -> tuple[int, int]:
    """Exact despite rounding errors: on either grid, corners lie on halves across and are far apart downwards."""
    return round(point.real * 2), round(point.imag * 2 * math.sqrt(3))


def _place(start: Point, end: Point) -> tuple[tuple[int, int], tuple[int, int]]:
    return _key(start), _key(end)
