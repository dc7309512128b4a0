"""Pieces and tilings as text. A console shows the colours; a pipe keeps the letters."""

import itertools
from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text

from calsynth.model.grids import HEX, Cell, Grid
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece
from calsynth.model.tilings import LETTERS, OPEN, tiling_marks
from calsynth.render.colours import piece_colour

_GAP = 3

_Block = list[Text]


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\n" else repr(char)[1:-1] for char in text)


def tiling_text(puzzle: Puzzle, tiling: Sequence[str], target: Target | None = None, width: int = 80) -> Text:
    """The board with a letter on each covered cell, and the target's labels on theirs."""
    return tilings_text(puzzle, [tiling], target, width)


def tilings_text(puzzle: Puzzle, tilings: Sequence[Sequence[str]], target: Target | None, width: int) -> Text:
    return _side_by_side([block for tiling in tilings for block in _tiling_blocks(puzzle, tiling, target)], width)


def _tiling_blocks(puzzle: Puzzle, tiling: Sequence[str], target: Target | None) -> list[_Block]:
    shown = tiling_marks(puzzle, tiling)
    marks = {cell: _covered(mark) if mark != OPEN else (OPEN, "dim") for cell, mark in shown.items()}
    for cell in max(puzzle.openings(target), key=lambda way: sum(shown[c] == OPEN for c in way)) if target else ():
        marks[cell] = printable(puzzle.labels[cell]), "bold"
    return _layers(marks, puzzle.grid)


def set_text(pieces: Sequence[Piece], grid: Grid, width: int = 80) -> Text:
    """The pieces in rows, each in the letter and colour that it has in tilings."""
    letters = itertools.cycle(LETTERS)
    drawn = (_layers(dict.fromkeys(piece.cells, _covered(next(letters))), grid) for piece in pieces)
    return _side_by_side([block for layers in drawn for block in layers], width)


def _covered(letter: str) -> tuple[str, str]:
    return letter, f"black on {piece_colour(LETTERS.index(letter))}"


def _layers(marks: Mapping[Cell, tuple[str, str]], grid: Grid) -> list[_Block]:
    """A block of lines for each layer. Rows of a hex grid are shifted by half a cell."""
    widest = max(cell_len(text) for text, _ in marks.values())
    cell_width = max(3, widest) if widest > 1 else 2  # A letter never touches a label.
    cell_width += cell_width % 2 if grid == HEX else 0
    start = {cell: cell[-1] * cell_width - (cell[0] * cell_width // 2 if grid == HEX else 0) for cell in marks}
    left, height = min(start.values()), max(cell[-2] for cell in marks) + 1
    blocks: dict[Cell, _Block] = {}
    for cell, (text, style) in sorted(marks.items()):
        line = blocks.setdefault(cell[:-2], [Text() for _ in range(height)])[cell[-2]]
        padding = cell_width - cell_len(text)
        line.append(" " * (start[cell] - left - line.cell_len))
        line.append(" " * (padding // 2) + text + " " * (padding - padding // 2), style)
    return list(blocks.values())


def _side_by_side(blocks: list[_Block], width: int) -> Text:
    shelves: list[_Block] = []
    used = width
    for block in blocks:
        block_width = max(line.cell_len for line in block)
        if used + block_width > width or not shelves:
            shelves.append([])
            used = 0
        shelves[-1] += [Text() for _ in block[len(shelves[-1]) :]]
        for line, addition in zip(shelves[-1], block, strict=False):
            line.append(" " * (used - line.cell_len)).append(addition)
        used += block_width + _GAP
    return Text("\n\n").join(Text("\n").join(shelf) for shelf in shelves)
