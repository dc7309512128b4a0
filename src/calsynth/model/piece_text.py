"""Reads pieces, sets and regions as people draw them."""

import itertools
import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from calsynth.model.drawing_lines import (
    EMPTY,
    FILLED,
    Line,
    blocks_of,
    can_fill,
    closed_up,
    drawing_lines,
    is_drawing,
    marks_in,
    words_of,
)
from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import SQUARE, Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_names import (
    ANY_NAMES,
    FAMILIES,
    PENTOMINO_NAMES,
    chosen_family,
    drawing_named,
    names_in,
    sizes_of,
    with_size,
)
from calsynth.model.shapes import LAYER_BREAK, Cells, Piece, Pieces, box_volume, components, normalise

_Reading = Callable[[], Pieces]
_DOUBLED_LETTER = re.compile(r"([^\W\d_])\1")


def parse_piece(text: str, grid: Grid = SQUARE, connected: bool = True) -> Piece:
    """One piece: rows joined by `/`, or a name such as `L4`. `connected=False` leaves that check to the verifier."""
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    drawing = text.strip("\n\t").removeprefix("~")
    if grid.name != "hex" and (named := drawing_named(drawing.upper())):
        drawing = named
    elif drawing.strip(FILLED + "0") and (re.fullmatch(r"\w|\w?\d+", drawing) or PENTOMINO_NAMES.fullmatch(drawing)):
        raise InputError(
            f"{quote(drawing)} names no pentomino or tetromino on the {grid.name} grid; draw the piece with #"
        )
    layers, two_sided = _rows_of(drawing.replace("\n", "/"), grid), text.lstrip().startswith("~")
    return _piece(layers, grid, two_sided) if connected else Piece(_cells(layers, grid), two_sided)


# A census holds the same few shapes thousands of times.
_remembered_piece = lru_cache(1024)(parse_piece)


def parse_pieces(texts: Sequence[str], grid: Grid = SQUARE, connected: bool = True) -> Pieces:
    check_limit(len(texts), MAX_CELLS, "pieces")
    return tuple(_remembered_piece(text, grid, connected) for text in texts)


def parse_piece_list(texts: Sequence[str], grid: Grid, area: int | None) -> Pieces:
    """As `parse_pieces`, for a list that a person wrote: `area` decides what a letter such as `L` names."""
    pieces = parse_pieces(texts, grid)
    words = [text if sizes_of(text.upper()) else str(piece) for text, piece in zip(texts, pieces, strict=True)]
    items = list(enumerate(words, 1))
    by_size = _readings_as_names(items, grid)
    return _family(by_size, items, area, "item") if by_size else pieces


def parse_region(text: str, grid: Grid = SQUARE) -> Cells:
    """Cells drawn like a piece, which need not be connected. On a cube grid, blank lines also separate layers."""
    blocks = blocks_of(drawing_lines(text))
    if len(blocks) > 1 and grid.dimension < 3:
        blocks = [list(itertools.chain(*blocks))]
    rows = [["" if line.strip() == LAYER_BREAK else line for _, line in block] for block in blocks]
    layers = ["/".join(closed_up(layer)) for layer in rows]
    return _cells(_rows_of(LAYER_BREAK.join(layers), grid), grid)


def parse_set(text: str, grid: Grid = SQUARE, area: int | None = None, captions: bool = True) -> Pieces:
    """Pieces separated by white space, or drawn as blocks.

    A text may have several readings. The first that covers `area` is taken; failing that, the likely ones must agree.
    """
    lines, uncut = drawing_lines(text, captions), drawing_lines(text, captions=False)
    if not blocks_of(lines):
        lines = uncut
    usual = partial(_cells_or_pentominoes, lines, uncut, grid, area)
    if not (by_size := _readings_as_names(lines, grid)):
        return usual()
    # Some letter may name a tetromino. It may still be a cell: `OO` is a domino or two squares.
    read = _successful([usual], required=False)
    names_fit = any(_area(pieces) == area for pieces in by_size.values())
    if read and read[0] != by_size[5] and _area(read[0]) == area:
        if names_fit and read[0] != by_size[4]:
            raise InputError(f"line {lines[0][0]}: these letters are either cells or names; draw the cells with #")
        return read[0]
    only_tetromino = any(sizes_of(name) == {4} or name[-1].isdigit() for _, name in _names(lines))
    if names_fit or read == [by_size[5]] or (only_tetromino and not _looks_drawn_in_letters(lines)):
        return _family(by_size, lines, area, "line")
    return usual()


def _area(pieces: Pieces) -> int:
    return sum(piece.size for piece in pieces)


def _names(lines: list[Line]) -> list[tuple[int, str]]:
    """Each name of a tetromino or a pentomino, with the number of its line."""
    words = [(number, word) for number, line in lines for word in words_of(line) if ANY_NAMES.fullmatch(word)]
    return [(number, name) for number, word in words for name in names_in(word)]


def _readings_as_names(lines: list[Line], grid: Grid) -> dict[int, Pieces]:
    """The lines as a list, with `I`, `L`, `T` and `Z` of either size. Empty if they are none, or need no choice."""
    if grid.name == "hex" or not any(4 in sizes_of(name) or name[-1].isdigit() for _, name in _names(lines)):
        return {}
    try:
        return {size: _listed(lines, grid, "", size) for size in FAMILIES}
    except InputError:
        return {}


def _family(by_size: dict[int, Pieces], lines: list[Line], area: int | None, unit: str) -> Pieces:
    names = _names(lines)
    first = next((number for number, name in names if len(sizes_of(name)) > 1), None)
    return chosen_family(by_size, [name for _, name in names], area, f"{unit} {first}")


def _looks_drawn_in_letters(lines: list[Line]) -> bool:
    words = [word for _, line in lines for word in words_of(line)]
    doubled = [word for word in words if _DOUBLED_LETTER.search(word)]
    joins_rows = any("/" in word and re.search(r"[^\W\dxX]", word) for word in words)
    return joins_rows or any(map(is_drawing, doubled)) or (bool(doubled) and len(lines) > 1)


def _cells_or_pentominoes(lines: list[Line], uncut: list[Line], grid: Grid, area: int | None) -> Pieces:
    """`uncut` are the lines with their captions."""
    likely, possible = _readings(lines, grid)
    doubt = "either one piece drawn as a block or {} pieces; join the rows of a piece with /, and part pieces by spaces"
    line = lines[0][0]
    if lines != uncut:
        as_pieces = _readings(uncut, grid)[0][:1]
        kept = dict(lines)
        unclear = [n for n, whole in uncut if kept.get(n, whole) != whole and not _could_have_caption(kept[n])]
        if unclear and _successful(as_pieces, required=False):
            likely, line = likely[:1] + as_pieces, unclear[0]
            doubt = "either a comment or part of {} pieces; start a comment with //, or put the # last"
        possible += as_pieces
    if fitting := [x for x in _successful(likely + possible, required=False) if _area(x) == area]:
        agreed = [pieces for pieces in _successful(likely, required=False) if pieces in fitting] or fitting[:1]
    else:
        agreed = _successful(likely)
    if len(set(map(len, agreed))) > 1:
        raise InputError(f"line {line}: this is {doubt.format(len(agreed[-1]))}")
    return agreed[0]


def _could_have_caption(line: str) -> bool:
    """Whether the line is one piece of a shape that people name by a letter."""
    return len(line.split()) == 1 and ("/" in line or len(line.strip()) > 3)


def _readings(lines: list[Line], grid: Grid) -> tuple[list[_Reading], list[_Reading]]:
    """The likely ways to read the lines, and those that only the area can speak for."""
    blocks = blocks_of(lines)
    if not blocks:
        raise InputError("there are no pieces")
    check_limit(len(blocks), MAX_CELLS, "pieces")
    words = [word for _, line in lines for word in words_of(line)]
    names = [word for word in words if PENTOMINO_NAMES.fullmatch(word) and word.upper() != "X"]
    named, with_x, lettered = (partial(_listed, lines, grid, cells) for cells in ("", "Xx", None))

    def drawn() -> Pieces:
        for number, line in lines if any("#" in word for word in words) else ():
            with located(f"line {number}"):  # Among drawings in #, an L or an 8 is a name or a count, and no cell.
                _refuse_other_marks([line.replace("~", "")], FILLED)
        return tuple(piece for block in blocks for piece in _block(block, grid, alone=len(blocks) == 1))

    if any("/" in word for word in words):
        if any("/" in word and set(marks_in([word])) - set(FILLED) and word.lower() != word.upper() for word in words):
            return [lettered], [named]
        return ([named] if grid.name != "hex" else [with_x]), [with_x, lettered]
    if not names:
        if not _could_be_bars(blocks):
            return [drawn], []
        if len(blocks) > 1 and _successful([drawn], required=False):
            return [drawn], [named, with_x]
        return [drawn, named], [with_x]
    # Now a row such as LLL is three cells or three pentominoes.
    tall = [block for block in blocks if len(block) > 1]
    has_rows = any(
        _DOUBLED_LETTER.search(line) or not all(map(PENTOMINO_NAMES.fullmatch, words_of(line)))
        for b in tall
        for _, line in b
    )
    if len(blocks) > 1 and has_rows:
        return [drawn], [named, with_x]
    if sum(map(len, blocks)) == 1 or all(len(line.strip()) < 2 for _, line in lines):
        return [named], [with_x, drawn, lettered]
    return [drawn, named], [with_x]


def _could_be_bars(blocks: list[list[Line]]) -> bool:
    """Rows read as pieces have the right area too, so a faulty block must not be taken for a list of bars."""
    if all(len(block) == 1 for block in blocks):
        return True
    margins = {line.removesuffix(line.split()[-1]) for _, line in blocks[0]}
    return len(blocks) == len(margins) == 1 and not margins.pop().strip()


def _successful(readings: Sequence[_Reading], required: bool = True) -> list[Pieces]:
    """The readings that hold. If one is required and none does, the first one's error is raised."""
    sets, errors = [], []
    for reading in readings:
        try:
            sets.append(reading())
        except InputError as error:
            errors.append(error)
    if required and not sets:
        raise errors[0]
    return sets


def _listed(lines: list[Line], grid: Grid, cell_letters: str | None, shared_size: int | None = None) -> Pieces:
    """`cell_letters`, or all letters if it is None, stand for cells and not for pentominoes.

    With a `shared_size`, tetrominoes have names too, and that is the size of a letter which both families have.
    """
    pieces: list[Piece] = []
    for number, line in lines:
        with located(f"line {number}"):
            for word in (words := words_of(line)):
                if word.isalpha() and is_drawing(word) and word[0] in (word if cell_letters is None else cell_letters):
                    pieces.append(parse_piece("#" * len(word), grid))
                elif shared_size and ANY_NAMES.fullmatch(word):
                    pieces += parse_pieces([with_size(name, shared_size) for name in names_in(word)], grid)
                elif PENTOMINO_NAMES.fullmatch(word):
                    pieces += parse_pieces(re.findall("~?.", word), grid)
                elif word != word.strip("/") and len(words) > 1:
                    raise InputError(f"{quote(word)} is part of a piece; write . for its empty cells")
                elif "/" not in word and is_drawing(word) and set(word) & set(EMPTY):
                    raise InputError(f"{quote(word)} is a row of a block; in a list, join the rows of a piece with /")
                else:
                    pieces.append(parse_piece(word, grid))
                check_limit(len(pieces), MAX_CELLS, "pieces")
    if not pieces:
        raise InputError("there are no pieces")
    return tuple(pieces)


def _block(block: list[Line], grid: Grid, alone: bool) -> list[Piece]:
    """One piece, or several that lie together, each in a letter of its own."""
    rows = [line for _, line in block]
    two_sided = rows[0].lstrip().startswith("~")
    if two_sided:
        # The mark stands either in a margin that all rows have, or pushes the first row one place right.
        in_margin = all(row[: rows[0].index("~") + 1].isspace() for row in rows[1:])
        rows[0] = rows[0].replace("~", " " * in_margin, 1)
    letters = "".join(marks_in(rows))
    with located(f"line {block[0][0]}"):
        # Beside X, an O is more likely an empty cell. Among other blocks, a lone letter is more likely a slip.
        lettered = re.fullmatch("[A-Z]{2,}|[a-z]{2,}", letters) and set(letters.upper()) != {"X", "O"}
        no_slip = alone or all("".join(rows).count(letter) > 1 for letter in letters)
        if lettered and no_slip and len(rows) > 1 and not two_sided and _DOUBLED_LETTER.search(" ".join(rows)):
            apart = ([re.sub(f"[^{letter}]", ".", row) for row in rows] for letter in letters)
            return [_piece([drawing], grid, False) for drawing in apart]
        return [_piece([closed_up(rows)], grid, two_sided)]


def _rows_of(drawing: str, grid: Grid) -> list[list[str]]:
    layers = drawing.strip("/").split(LAYER_BREAK)
    if len(layers) > 1 and grid.dimension < 3:
        raise InputError(f"{quote(drawing)} has layers (//), which need the cube grid")
    return [layer.split("/") for layer in layers]


def _refuse_other_marks(rows: list[str], allowed: str) -> None:
    if strangers := [mark for mark in marks_in(rows) if mark not in allowed] + ["~" for row in rows if "~" in row]:
        stranger = next(filter(str.isalnum, strangers), strangers[0])
        where = next(row for row in rows if stranger in row)
        raise InputError(f"{quote(stranger)} in {quote(where)} is neither a filled cell (#) nor an empty one (.)")


def _cells(layers: list[list[str]], grid: Grid) -> Cells:
    rows = list(itertools.chain(*layers))
    filled = marks_in(rows)
    _refuse_other_marks(rows, FILLED if set(filled) & set(FILLED) else "".join(filter(can_fill, filled[:1])))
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


def _piece(layers: list[list[str]], grid: Grid, two_sided: bool) -> Piece:
    piece = Piece(_cells(layers, grid), two_sided)
    if len(components(piece.cells, grid)) > 1:
        drawing = LAYER_BREAK.join("/".join(rows) for rows in layers)
        raise InputError(f"the piece {quote(drawing)} is not connected on the {grid.name} grid")
    return piece
