"""Reads pieces, sets and regions as people draw them."""

import itertools
import re
from collections.abc import Callable, Sequence

from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import SQUARE, Cell, Grid
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.shapes import LAYER_BREAK, Cells, Piece, Pieces, components

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "##../.###",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "###/#../#..",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}
_FILLED, _EMPTY = "#Xx1█■", ".0 ·"
_DRAWING = re.compile(f"~?[{_FILLED}{_EMPTY}/]*")
_NAMES = re.compile(f"(~?[{''.join(PENTOMINOES)}])+", re.IGNORECASE)
_LIST_PUNCTUATION = re.compile(r"""["',;\[\]]""")

_Line = tuple[int, str]


def parse_piece(text: str, grid: Grid = SQUARE, connected: bool = True) -> Piece:
    """One piece: rows joined by `/`, or a pentomino's letter. `connected=False` leaves that check to the verifier."""
    drawing = text.strip("\n\t").removeprefix("~")
    if drawing.upper() in PENTOMINOES and grid.name != "hex":
        drawing = PENTOMINOES[drawing.upper()]
    layers, two_sided = _rows_of(drawing.replace("\n", "/"), grid), text.lstrip().startswith("~")
    return _piece(layers, grid, two_sided) if connected else Piece(_cells(layers, grid), two_sided)


def parse_region(text: str, grid: Grid = SQUARE) -> Cells:
    """Cells drawn like a piece, which need not be connected. On a cube grid, blank lines also separate layers."""
    blocks = _blocks(_lines(text))
    if len(blocks) > 1 and grid.dimension < 3:
        blocks = [list(itertools.chain(*blocks))]
    layers = ["/".join("" if line.strip() == LAYER_BREAK else line for _, line in block) for block in blocks]
    return _cells(_rows_of(LAYER_BREAK.join(layers), grid), grid)


def parse_set(text: str, grid: Grid = SQUARE, area: int | None = None) -> Pieces:
    """Pieces separated by white space, or drawn as blocks. Where both readings hold, `area` may decide."""
    lines = _lines(text)
    if not lines:
        raise InputError("there are no pieces")
    as_list = [lambda: _listed(lines, grid, x_is_cell=False), lambda: _listed(lines, grid, x_is_cell=True)]
    as_blocks = [lambda: tuple(_block(block, grid) for block in _blocks(lines))]
    if any("/" in line or not _DRAWING.fullmatch(line) for _, line in lines):
        attempts = as_list
        if len(_blocks(lines)) > 1 and not any("/" in line or _NAMES.fullmatch(line) for _, line in lines):
            attempts = as_blocks + as_list
    else:
        attempts = as_blocks + as_list
    readings = _successful(attempts)
    readings = [pieces for pieces in readings if sum(piece.size for piece in pieces) == area] or readings
    if len(_blocks(lines)) == 1 and len({len(pieces) for pieces in readings}) > 1:
        raise InputError(
            f"line {lines[0][0]}: this is either one piece drawn as a block or {len(readings[-1])} pieces; "
            "join the rows of a piece with /, or put blank lines between pieces"
        )
    check_limit(len(readings[0]), MAX_CELLS, "pieces")
    return readings[0]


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


def _lines(text: str) -> list[_Line]:
    """The numbered lines without comments and title. A blank line is kept as an empty one."""
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        kept = _without_comment(re.sub(r"[^\S\t]", " ", line).expandtabs()).rstrip()
        if kept or not line.strip():
            lines.append((number, kept))
    lines = list(itertools.dropwhile(lambda line: not line[1], lines))
    if len(lines) > 1 and "#" not in lines[0][1] and any(_is_prose(word) for word in lines[0][1].split()):
        has_drawing = any(re.search("[/.]", word) and not _is_prose(word) for word in lines[0][1].split())
        if re.search(r"[^\W\d]{3}", lines[0][1]) and not has_drawing:
            lines = list(itertools.dropwhile(lambda line: not line[1], lines[1:]))
    return lines


def _is_prose(word: str) -> bool:
    parts = _LIST_PUNCTUATION.sub(" ", word).split()
    return not all(_DRAWING.fullmatch(part) or _NAMES.fullmatch(part) for part in parts)


def _without_comment(line: str) -> str:
    """`#` is also a filled cell, so it opens a comment only if something that is no drawing follows."""
    if re.match(r"\s*(#+ *[^\W\dxX]\w|# +([^\W\dxX]|\d+$)|//\s*\w)", line):
        return ""
    opening = None
    for word in re.finditer(r"\S+", line):
        if word[0] in ("#", LAYER_BREAK):
            opening = word.start()
        elif re.match(r"#[^\W\dxX]\w", word[0]):
            return line[: word.start()]
        elif opening is not None and _is_prose(word[0]) and "/" not in word[0]:
            return line[:opening]
    return line


def _blocks(lines: list[_Line]) -> list[list[_Line]]:
    return [list(block) for filled, block in itertools.groupby(lines, lambda line: bool(line[1])) if filled]


def _listed(lines: list[_Line], grid: Grid, x_is_cell: bool) -> Pieces:
    pieces = []
    for number, line in lines:
        with located(f"line {number}"):
            for word in _words(line):
                if word.upper() == "X" and x_is_cell:
                    pieces.append(parse_piece("#", grid))
                elif _NAMES.fullmatch(word) and not re.fullmatch("~?[Xx]{2,}", word):
                    pieces += [parse_piece(name, grid) for name in re.findall("~?.", word)]
                else:
                    pieces.append(parse_piece(word, grid))
                check_limit(len(pieces), MAX_CELLS, "pieces")
    return tuple(pieces)


def _words(line: str) -> list[str]:
    """A line is one piece if spaces stand for its empty cells, which shows in rows of equal length."""
    rows = line.strip().split("/")
    if len(rows) > 1 and " " in line.strip() and "." not in line and len(set(map(len, rows))) == 1:
        return [line.strip()]
    return _LIST_PUNCTUATION.sub(" ", line).split()


def _block(block: list[_Line], grid: Grid) -> Piece:
    rows = [line for _, line in block]
    two_sided = rows[0].lstrip().startswith("~")
    if two_sided:
        # The mark stands either in a margin that all rows have, or pushes the first row one place right.
        in_margin = all(row[: rows[0].index("~") + 1].isspace() for row in rows[1:])
        rows[0] = rows[0].replace("~", " " * in_margin, 1)
    spaced_out = all(re.fullmatch(r"(  )*\S( ( {2})*\S)*", row) for row in rows)
    if spaced_out and (len(rows) > 1 or re.search("[.0]", rows[0])):
        rows = [row[::2] for row in rows]
    with located(f"line {block[0][0]}"):
        return _piece([rows], grid, two_sided)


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
                if mark in _FILLED:
                    cells.append((layer, row, column)[-grid.dimension :])
                elif mark not in _EMPTY + "-":
                    raise InputError(
                        f"{quote(mark)} in {quote(marks)} is neither a filled cell (#) nor an empty one (.)"
                    )
    if not cells:
        raise InputError("a drawing has no filled cell")
    check_limit(len(cells), MAX_CELLS, "cells in a drawing")
    return tuple(cells)


def _piece(layers: list[list[str]], grid: Grid, two_sided: bool) -> Piece:
    piece = Piece(_cells(layers, grid), two_sided)
    if len(components(piece.cells, grid)) > 1:
        drawing = LAYER_BREAK.join("/".join(rows) for rows in layers)
        raise InputError(f"the piece {quote(drawing)} is not connected on the {grid.name} grid")
    return piece
