"""Reads the pieces of a position: lists the ways to read its drawing, and chooses the one that suits the board."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from calsynth.model.drawing_lines import Line
from calsynth.model.errors import InputError, listing, quote
from calsynth.model.grids import Cell
from calsynth.model.limits import MAX_DRAWING_BOX, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells, components, normalise, orientations
from calsynth.packing.position_layouts import FREE, Marks, layouts

Placed = tuple[Cells, ...]

_COMMENT = re.compile(r"\s*((#|//) +[^\W\d]{2}|```\w*$|sep=.$)")
_LETTERS_OF_A_WORD = 3
"""A first line may be a title if it has a word with so many different letters."""


def parse_position(text: str, board: Puzzle, target: Target | None) -> Placed:
    check_limit(len(text), MAX_DRAWING_BOX, "characters in a drawing")
    # `drawing_lines` will not do here: it would take a row such as `###PP` for a comment.
    numbered = enumerate(re.sub(r"[^\S\t\n]", " ", text).split("\n"), 1)
    lines = [(number, line.rstrip()) for number, line in numbered if not _COMMENT.match(line)]
    fallback: Placed | InputError | None = None
    for drawing, heading in _with_and_without_title(lines, board):
        reader, readings = _Reader(board, target or heading, drawing), list[Placed | InputError]()
        for layout in layouts(drawing, board):
            try:
                readings.append(reader.pieces(layout()))
            except InputError as fault:
                readings.append(fault)
        suitable = {each for each in readings if isinstance(each, tuple) and all(map(reader.is_placement, each))}
        if len(suitable) > 1:
            raise InputError(f"line {drawing[0][0]}: a cell is either a digit or a number; put commas between cells")
        if suitable:
            return suitable.pop()
        if fallback is None or isinstance(fallback, InputError):
            fallback = readings[0]
    if not isinstance(fallback, tuple):
        raise fallback or InputError("the drawing of placed pieces has no letter or number")
    return fallback  # The search will say which piece is at fault.


def _with_and_without_title(lines: list[Line], board: Puzzle) -> Iterator[tuple[list[Line], Target | None]]:
    """The lines of the drawing, and the target that its heading names, as that of `solve` does."""
    filled = [index for index, (_, line) in enumerate(lines) if line]
    if not filled:
        return
    first, below = lines[filled[0]][1], lines[filled[0] + 1 :]
    heading = re.split(r"[:,;\t]| \(", first.strip())[0]
    rows = len({cell[:-1] for cell in board.cells})
    if board.groups and board.has_target(heading) and len(filled) > (rows if len(heading) == 1 else 1):
        yield below, heading
        return
    words = [word for word in re.findall(r"[^\W\d_]+", first) if not board.lexicon.meanings(word)]
    is_prose = any(len(set(word)) >= _LETTERS_OF_A_WORD for word in words) and len(filled) > 1
    if not (is_prose and any(re.fullmatch("[A-Z][a-z]{3,}", word) for word in words)):
        yield lines[filled[0] :], None
    if is_prose:
        underlined = re.fullmatch("=+|-+", below[0][1]) and len(below[0][1]) == len(first)
        yield below[1:] if underlined else below, None


@dataclass(frozen=True)
class _Reader:
    """Tells pieces from the marks of free and open cells, by what is known of the set and the date."""

    board: Puzzle
    target: Target | None
    lines: list[Line]

    def pieces(self, marks: Marks) -> Placed:
        cells_of: dict[str, list[Cell]] = {}
        for cell, mark in marks.items():
            if mark not in FREE and not (cell in self._open and self._is_label(mark, cell)):
                cells_of.setdefault(mark, []).append(cell)
        placed = []
        for mark, cells in sorted(cells_of.items()):
            if mark == "0" and not self._zero_is_a_piece(cells, marks):
                continue
            if mark == "X" and not self._x_is_a_piece(cells, marks):
                continue
            placed += self._pieces_in(mark, cells)
        if not placed:
            raise InputError("the drawing of placed pieces has no letter or number")
        return tuple(placed)

    def is_placement(self, cells: Cells) -> bool:
        """Whether the cells lie on the board and, if the set is known, have the shape of one of its pieces."""
        return set(cells) <= set(self.board.cells) and (not self._shapes or normalise(cells) in self._shapes)

    @cached_property
    def _shapes(self) -> set[Cells]:
        board = self.board
        return {cells for piece in board.pieces for cells in orientations(piece, board.grid, board.flip)}

    @cached_property
    def _open(self) -> set[Cell]:
        return {cell for cells in self.board.openings(self.target) for cell in cells} if self.target else set()

    @property
    def _open_count(self) -> int:
        return len(self.board.cells) - self.board.area

    def _is_label(self, mark: str, cell: Cell) -> bool:
        return self.board.labels.get(cell) in self.board.lexicon.meanings(mark).values()

    def _pieces_in(self, mark: str, cells: list[Cell]) -> list[Cells]:
        """A letter is a piece. A longer word is a label. The number of a day may be either."""
        if len(mark) == 1 and mark.isalpha():
            return components(cells, self.board.grid)
        if not mark.isdecimal():
            if strays := [cell for cell in cells if not self._is_label(mark, cell)]:
                is_label = self.board.lexicon.meanings(mark)
                fault = f"stands in row {strays[0][-2] + 1}, column {strays[0][-1] + 1}, which is not its cell"
                otherwise = "is neither a piece's letter or number nor a free cell (.)"
                raise self._fault(mark, fault if is_label else otherwise)
            return []
        pieces = []
        for whole in components(cells, self.board.grid):
            parts = components((cell for cell in whole if not self._is_label(mark, cell)), self.board.grid)
            smaller = parts != [whole] and bool(self._shapes) and all(map(self.is_placement, parts))
            if parts and smaller and self.is_placement(whole):
                raise self._fault(mark, "on its own day is a label or part of a piece; write . for a free cell")
            pieces += parts if smaller or not parts else [whole]
        return pieces

    def _zero_is_a_piece(self, cells: list[Cell], marks: Marks) -> bool:
        """Zeros are empty cells, unless they have a piece's shape and are not all that is left to cover."""
        board_cells = set(self.board.cells)
        parts = components(cells, self.board.grid)
        uncovered = [cell for cell in board_cells if marks.get(cell, "#") in FREE]
        if not self._shapes or not all(map(self.is_placement, parts)) or len(uncovered) <= self._open_count:
            return False
        if any(re.search(r"[.·_#x█■]|[,;]\s*[,;]", line) for _, line in self.lines):  # Something else is empty.
            return True
        raise self._fault("0", "is either a piece or empty; write . for the empty cells")

    def _x_is_a_piece(self, cells: list[Cell], marks: Marks) -> bool:
        """Among digits an X marks an open cell. Among letters it does so only on the labels that stay open."""
        crossed = set(cells).intersection(self.board.cells)
        on_labels = crossed <= set(self.board.labels) and len(crossed) <= self._open_count
        in_letters = any(len(mark) == 1 and mark.isalpha() and mark not in "xX" for mark in marks.values())
        in_digits = not in_letters and any(map(str.isdecimal, marks.values()))
        if self.board.groups and crossed <= self._open:
            return False
        if not in_digits and (not on_labels or all(map(self.is_placement, components(cells, self.board.grid)))):
            return True
        if crossed and on_labels and self.target:
            labels = listing(self.board.labels[cell] for cell in sorted(crossed))
            raise self._fault("X", f"leaves {labels} open, but the date is {self.target}")
        return False

    def _fault(self, mark: str, what: str) -> InputError:
        number = next((number for number, line in self.lines if mark in line), self.lines[0][0])
        return InputError(f"line {number}: {quote(mark)} {what}")
