"""Pieces, and the geometry of sets of cells."""

import itertools
import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from calsynth.model.display import drawn_by
from calsynth.model.grids import SQUARE, Cell, Grid

Cells = tuple[Cell, ...]
"""Cells in reading order."""

LAYER_BREAK = "//"


@dataclass(frozen=True, order=True)
class Piece:
    """A piece as drawn. `str(piece)` is its notation, such as `###/#..`.

    Tuples are its cells. It may also be given as rows, or as nested lists or an array of either cells or 0 and 1.
    """

    cells: Cells
    two_sided: bool = False
    """May be flipped even where the puzzle forbids flips: `~` in the notation."""

    def __post_init__(self) -> None:
        given: Iterable[Any] = self.cells
        cells = list(given)
        if cells and not (isinstance(cells[0], tuple) and cells[0] and type(cells[0][0]) is not bool):
            from calsynth.model.piece_data import piece_of_value  # That module needs this one.

            piece = piece_of_value(given if isinstance(given, str) else cells)
            cells = list(piece.cells)
            object.__setattr__(self, "two_sided", self.two_sided or piece.two_sided)
        object.__setattr__(self, "cells", normalise(cells))

    @property
    def size(self) -> int:
        return len(self.cells)

    def __str__(self) -> str:
        rows = draw_rows(dict.fromkeys(self.cells, "#"), empty=".")
        return ("~" if self.two_sided else "") + "/".join("" if row == LAYER_BREAK else row for row in rows)


Pieces = tuple[Piece, ...]


class PieceSet(tuple[Piece, ...]):
    """A tuple of pieces that knows its grid, so that a notebook can draw it."""

    grid: Grid = SQUARE

    def __new__(cls, pieces: Iterable[Piece] = (), grid: Grid = SQUARE) -> "PieceSet":
        made = super().__new__(cls, pieces)
        if grid != made.grid:  # An attribute of its own takes more memory than the tuple.
            made.grid = grid
        return made

    _repr_svg_ = drawn_by("set_svg")


def normalise(cells: Iterable[Cell]) -> Cells:
    """The cells moved so that every coordinate starts at zero."""
    return tuple(sorted(zip(*map(_from_zero, zip(*cells, strict=True)), strict=True)))


def _from_zero(coordinates: Sequence[int]) -> list[int]:
    least = min(coordinates)
    return [coordinate - least for coordinate in coordinates]


def box_volume(cells: Iterable[Cell]) -> int:
    """How many positions a drawing of the cells has, filled or not."""
    return math.prod(max(axis) + 1 for axis in zip(*cells, strict=True))


def orientations(piece: Piece, grid: Grid, flip: bool) -> list[Cells]:
    """The distinct ways that a piece can lie, starting with the way it is drawn."""
    symmetries = grid.symmetries(flip or piece.two_sided)
    # The matrices have only a few different rows, and each row gives one coordinate of every cell.
    rows = {row for matrix in symmetries for row in matrix}
    axes = {row: _from_zero([sum(map(operator.mul, row, cell)) for cell in piece.cells]) for row in rows}
    return list(dict.fromkeys(tuple(sorted(zip(*map(axes.__getitem__, matrix), strict=True))) for matrix in symmetries))


@lru_cache(maxsize=4096)
def canonical(piece: Piece, grid: Grid, flip: bool) -> Piece:
    """One fixed drawing for all pieces that can lie in the same ways."""
    turned = orientations(piece, grid, flip)
    gains_by_flipping = piece.two_sided and len(turned) > len(orientations(Piece(piece.cells), grid, flip))
    return Piece(min(turned), gains_by_flipping)


def canonical_set(pieces: Iterable[Piece], grid: Grid, flip: bool) -> Pieces:
    """One fixed value for all sets of the same shapes, largest piece first."""
    return tuple(sorted((canonical(piece, grid, flip) for piece in pieces), key=lambda piece: (-piece.size, piece)))


def components(cells: Iterable[Cell], grid: Grid) -> list[Cells]:
    """The connected parts, in the order of their first cells."""
    unseen = set(cells)
    parts = []
    while unseen:
        part = [min(unseen)]
        unseen.remove(part[0])
        for cell in part:
            reached = unseen.intersection(grid.neighbours(cell))
            unseen -= reached
            part.extend(reached)
        parts.append(tuple(sorted(part)))
    return parts


def has_hole(piece: Piece, grid: Grid) -> bool:
    """Whether some empty cell cannot be reached from outside by steps between neighbours."""
    box = itertools.product(*(range(-1, max(axis) + 2) for axis in zip(*piece.cells, strict=True)))
    return len(components(set(box) - set(piece.cells), grid)) > 1


def token_rows(marks: Mapping[Cell, str], empty: str) -> list[list[str]]:
    """The marks as rows from the origin. On a cube grid, a row of `//` alone stands between layers."""
    *depth, height, width = (max(axis) + 1 for axis in zip(*marks, strict=True))
    rows: list[list[str]] = []
    for layer in itertools.product(*map(range, depth)):
        if rows:
            rows.append([LAYER_BREAK])
        rows += [[marks.get((*layer, row, column), empty) for column in range(width)] for row in range(height)]
    return rows


def draw_rows(marks: Mapping[Cell, str], empty: str) -> list[str]:
    """`token_rows` for marks of one character, each row as a string."""
    return ["".join(row) for row in token_rows(marks, empty)]
