"""Regions as people name or draw them, and the pieces that they place in them beforehand."""

import contextlib
import math
import os
import re
import textwrap
from dataclasses import replace
from itertools import product
from pathlib import Path

from calsynth.model.answers import Answer
from calsynth.model.drawing_lines import closed_up, drawing_lines
from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.grids import CUBE, SQUARE, Cell, Grid, grid_named
from calsynth.model.library import read_set
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_text import parse_region
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import LAYER_BREAK, Cells, Pieces, components, normalise

_BOX = re.compile(r"\s*(\d{1,9})(?:\s*[xX×*]\s*(\d{1,9}))(?:\s*[xX×*]\s*(\d{1,9}))?\s*")
_INLINE_REGION = re.compile(r"[#xX.\-/ \n]*[#/\n][#xX.\-/ \n]*")
_COMMENT = re.compile(r"\s*(#|//) +[^\W\d]{2}")
_FREE, _BLANK = "#x*█■", ".-· "


def load_region(source: FilePath, grid: Grid | str | None = None, flip: bool | None = None) -> Puzzle:
    """A box such as `6x10` or `3x4x5`, a file with a drawing, or a drawing such as `.##./####`, as a puzzle.

    The grid is square unless the region has layers. Pieces may be flipped, except on the cube grid.
    """
    text, grid = os.fspath(source), grid_named(grid) if isinstance(grid, str) else grid
    if os.path.exists(text):
        name, drawing = Path(text).stem, read_text(text)
        with located(text):
            grid, cells = _read(drawing, grid)
    elif _BOX.fullmatch(text) or _INLINE_REGION.fullmatch(text):
        name = text.strip() if _BOX.fullmatch(text) else "the region"
        grid, cells = _read(text, grid)
    else:
        raise InputError(f"the region {quote(text)} is no box such as 6x10, no drawing such as ##./###, and no file")
    return Puzzle(name, grid, grid != CUBE if flip is None else flip, cells)


def load_region_and_set(
    region: FilePath, piece_set: FilePath, grid: Grid | str | None = None, flip: bool | None = None
) -> tuple[Puzzle, Pieces]:
    """Unless they are given, the set has a say in the rules: a puzzle brings its own, and solid pieces need cubes."""
    board = load_region(region, grid, flip)
    try:
        given = read_set(piece_set, board.grid, board.area)
    except InputError as error:
        if grid is None:
            with contextlib.suppress(InputError):
                return load_region_and_set(region, piece_set, CUBE, flip)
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


def load_placed(source: FilePath, region: Puzzle) -> tuple[Cells, ...]:
    """The cells of each piece in a drawing, or in a file with one. Touching cells with one letter are a piece.

    `#` and `x` are free cells, `.` and `-` are anything. A drawing that shows the whole region is laid over it;
    any other starts at the region's first row and column.
    """
    text = os.fspath(source)
    if os.path.exists(text):
        drawing = read_text(text)
        with located(text):
            return _lettered(_marks(drawing, region.grid), region)
    if re.search(r"\w\.[a-z]{3}$", text) and not text.endswith("xxx"):
        raise InputError(f"cannot read {text}: no such file")
    return _lettered(_marks(text, region.grid), region)


def _read(text: str, grid: Grid | None) -> tuple[Grid, Cells]:
    if not (named := _BOX.fullmatch(text)):
        grid = grid or (CUBE if any(LAYER_BREAK in line for _, line in drawing_lines(text)) else SQUARE)
        return grid, normalise(parse_region(text, grid))
    sides = [int(side) for side in named.groups() if side]
    grid = grid or (CUBE if len(sides) == 3 else SQUARE)
    if len(sides) > grid.dimension:
        raise InputError(f"a box with three sides needs the cube grid, not the {grid.name} one")
    return grid, _box(*[1] * (grid.dimension - len(sides)), *sides)


def _marks(text: str, grid: Grid) -> dict[Cell, str]:
    """`drawing_lines` will not do here: it would take a row such as `###PP` for a comment."""
    check_limit(len(text), MAX_DRAWING_BOX, "characters in a drawing")
    lines = [re.sub(r"\s", " ", line).rstrip() for line in text.expandtabs().split("\n")]
    drawing = textwrap.dedent("\n".join(line for line in lines if not _COMMENT.match(line))).strip("\n")
    layers = re.split(rf"\n*{LAYER_BREAK}\n*|\n\n+", drawing) if grid == CUBE else [re.sub("\n+", "\n", drawing)]
    marks = {}
    for layer, rows in enumerate(layers):
        for row, line in enumerate(closed_up(re.split("[/\n]", rows))):
            for column, mark in enumerate(line):
                if mark.isalpha() or mark in _FREE:
                    marks[(layer, row, column)[-grid.dimension :]] = mark
                elif mark not in _BLANK:
                    raise InputError(f"{quote(mark)} in {quote(line)} is neither a piece's letter nor a free cell (.)")
    check_limit(len(marks), MAX_CELLS, "cells in a drawing")
    return marks


def _lettered(marks: dict[Cell, str], region: Puzzle) -> tuple[Cells, ...]:
    letters = sorted(set(marks.values()).difference(_FREE))
    if not letters:
        raise InputError("the drawing of placed pieces has no letter")
    if normalise(marks) == normalise(region.cells):
        marks = {cell: marks[drawn] for cell, drawn in zip(region.cells, sorted(marks), strict=True)}
    lettered = ([cell for cell, mark in marks.items() if mark == letter] for letter in letters)
    return tuple(piece for cells in lettered for piece in components(cells, region.grid))
