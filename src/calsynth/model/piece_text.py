"""Reads pieces, sets and regions as people write them."""

import itertools
from collections.abc import Sequence
from functools import lru_cache

from calsynth.model.data_text import is_data, parse_data
from calsynth.model.drawing_lines import blocks_of, closed_up, drawing_lines
from calsynth.model.grids import SQUARE, Grid, grid_named
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_data import data_readings, data_region
from calsynth.model.piece_drawings import drawn_cells, layers_of, written_piece
from calsynth.model.piece_lists import item_readings
from calsynth.model.readings import choose
from calsynth.model.set_drawings import drawing_readings
from calsynth.model.shapes import LAYER_BREAK, Cells, Piece, Pieces


def parse_piece(text: str, grid: Grid | str = SQUARE, connected: bool = True) -> Piece:
    """One piece: rows joined by `/`, or a name such as `L4`. `connected=False` leaves that check to the verifier."""
    return written_piece(text, grid_named(grid), connected)


# A census holds the same few shapes thousands of times.
_remembered_piece = lru_cache(1024)(parse_piece)


def parse_pieces(texts: Sequence[str], grid: Grid = SQUARE, connected: bool = True) -> Pieces:
    check_limit(len(texts), MAX_CELLS, "pieces")
    return tuple(_remembered_piece(text, grid, connected) for text in texts)


def parse_piece_list(texts: Sequence[str], grid: Grid, area: int | None) -> Pieces:
    """As `parse_pieces`, for a list that a person may have written, with copies and names that `area` decides."""
    if all(set(text) <= set("~#./") for text in texts):
        return parse_pieces(texts, grid)
    return choose(item_readings([(f"item {number}", text) for number, text in enumerate(texts, 1)], grid, area), area)


def parse_set(text: str, grid: Grid = SQUARE, area: int | None = None, captions: bool = True) -> Pieces:
    """Pieces that are listed, drawn or written as data. Where a text has several readings, `area` helps to choose.

    Without `captions`, `# P` is never a comment.
    """
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    if is_data(text):
        return choose(data_readings(parse_data(text), grid, area), area)
    return choose(drawing_readings(text, grid, area, captions), area)


def parse_region(text: str, grid: Grid = SQUARE) -> Cells:
    """Cells drawn like a piece, which need not be connected. On a cube grid, blank lines also separate layers."""
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    if is_data(text):
        return data_region(parse_data(text), grid)
    blocks = blocks_of(drawing_lines(text))
    if len(blocks) > 1 and grid.dimension < 3:
        blocks = [list(itertools.chain(*blocks))]
    rows = [["" if line.strip() == LAYER_BREAK else line for _, line in block] for block in blocks]
    layers = ["/".join(closed_up(layer)) for layer in rows]
    return drawn_cells(layers_of(LAYER_BREAK.join(layers), grid), grid)
