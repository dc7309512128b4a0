"""From the rows of one drawing to its cells."""

import itertools
import re

from calsynth.model.drawing_lines import FILLED, can_fill, marks_in
from calsynth.model.errors import InputError, quote
from calsynth.model.grids import SQUARE, Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_names import PENTOMINO_NAMES, drawing_named
from calsynth.model.shapes import LAYER_BREAK, Cells, Piece, box_volume, components, normalise


def written_piece(text: str, grid: Grid = SQUARE, connected: bool = True) -> Piece:
    """Rows joined by `/`, or a name such as `L4`."""
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    drawing = text.strip("\n\t").removeprefix("~")
    if grid.name != "hex" and (named := drawing_named(drawing.upper())):
        drawing = named
    elif drawing.strip(FILLED + "0") and (re.fullmatch(r"\w|\w?\d+", drawing) or PENTOMINO_NAMES.fullmatch(drawing)):
        raise InputError(
            f"{quote(drawing)} names no pentomino or tetromino on the {grid.name} grid; draw the piece with #"
        )
    layers, two_sided = layers_of(drawing.replace("\n", "/"), grid), text.lstrip().startswith("~")
    return drawn_piece(layers, grid, two_sided) if connected else Piece(drawn_cells(layers, grid), two_sided)


def layers_of(drawing: str, grid: Grid) -> list[list[str]]:
    layers = drawing.strip("/").split(LAYER_BREAK)
    if len(layers) > 1 and grid.dimension < 3:
        raise InputError(f"{quote(drawing)} has layers (//), which need the cube grid")
    return [layer.split("/") for layer in layers]


def refuse_other_marks(rows: list[str], allowed: str) -> None:
    if strangers := [mark for mark in marks_in(rows) if mark not in allowed] + ["~" for row in rows if "~" in row]:
        stranger = next(filter(str.isalnum, strangers), strangers[0])
        where = next(row for row in rows if stranger in row)
        raise InputError(f"{quote(stranger)} in {quote(where)} is neither a filled cell (#) nor an empty one (.)")


def drawn_cells(layers: list[list[str]], grid: Grid) -> Cells:
    rows = list(itertools.chain(*layers))
    filled = marks_in(rows)
    refuse_other_marks(rows, FILLED if set(filled) & set(FILLED) else "".join(filter(can_fill, filled[:1])))
    if (crosses := [mark for mark in filled if mark in "xX"]) and "#" in filled:  # On a board, an X is off it.
        raise InputError(f"a drawing has both # and {crosses[0]}; write # for every cell, and . where there is none")
    cells: list[Cell] = [
        (layer, row, column)[-grid.dimension :]
        for layer, lines in enumerate(layers)
        for row, marks in enumerate(lines)
        for column, mark in enumerate(marks)
        if mark in filled
    ]
    if not cells:
        raise InputError("a drawing has no filled cell")
    check_limit(len(cells), MAX_CELLS, "cells in a drawing")
    check_limit(box_volume(normalise(cells)), MAX_DRAWING_BOX, "positions in the box around a drawing")
    return tuple(cells)


def drawn_piece(layers: list[list[str]], grid: Grid, two_sided: bool = False) -> Piece:
    piece = Piece(drawn_cells(layers, grid), two_sided)
    if len(components(piece.cells, grid)) > 1:
        drawing = LAYER_BREAK.join("/".join(rows) for rows in layers)
        raise InputError(f"the piece {quote(drawing)} is not connected on the {grid.name} grid")
    return piece
