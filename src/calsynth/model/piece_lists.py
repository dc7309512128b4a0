"""The readings of a list in which each item is a drawing or a name, and may ask for copies."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from calsynth.model.errors import InputError, listing
from calsynth.model.files import located
from calsynth.model.grids import HEX, Grid
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.piece_drawings import written_piece
from calsynth.model.piece_names import copies_in, sizes_of, with_plain_copies, with_size
from calsynth.model.readings import Reading, attempt
from calsynth.model.shapes import Piece, Pieces

Item = tuple[str, str]
"""Where it stands, such as `line 3`, and its text."""


def item_readings(items: Sequence[Item], grid: Grid, area: int | None) -> list[Reading]:
    """One reading, or two if a letter such as `L` could name a pentomino or a tetromino."""
    check_limit(len(items), MAX_CELLS, "pieces")
    counted = [(place, *copies_in(with_plain_copies(text))) for place, text in items]
    names = [(place, text.upper().removeprefix("~")) for place, _, text in counted if grid != HEX]
    shared = [(place, name) for place, name in names if len(sizes_of(name)) > 1]
    fives = attempt(partial(_pieces, counted, grid, 5))
    if not shared:
        return [fives]
    place, name = shared[0]
    advice = f"write {name}4 for the tetromino and {name}5 for the pentomino"
    letters = listing(dict.fromkeys(name for _, name in shared))
    fives = replace(fives, caution=f"{place}: read {letters} as having 5 cells; {advice}")
    fours = attempt(partial(_pieces, counted, grid, 4), True, place, advice)
    # The families of the other letters. `L4` says nothing of its neighbours.
    company = {min(sizes) for _, name in names if len(sizes := sizes_of(name)) == len(name) == 1}
    if company == {5}:
        # Not even the area overrules this, or the twelve pentominoes would shrink to fit a box of 56 cells.
        return [fives if fours.area == area else replace(fives, caution="")]
    if company == {4}:
        return [replace(fives, likely=False), fours]
    return [fives, replace(fours, likely=bool(company) or area is not None)]


def _pieces(counted: list[tuple[str, int, str]], grid: Grid, shared_size: int) -> Pieces:
    pieces: list[Piece] = []
    for place, copies, text in counted:
        with located(place):
            check_limit(len(pieces) + copies, MAX_CELLS, "pieces")
            is_name = grid != HEX and sizes_of(text.upper())
            pieces += [written_piece(with_size(text.upper(), shared_size) if is_name else text, grid)] * copies
    if not pieces:
        raise InputError("there are no pieces")
    return tuple(pieces)
