"""Pictures of sets and tilings."""

from collections.abc import Mapping, Sequence

from calsynth.model.errors import InputError
from calsynth.model.grids import Cell, Grid
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece
from calsynth.model.tilings import LETTERS, OPEN, tiling_marks
from calsynth.render import svg
from calsynth.render.outlines import Box, Figure, shelve
from calsynth.render.parts import board_part, piece_element

_WIDTH = 34
_GAP = 0.7
_MARGIN = 0.3
_CAPTION_SIZE = 0.5
_CAPTION = "#7d8590"  # Readable on white and on black.


def draw_sets(sets: Mapping[str, Puzzle], tilings: Mapping[str, Mapping[Target, Sequence[str]]] | None = None) -> str:
    """SVG of each named puzzle's pieces, above any tilings that are given under its name."""
    if not sets or not all(puzzle.pieces for puzzle in sets.values()):
        raise InputError("there are no pieces to draw")
    rows = []
    for name, puzzle in sets.items():
        if len(sets) > 1:
            caption = svg.text(name, 0j, _CAPTION_SIZE, fill=_CAPTION, font_weight=600)
            width = svg.text_width(name, _CAPTION_SIZE)
            rows.append(svg.Part(caption, Box(complex(-width / 2, -_CAPTION_SIZE), width, _CAPTION_SIZE)))
        rows.append(pieces_part(puzzle.grid, puzzle.pieces))
        if tiled := (tilings or {}).get(name):
            rows.append(arranged([tiling_part(puzzle, tiling, target) for target, tiling in tiled.items()]))
    return picture(f"The pieces of {', '.join(sets)}" if len(sets) < 4 else f"{len(sets)} sets", arranged(rows, 0))


def draw_tiling(puzzle: Puzzle, tiling: Sequence[str], target: Target) -> str:
    """SVG of a tiling, or of part of one, with the target's labels lit."""
    return picture(f"{target} on {puzzle.name}", tiling_part(puzzle, tiling, target))


def pieces_part(grid: Grid, pieces: Sequence[Piece]) -> svg.Part:
    figures = [Figure(grid, piece.cells) for piece in pieces]
    return arranged([svg.Part(piece_element(figure, index), figure.box) for index, figure in enumerate(figures)])


def lit_cells(puzzle: Puzzle, target: Target) -> set[Cell]:
    """The cells that bear the target's labels, with any copies of them."""
    return {cell for opening in puzzle.openings(target) for cell in opening}


def tiling_part(puzzle: Puzzle, tiling: Sequence[str], target: Target) -> svg.Part:
    marks = tiling_marks(puzzle, tiling)
    if set(marks) != set(puzzle.cells) or not set(marks.values()) <= {OPEN, *LETTERS}:
        raise InputError(f"the rows are no tiling of the board {puzzle.name}")
    board = board_part(puzzle, [cell for cell, mark in marks.items() if mark == OPEN], lit_cells(puzzle, target))
    layer_width = Figure(puzzle.grid, puzzle.cells).layer_width
    for letter in sorted(set(marks.values()) - {OPEN}):
        figure = Figure(puzzle.grid, [cell for cell, mark in marks.items() if mark == letter], layer_width)
        board.element.append(piece_element(figure, LETTERS.index(letter)))
    return board


def arranged(parts: Sequence[svg.Part], width: float = _WIDTH) -> svg.Part:
    boxes = [part.box for part in parts]
    shifts, box = shelve(boxes, width, _GAP)
    # The narrowest layout that is no taller, so that the last row is not left with a single piece.
    while (width := width - 1) > 0 and (narrower := shelve(boxes, width, _GAP))[1].height <= box.height:
        shifts, box = narrower
    return svg.Part(svg.element("g", *map(svg.moved, shifts, (part.element for part in parts))), box)


def picture(name: str, part: svg.Part, scale: float = 1) -> str:
    box = svg.padded(part.box, _MARGIN)
    size = {"width": svg.length(box.width * scale), "height": svg.length(box.height * scale)}
    return svg.document(name, box, part.element, **size)
