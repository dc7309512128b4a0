"""Tilings in their written form: the board's rows, with a letter for each piece."""

import string
from collections.abc import Iterable, Sequence

from calsynth.model.grids import Cell
from calsynth.model.limits import MAX_CELLS
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import LAYER_BREAK, Cells, draw_rows

Tiling = tuple[str, ...]
"""A letter per piece in the order of the set, `.` open, `-` off the board; a row `//` between cube layers."""

OPEN, OFF_BOARD = ".", "-"
_ACCENTED = "".join(filter(str.isalpha, map(chr, range(0xC0, 0x200))))
LETTERS = (string.ascii_uppercase + string.ascii_lowercase + _ACCENTED)[:MAX_CELLS]


def write_tiling(puzzle: Puzzle, placements: Iterable[Iterable[Cell]]) -> Tiling:
    """The tiling in which piece i lies on `placements[i]`."""
    marks = dict.fromkeys(puzzle.cells, OPEN)
    for letter, cells in zip(LETTERS, placements, strict=False):
        marks.update(dict.fromkeys(cells, letter))
    return tuple(draw_rows(marks, OFF_BOARD))


def tiling_marks(puzzle: Puzzle, tiling: Sequence[str]) -> dict[Cell, str]:
    """The letter or `.` on each cell that a tiling shows as on the board."""
    marks = {}
    layer = row = 0
    for line in tiling:
        if line == LAYER_BREAK and puzzle.grid.dimension == 3:
            layer, row = layer + 1, 0
            continue
        for column, mark in enumerate(line):
            if mark != OFF_BOARD:
                marks[(layer, row, column)[-puzzle.grid.dimension :]] = mark
        row += 1
    return marks


def read_tiling(puzzle: Puzzle, tiling: Sequence[str]) -> list[Cells]:
    """The inverse of `write_tiling`."""
    marks = tiling_marks(puzzle, tiling)
    letters = sorted(set(marks.values()) - {OPEN}, key=LETTERS.index)
    return [tuple(cell for cell, mark in marks.items() if mark == letter) for letter in letters]
