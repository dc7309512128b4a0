"""The ways to lay the drawing of a position over its board: which mark stands on which cell."""

import csv
import re
import textwrap
from collections.abc import Callable
from functools import partial
from itertools import groupby

from calsynth.model.drawing_lines import Line, closed_up, plain_field
from calsynth.model.errors import InputError, quote
from calsynth.model.grids import CUBE, Cell
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import LAYER_BREAK, normalise

Marks = dict[Cell, str]
Layout = Callable[[], Marks]

FREE = {*"#x*█■"}
_BLANK = {*".-·_ ", "", "-1"}
_SEPARATOR = re.compile(r"[,;|]|(?<=\S)\t")
_LONE_BRACKET = re.compile(r"(?:[^=]*=)?\s*[\[\](){}]+;?")


def layouts(lines: list[Line], board: Puzzle) -> list[Layout]:
    """Several only if the drawing could have a character for each cell, or a word: `11 22` has four cells or two."""
    rows = [line for _, line in lines if line]
    separator = next((found[0] for row in rows if (found := _SEPARATOR.search(row))), None)
    if separator:
        return [partial(_from_corner, lines, board, partial(_fields, separator=separator))]
    words = [_words(row, board) for row in rows]
    spaced = any(" " in row.strip() for row in rows)
    has_long_word = any(len(word) > 1 for row in words for word in row)
    has_label = any(len(word) > 1 and board.lexicon.meanings(word) for row in words for word in row)
    if (has_label or (spaced and (board.groups or has_long_word))) and (whole := _cell_by_cell(words, board)):
        return [lambda: whole]
    by_character = partial(_from_corner, lines, board, _characters)
    by_word = partial(_from_corner, lines, board, lambda rows: [_unindented_words(row, board) for row in rows])
    if any(len(word) > 1 and not word.isdecimal() for row in words for word in row):
        return [by_word]
    return [by_character, by_word] if has_long_word and (spaced or has_label) else [by_character]


def _words(row: str, board: Puzzle) -> list[str]:
    """Labels and numbers are whole, even where they touch other marks, and the rest are single characters."""
    labels = sorted((x for x in board.labels.values() if not x.isdecimal()), key=len, reverse=True)
    word = "|".join([*map(re.escape, labels), r"(?<!\S)-1(?!\S)|\d+|\S"])
    return [x for run in row.split() for x in ([run] if board.lexicon.meanings(run) else re.findall(word, run))]


def _unindented_words(row: str, board: Puzzle) -> list[str]:
    if len(row) - len(row.lstrip()) > max(map(len, [*board.labels.values(), "00"])):
        raise InputError(f"{quote(row)} is padded with spaces; write . for each cell before its first mark")
    return _words(row, board)


def _characters(rows: list[str]) -> list[list[str]]:
    return list(map(list, closed_up([row.expandtabs() for row in rows])))


def _fields(rows: list[str], separator: str) -> list[list[str]]:
    """A spreadsheet's, or those of lists in source code."""
    bare = [re.sub(r"[\[\](){}']", "", row) for row in rows if not _LONE_BRACKET.fullmatch(row)]
    table = csv.reader((row.strip("|") for row in bare), delimiter=separator, skipinitialspace=True)
    return [[plain_field(field.strip()) for field in row] for row in table]


def _cell_by_cell(words: list[list[str]], board: Puzzle) -> Marks | None:
    """If each row has a word for each of its cells, as `solve` prints a board, then indents do not matter."""
    shown = [[word for word in row if word != "-"] for row in words if row != list(LAYER_BREAK)]
    if list(map(len, shown)) != [len(list(row)) for _, row in groupby(board.cells, lambda cell: cell[:-1])]:
        return None
    marks = dict(zip(board.cells, (word for row in shown for word in row), strict=True))
    return {cell: mark for cell, mark in marks.items() if mark not in _BLANK}


def _from_corner(lines: list[Line], board: Puzzle, split: Callable[[list[str]], list[list[str]]]) -> Marks:
    """A drawing with the board's outline is laid over it, and any other starts at the first row and column."""
    drawing = textwrap.dedent("\n".join(line for _, line in lines)).strip("\n")
    is_cube = board.grid == CUBE
    layers = re.split(rf"\n*{LAYER_BREAK}\n*|\n\n+", drawing) if is_cube else [re.sub("\n+", "\n", drawing)]
    marks = {
        (layer, row, column)[-board.grid.dimension :]: mark
        for layer, rows in enumerate(layers)
        for row, row_marks in enumerate(split(re.split("[/\n]", rows)))
        for column, mark in enumerate(row_marks)
        if mark not in _BLANK
    }
    check_limit(len(marks), 2 * MAX_CELLS, "cells in a drawing")
    if normalise(marks) == normalise(board.cells):
        return {cell: marks[drawn] for cell, drawn in zip(board.cells, sorted(marks), strict=True)}
    return marks
