"""The readings of pieces that are given as data: matrices, coordinates or quoted rows."""

import itertools
import numbers
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from calsynth.model.data_text import Value
from calsynth.model.drawing_lines import EMPTY, closed_up
from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import CUBE, HEX, SQUARE, Grid
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_drawings import drawn_cells, drawn_piece, written_piece
from calsynth.model.piece_lists import item_readings
from calsynth.model.piece_names import sizes_of
from calsynth.model.readings import Reading, attempt, choose
from calsynth.model.shapes import Cells, Piece, Pieces, box_volume, components, normalise

_Entry = tuple[int, Any]
"""A value and its line."""

_ADVICE = "draw the pieces, as in ###/#.."


def data_readings(values: Sequence[_Entry], grid: Grid, area: int | None) -> list[Reading]:
    """The outermost values of a text as a set."""
    readings = []
    for entries in _groupings(values):
        leaves = list(_leaves(tuple(value for _, value in entries)))
        if not leaves:
            raise InputError("there are no pieces")
        if all(isinstance(leaf, str) for leaf in leaves):
            readings += _text_readings(entries, grid, area)
        else:
            readings += _number_readings(entries, grid, area)
    place = f"line {values[0][0]}"
    return [each if each.advice else replace(each, place=place, advice=_ADVICE) for each in readings]


def data_region(values: Sequence[_Entry], grid: Grid) -> Cells:
    """One matrix, or quoted rows. Its cells need not be connected."""
    drawing = _unwrapped(tuple(value for _, value in values), _is_row_list)
    leaves = list(_leaves(drawing))
    with located(f"line {values[0][0]}"):
        if leaves and all(isinstance(leaf, str) and len(leaf) == 1 for leaf in leaves) and _depth(drawing) > 1:
            drawing = _joined(drawing)
        return drawn_cells(_layers(drawing, grid), grid)


def piece_of_value(given: Any) -> Piece:
    """A Python value as one piece. It has no grid, so cells count as connected if they are on any grid."""
    if isinstance(given, str):
        return written_piece(given, CUBE if "//" in given else SQUARE)
    value = _plain(given)
    if all(isinstance(leaf, str) and len(leaf) == 1 for leaf in _leaves(value)) and _depth(value) > 1:
        value = _joined(value)
    drawn = attempt(lambda: (drawn_piece(_layers(value, grid := HEX if _is_row_list(value) else CUBE), grid),))
    if not _is_cell_list(value):
        return choose([drawn], None)[0]
    listed = attempt(lambda: (_piece_at(value, CUBE if len(value[0]) == 3 else HEX),))
    advice = "give cells as a list of tuples, or a matrix as booleans"
    return choose([replace(each, advice=advice) for each in _weighed(listed, drawn, value)], None)[0]


def _plain(given: Any) -> Any:
    """Lists and numpy's arrays as tuples of Python's own numbers."""
    given = given.tolist() if hasattr(given, "tolist") else given
    if isinstance(given, str | int):
        return given
    if isinstance(given, numbers.Real) and float(given).is_integer():
        return int(float(given))
    if not isinstance(given, Iterable):
        raise InputError(f"a piece is made of whole numbers, booleans or rows, not of {quote(str(given))}")
    return tuple(map(_plain, given))


def _groupings(values: Sequence[_Entry]) -> Iterator[list[_Entry]]:
    """Rows or cells that no brackets hold together belong together by their line, or between blank lines."""
    if not all(isinstance(value, str) or _is_vector(value) for _, value in values):
        yield list(values)
        return
    lines = [(line, tuple(value for _, value in own)) for line, own in itertools.groupby(values, lambda x: x[0])]
    if len(lines) < len(values):
        yield lines
    runs = (list(run) for _, run in itertools.groupby(enumerate(lines), lambda x: x[1][0] - x[0]))
    paragraphs = [(run[0][1][0], tuple(value for _, (_, own) in run for value in own)) for run in runs]
    if len(lines) == len(values) or 1 < len(paragraphs) < len(lines):
        yield paragraphs


def _number_readings(entries: list[_Entry], grid: Grid, area: int | None) -> list[Reading]:
    drawn, *layered = _drawn_readings(entries, grid, area)
    vectors = list(_vectors(tuple(value for _, value in entries)))
    has_large = any(number not in (0, 1) for vector in vectors for number in vector)
    if not vectors or any(type(number) is bool for number in vectors[0]) or not (has_large or _is_cell_list(vectors)):
        return [drawn, *layered]
    listed = attempt(partial(_each, entries, _is_row_list, partial(_piece_at, grid=grid)))
    return [*_weighed(listed, drawn, vectors), *layered]


def _weighed(listed: Reading, drawn: Reading, vectors: Sequence[tuple[int, ...]]) -> list[Reading]:
    """Numbers as coordinates and as a matrix. Coordinates mostly start at 0, and a matrix seldom has an empty row."""
    if listed.pieces and drawn.pieces:
        from_zero, no_empty_row = all(min(axis) <= 0 for axis in zip(*vectors, strict=False)), all(map(any, vectors))
        listed = replace(listed, likely=from_zero or not no_empty_row)
        drawn = replace(drawn, likely=no_empty_row or not from_zero)
    # If neither holds, the fault of the first is told.
    if all(number in (0, 1) for vector in vectors for number in vector):
        return [drawn, listed]
    faulty_pairs = listed.fault and set(map(len, vectors)) == {2} and (0, 0) in vectors
    return [listed] if faulty_pairs else [listed, drawn]


def _text_readings(entries: list[_Entry], grid: Grid, area: int | None) -> list[Reading]:
    """Each text is a whole piece, a row, or a single cell."""
    texts = [(line, text) for entry in entries for line, text in _lined_leaves(*entry)]
    items = [(f"line {line}", _as_one_line(str(text))) for line, text in texts]
    if any("/" in text for _, text in items):
        return item_readings(items, grid, area)
    readings = _drawn_readings(entries, grid, area)
    whole = _unwrapped(tuple(value for _, value in entries), _is_row_list)
    if _is_row_list(whole) and not any(set(text) & set(EMPTY) for _, text in items):
        named = any(sizes_of(text.upper()) or "*" in text.strip("*") for _, text in items)
        readings = [replace(each, likely=not named) for each in readings] + item_readings(items, grid, area)
    if all(len(text) == 1 for _, text in texts) and _depth(whole) > 1:
        as_cells = _drawn_readings([(line, _joined(value)) for line, value in entries], grid, area)
        readings = as_cells if any(text in EMPTY for _, text in texts) else as_cells + readings
    return readings


def _as_one_line(text: str) -> str:
    rows = textwrap.dedent(text).strip("\n").split("\n") if "\n" in text else [text]
    return "/".join(closed_up(rows) if len(rows) > 1 else rows)


def _drawn_readings(entries: list[_Entry], grid: Grid, area: int | None) -> list[Reading]:
    """On the cube grid, a list of matrices may also be the layers of one piece. A whole set is seldom one piece."""

    def piece(value: Any) -> Piece:
        return drawn_piece(_layers(value, grid), grid)

    whole = _unwrapped(tuple(value for _, value in entries), _is_row_list)
    if grid != CUBE or not _is_layer_list(whole):
        is_piece = _is_row_list if grid != CUBE else lambda value: _is_row_list(value) or _is_layer_list(value)
        return [attempt(partial(_each, entries, is_piece, piece))]
    return [attempt(partial(_each, entries, _is_row_list, piece)), attempt(lambda: (piece(whole),), area is None)]


def _each(entries: list[_Entry], is_piece: Callable[[Any], bool], read: Callable[[Any], Piece]) -> Pieces:
    """The entries are the pieces, or there is one entry and that lists them."""
    if len(entries) == 1 and not is_piece(whole := _unwrapped(entries[0][1], is_piece)) and isinstance(whole, tuple):
        entries = [(getattr(value, "line", entries[0][0]), value) for value in whole]
    check_limit(len(entries), MAX_CELLS, "pieces")
    pieces = []
    for line, value in entries:
        with located(f"line {line}"):
            if not is_piece(value := _unwrapped(value, is_piece)):
                raise InputError(f"{_shown(value)} is not one piece, which is a list of rows or of cells")
            pieces.append(read(value))
    return tuple(pieces)


def _layers(value: Any, grid: Grid) -> list[list[str]]:
    """A matrix or quoted rows as a drawing. A piece may be filled with any one number, such as that of its colour."""
    if not (_is_row_list(value) or (grid == CUBE and _is_layer_list(value))):
        raise InputError(f"{_shown(value)} is no list of rows")
    if len({leaf for leaf in _leaves(value) if isinstance(leaf, int)} - {0}) > 1:
        raise InputError(f"{_shown(value)} is no matrix of 0 and 1")
    layers = [value] if _is_row_list(value) else value
    return [
        [row if isinstance(row, str) else "".join("#" if x else "." for x in row) for row in rows] for rows in layers
    ]


def _piece_at(cells: Sequence[Any], grid: Grid) -> Piece:
    if not _is_cell_list(cells):
        raise InputError(f"{_shown(cells)} is no list of pairs or of triples")
    if len(set(cells)) < len(cells):
        raise InputError(f"{_shown(cells)} has the cell {max(cells, key=cells.count)} twice")
    check_limit(len(cells), MAX_CELLS, "cells in a piece")
    axes = list(zip(*normalise(cells), strict=True))
    if len(axes) < grid.dimension:
        axes.insert(0, (0,) * len(cells))
    if len(axes) > grid.dimension:
        if grid != SQUARE or all(map(any, axes)):
            raise InputError(f"{_shown(cells)} has triples, which need the cube grid")
        axes.remove((0,) * len(cells))
    piece = Piece(tuple(zip(*axes, strict=True)))
    check_limit(box_volume(piece.cells), MAX_DRAWING_BOX, "positions in the box around a piece")
    if len(components(piece.cells, grid)) > 1:
        raise InputError(f"the cells {_shown(cells)} are not connected")
    return piece


def _is_vector(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and all(isinstance(each, int) for each in value)


def _is_row_list(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and all(isinstance(x, str) or _is_vector(x) for x in value)


def _is_layer_list(value: Any) -> bool:
    return isinstance(value, tuple) and bool(value) and all(map(_is_row_list, value))


def _is_cell_list(value: Sequence[Any]) -> bool:
    return all(_is_vector(cell) and type(cell[0]) is int for cell in value) and set(map(len, value)) in ({2}, {3})


def _unwrapped(value: Any, is_piece: Callable[[Any], bool]) -> Any:
    """Without the brackets that hold only one value, as those of `np.array(...)` do."""
    while isinstance(value, tuple) and len(value) == 1 and not is_piece(value):
        value = value[0]
    return value


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, tuple) else 0


def _joined(value: Any) -> Any:
    """With each list of characters as one row."""
    return value if _depth(value) == 0 else "".join(value) if _depth(value) == 1 else tuple(map(_joined, value))


def _lined_leaves(line: int, value: Value) -> Iterator[tuple[int, Any]]:
    if isinstance(value, tuple):
        for each in value:
            yield from _lined_leaves(getattr(value, "line", line), each)
    else:
        yield line, value


def _leaves(value: Value) -> Iterator[Any]:
    return (leaf for _, leaf in _lined_leaves(0, value))


def _vectors(value: Any) -> Iterator[tuple[int, ...]]:
    if _is_vector(value):
        yield value
    elif isinstance(value, tuple):
        yield from itertools.chain.from_iterable(map(_vectors, value))


def _shown(value: Any) -> str:
    return quote(repr(value), 40)
