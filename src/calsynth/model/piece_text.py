"""Reads pieces, sets and regions as people draw them."""

import itertools
import re
from collections.abc import Callable, Sequence

from calsynth.model.drawing_lines import (
    DRAWING,
    EMPTY,
    FILLED,
    NAMES,
    PENTOMINOES,
    Line,
    blocks_of,
    closed_up,
    drawing_lines,
    words_of,
)
from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import SQUARE, Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.shapes import LAYER_BREAK, Cells, Piece, Pieces, box_volume, components, normalise


def parse_piece(text: str, grid: Grid = SQUARE, connected: bool = True) -> Piece:
    """One piece: rows joined by `/`, or a pentomino's letter. `connected=False` leaves that check to the verifier."""
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    drawing = text.strip("\n\t").removeprefix("~")
    if drawing.upper() in PENTOMINOES and grid.name != "hex":
        drawing = PENTOMINOES[drawing.upper()]
    layers, two_sided = _rows_of(drawing.replace("\n", "/"), grid), text.lstrip().startswith("~")
    return _piece(layers, grid, two_sided) if connected else Piece(_cells(layers, grid), two_sided)


def parse_pieces(texts: Sequence[str], grid: Grid = SQUARE, connected: bool = True) -> Pieces:
    check_limit(len(texts), MAX_CELLS, "pieces")
    return tuple(parse_piece(text, grid, connected) for text in texts)


def parse_region(text: str, grid: Grid = SQUARE) -> Cells:
    """Cells drawn like a piece, which need not be connected. On a cube grid, blank lines also separate layers."""
    blocks = blocks_of(drawing_lines(text))
    if len(blocks) > 1 and grid.dimension < 3:
        blocks = [list(itertools.chain(*blocks))]
    rows = [["" if line.strip() == LAYER_BREAK else line for _, line in block] for block in blocks]
    layers = ["/".join(closed_up(layer)) for layer in rows]
    return _cells(_rows_of(LAYER_BREAK.join(layers), grid), grid)


def parse_set(text: str, grid: Grid = SQUARE, area: int | None = None) -> Pieces:
    """Pieces separated by white space, or drawn as blocks. Where both readings hold, `area` may decide."""
    lines = drawing_lines(text)
    blocks = blocks_of(lines)
    if not blocks:
        raise InputError("there are no pieces")
    check_limit(len(blocks), MAX_CELLS, "pieces")
    has_slash = any("/" in line for _, line in lines)
    has_name = any(NAMES.fullmatch(word) for _, line in lines for word in words_of(line) if word.upper() != "X")
    attempts = [] if has_slash or has_name else [lambda: tuple(_block(block, grid) for block in blocks)]
    if has_slash or has_name or _could_be_bars(blocks):
        attempts += [lambda: _listed(lines, grid, x_is_cell=False), lambda: _listed(lines, grid, x_is_cell=True)]
    readings = _successful(attempts)
    readings = [pieces for pieces in readings if sum(piece.size for piece in pieces) == area] or readings
    if len(blocks) == 1 and len({len(pieces) for pieces in readings}) > 1:
        raise InputError(
            f"line {lines[0][0]}: this is either one piece drawn as a block or {len(readings[-1])} pieces; "
            "join the rows of a piece with /, or put blank lines between pieces"
        )
    return readings[0]


def _could_be_bars(blocks: list[list[Line]]) -> bool:
    """Rows read as pieces have the right area too, so a faulty block must not be taken for a list of bars."""
    if all(len(block) == 1 for block in blocks):
        return True
    margins = {line.removesuffix(line.split()[-1]) for _, line in blocks[0]}
    return len(blocks) == len(margins) == 1 and not margins.pop().strip()


def _successful(attempts: Sequence[Callable[[], Pieces]]) -> list[Pieces]:
    """The readings that hold. If none does, the likeliest one's error is raised."""
    readings, errors = [], []
    for attempt in attempts:
        try:
            readings.append(attempt())
        except InputError as error:
            errors.append(error)
    if not readings:
        raise errors[0]
    return readings


def _listed(lines: list[Line], grid: Grid, x_is_cell: bool) -> Pieces:
    pieces: list[Piece] = []
    for number, line in lines:
        with located(f"line {number}"):
            for word in (words := words_of(line)):
                if word.upper() == "X" and x_is_cell:
                    pieces.append(parse_piece("#", grid))
                elif NAMES.fullmatch(word):
                    pieces += parse_pieces(re.findall("~?.", word), grid)
                elif word != word.strip("/") and len(words) > 1:
                    raise InputError(f"{quote(word)} is part of a piece; write . for its empty cells")
                elif "/" not in word and DRAWING.fullmatch(word) and set(word) & set(EMPTY):
                    raise InputError(f"{quote(word)} is a row of a block; in a list, join the rows of a piece with /")
                else:
                    pieces.append(parse_piece(word, grid))
                check_limit(len(pieces), MAX_CELLS, "pieces")
    if not pieces:
        raise InputError("there are no pieces")
    return tuple(pieces)


def _block(block: list[Line], grid: Grid) -> Piece:
    rows = [line for _, line in block]
    two_sided = rows[0].lstrip().startswith("~")
    if two_sided:
        # The mark stands either in a margin that all rows have, or pushes the first row one place right.
        in_margin = all(row[: rows[0].index("~") + 1].isspace() for row in rows[1:])
        rows[0] = rows[0].replace("~", " " * in_margin, 1)
    with located(f"line {block[0][0]}"):
        return _piece([closed_up(rows)], grid, two_sided)


def _rows_of(drawing: str, grid: Grid) -> list[list[str]]:
    layers = drawing.strip("/").split(LAYER_BREAK)
    if len(layers) > 1 and grid.dimension < 3:
        raise InputError(f"{quote(drawing)} has layers (//), which need the cube grid")
    return [layer.split("/") for layer in layers]


def _cells(layers: list[list[str]], grid: Grid) -> Cells:
    cells: list[Cell] = []
    for layer, rows in enumerate(layers):
        for row, marks in enumerate(rows):
            for column, mark in enumerate(marks):
                if mark in FILLED:
                    cells.append((layer, row, column)[-grid.dimension :])
                elif mark not in EMPTY:
                    raise InputError(
                        f"{quote(mark)} in {quote(marks)} is neither a filled cell (#) nor an empty one (.)"
                    )
    if not cells:
        raise InputError("a drawing has no filled cell")
    check_limit(len(cells), MAX_CELLS, "cells in a drawing")
    check_limit(box_volume(normalise(cells)), MAX_DRAWING_BOX, "positions in the box around a drawing")
    return tuple(cells)


def _piece(layers: list[list[str]], grid: Grid, two_sided: bool) -> Piece:
    piece = Piece(_cells(layers, grid), two_sided)
    if len(components(piece.cells, grid)) > 1:
        drawing = LAYER_BREAK.join("/".join(rows) for rows in layers)
        raise InputError(f"the piece {quote(drawing)} is not connected on the {grid.name} grid")
    return piece
