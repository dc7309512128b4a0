"""Regions as people name or draw them."""

import contextlib
import math
import os
import re
from dataclasses import replace
from itertools import product
from pathlib import Path

from calsynth.model.answers import Answer
from calsynth.model.data_text import is_data
from calsynth.model.drawing_lines import drawing_lines
from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.grids import CUBE, SQUARE, Grid, grid_named
from calsynth.model.library import as_typed, read_set
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.piece_text import parse_region
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import LAYER_BREAK, Cells, Pieces, normalise

_BOX = re.compile(r"\s*(\d{1,9})(?:\s*[xX×*]\s*(\d{1,9}))(?:\s*[xX×*]\s*(\d{1,9}))?\s*")
_INLINE_REGION = re.compile(r"(?=[^#*/\n]*[#*/\n])[#*xX01.\-/ \n]*")


def load_region(source: FilePath, grid: Grid | str | None = None, flip: bool | None = None) -> Puzzle:
    """A box such as `6x10` or `3x4x5`, a file with a drawing, or a drawing such as `.##./####`, as a puzzle.

    The grid is square unless the region has layers. Pieces may be flipped, except on the cube grid.
    """
    text, grid = os.fspath(source), None if grid is None else grid_named(grid)
    if os.path.exists(text):
        name, drawing = Path(text).stem, read_text(text)
        with located(text):
            grid, cells = _read(as_typed(drawing), grid)
    elif _BOX.fullmatch(text) or _INLINE_REGION.fullmatch(text) or is_data(text):
        name = text.strip() if _BOX.fullmatch(text) else "the region"
        grid, cells = _read(text, grid)
    else:
        raise InputError(f"the region {quote(text)} is no box such as 6x10, no drawing such as ##./###, and no file")
    return Puzzle(name, grid, grid != CUBE if flip is None else flip, cells)


def load_region_and_set(
    region: FilePath, piece_set: FilePath, grid: Grid | str | None = None, flip: bool | None = None, exact: bool = True
) -> tuple[Puzzle, Pieces]:
    """Unless they are given, the set has a say in the rules: a puzzle brings its own, and solid pieces need cubes."""
    board = load_region(region, grid, flip)
    try:
        given = read_set(piece_set, board.grid, board.area if exact else None)
    except InputError as error:
        if grid is None:
            with contextlib.suppress(InputError):
                return load_region_and_set(region, piece_set, CUBE, flip, exact)
        raise error
    if not isinstance(given, Answer | Puzzle):
        return board, given
    own = given.puzzle if isinstance(given, Answer) else given
    if grid is None and board.grid == SQUARE:
        board = load_region(region, own.grid, flip)
    if board.grid != own.grid:
        raise InputError(f"the set is for a {own.grid.name} grid, but the region is on a {board.grid.name} one")
    return replace(board, flip=own.flip if flip is None else flip), given.pieces


def _box(*sides: int) -> Cells:
    check_limit(math.prod(sides), MAX_CELLS, "cells in the region")
    if not all(sides):
        raise InputError("every side of a box must be at least 1")
    return tuple(product(*map(range, sides)))


def _read(text: str, grid: Grid | None) -> tuple[Grid, Cells]:
    if not (named := _BOX.fullmatch(text)):
        layered = not is_data(text) and any(LAYER_BREAK in line for _, line in drawing_lines(text))
        grid = grid or (CUBE if layered else SQUARE)
        return grid, normalise(parse_region(text, grid))
    sides = [int(side) for side in named.groups() if side]
    grid = grid or (CUBE if len(sides) == 3 else SQUARE)
    if len(sides) > grid.dimension:
        raise InputError(f"a box with three sides needs the cube grid, not the {grid.name} one")
    return grid, _box(*[1] * (grid.dimension - len(sides)), *sides)
