"""The readings of a set that is listed in words, or drawn in blocks of lines."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from calsynth.model.drawing_lines import (
    EMPTY,
    FILLED,
    Line,
    blocks_of,
    closed_up,
    drawing_lines,
    is_drawing,
    marks_in,
    words_of,
)
from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import HEX, Grid
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.piece_drawings import drawn_piece, refuse_other_marks
from calsynth.model.piece_lists import Item, item_readings
from calsynth.model.piece_names import ANY_NAMES, PENTOMINO_NAMES, copies_in, names_in, sizes_of
from calsynth.model.readings import Reading, attempt
from calsynth.model.shapes import Piece, Pieces

_DOUBLED_LETTER = re.compile(r"([^\W\d_])\1")
_ADVICE = "draw cells with #, join the rows of a piece with /, and part pieces by spaces"


class _Notation(Enum):
    BLOCKS = auto()
    NAMES = auto()
    """A list in which letters name pieces."""
    X_CELLS = auto()
    """The same, but `X` is a cell."""
    LETTER_CELLS = auto()
    """A list in which `LLL` is three cells."""


def drawing_readings(text: str, grid: Grid, area: int | None, captions: bool) -> list[Reading]:
    """Those without what looks like a title or a caption, and then those with it."""
    literal = drawing_lines(text, literal=True)
    if not blocks_of(literal):
        raise InputError("there are no pieces")
    usual = drawing_lines(text) if captions else literal
    if usual == literal or not blocks_of(usual):
        return _readings(literal, grid, area)
    kept = dict(usual)
    doubtful = [number for number, whole in literal if _may_have_lost_pieces(whole, kept.get(number))]
    place = f"line {(doubtful or [literal[0][0]])[0]}"
    advice = "start a comment or a title with //, put a lone # last, and part names by spaces"
    return _readings(usual, grid, area) + [
        replace(reading, likely=bool(doubtful), place=place, advice=advice)
        for reading in _readings(literal, grid, area)
        if reading.likely
    ]


def _may_have_lost_pieces(whole: str, kept: str | None) -> bool:
    """A whole line after `#` is a comment. So is a letter after one piece that is large enough to have a name."""
    if kept is None:
        return any(map(str.isalpha, whole)) and "#" not in whole
    return kept != whole and not (len(kept.split()) == 1 and ("/" in kept or len(kept.strip()) > 3))


def _readings(lines: list[Line], grid: Grid, area: int | None) -> list[Reading]:
    check_limit(len(blocks_of(lines)), MAX_CELLS, "pieces")
    likely, possible = _notations(lines)
    readings = []
    for notation in likely + possible:
        for reading in _readings_in(notation, lines, grid, area):
            explained = reading if reading.advice else replace(reading, place=f"line {lines[0][0]}", advice=_ADVICE)
            readings.append(replace(explained, likely=reading.likely and notation in likely))
    return readings


def _notations(lines: list[Line]) -> tuple[list[_Notation], list[_Notation]]:
    """Those that the lines are likely to be in, and those that only the area can speak for."""
    blocks, names, x_cells, letter_cells = _Notation
    words = [copies_in(word)[1] for _, line in lines for word in words_of(line)]
    if joined := [word for word in words if "/" in word]:
        in_letters = any(set(marks_in([word])) - set(FILLED) and word.lower() != word.upper() for word in joined)
        if in_letters:
            return [letter_cells], [names]
        x_is_both = any(mark in words and mark in "".join(joined) for mark in "Xx")
        return ([names, x_cells], [letter_cells]) if x_is_both else ([names], [x_cells, letter_cells])
    paragraphs = blocks_of(lines)
    # `OO` above `OO` is a drawing before it is four names, and so is `X` among other rows.
    doubled = [word for word in words if _DOUBLED_LETTER.search(word)]
    in_letters = any(map(is_drawing, doubled)) or (bool(doubled) and len(lines) > 1)
    spelling = PENTOMINO_NAMES if in_letters else ANY_NAMES
    if not any(spelling.fullmatch(word) and (word.upper() != "X" or len(words) == 1) for word in words):
        if not _could_be_list(paragraphs):
            return [blocks], [names] if in_letters and "X" not in "".join(words).upper() else []
        one_word_a_line = len(words) == sum(map(len, paragraphs))
        spelled = in_letters and not set(marks_in(words)) <= set(FILLED)
        if one_word_a_line and (len(paragraphs) > 1 or spelled):
            return [blocks], [names, x_cells]
        return [blocks, names], [x_cells]
    if len(paragraphs) > 1 and any(_is_row(line) for block in paragraphs if len(block) > 1 for _, line in block):
        return [blocks], [names, x_cells]
    if sum(map(len, paragraphs)) == 1 or all(len(x.strip()) < 2 or sizes_of(x.strip().upper()) for _, x in lines):
        return [names], [x_cells, blocks, letter_cells]
    return [blocks, names], [x_cells]


def _is_row(line: str) -> bool:
    words = [copies_in(word)[1] for word in words_of(line)]
    return bool(_DOUBLED_LETTER.search(line)) or not all(map(ANY_NAMES.fullmatch, words))


def _could_be_list(paragraphs: list[list[Line]]) -> bool:
    """Rows read as pieces have the right area too, so a faulty block must not be taken for a list of bars."""
    lines = [line for block in paragraphs for _, line in block]
    if len(lines) == len(paragraphs) or any(copies_in(word)[1] != word for line in lines for word in words_of(line)):
        return True
    margins = {line.removesuffix(" ".join(line.split())) for line in lines}
    if len(paragraphs) > 1 or len(margins) > 1 or margins.pop().strip():
        return False
    return all(len(line.split()) == 1 for line in lines) or len(_side_by_side(lines)) > 1


def _readings_in(notation: _Notation, lines: list[Line], grid: Grid, area: int | None) -> list[Reading]:
    if notation is _Notation.BLOCKS:
        return [attempt(partial(_drawn, lines, grid))]
    if notation is _Notation.NAMES and grid == HEX:  # No letter names a piece there.
        notation = _Notation.X_CELLS
    try:
        return item_readings(list(_items(lines, notation)), grid, area)
    except InputError as fault:
        return [Reading((), fault)]


def _items(lines: list[Line], notation: _Notation) -> Iterator[Item]:
    for number, line in lines:
        with located(place := f"line {number}"):
            for word in (words := words_of(line)):
                if word != word.strip("/") and len(words) > 1:
                    raise InputError(f"{quote(word)} is part of a piece; write . for its empty cells")
                copies, bare = copies_in(word)
                texts = _in_word(bare, notation)
                if bare != word and len(texts) > 1:
                    raise InputError(f"{quote(word)} asks for copies of several names; give each its own number")
                yield from ((place, text if bare == word else f"{copies}*{text}") for text in texts)


def _in_word(word: str, notation: _Notation) -> list[str]:
    """A word is one drawing, or names run together."""
    is_cell = notation is _Notation.LETTER_CELLS or (notation is _Notation.X_CELLS and word[0] in "Xx")
    if word.isalpha() and is_drawing(word) and is_cell:
        return ["#" * len(word)]
    if ANY_NAMES.fullmatch(word):
        return names_in(word)
    if "/" not in word and is_drawing(word) and set(word) & set(EMPTY):
        raise InputError(f"{quote(word)} is a row of a block; in a list, join the rows of a piece with /")
    return [word]


def _drawn(lines: list[Line], grid: Grid) -> Pieces:
    for number, line in lines if any("#" in line for _, line in lines) else ():
        with located(f"line {number}"):  # Among drawings in #, an L or an 8 is a name or a count, and no cell.
            refuse_other_marks([line.replace("~", "")], FILLED)
    blocks, pieces = blocks_of(lines), list[Piece]()
    tall = [[line for _, line in block] for block in blocks if len(block) > 1]
    dense = any(re.search(r"\S\S", line) for _, line in lines)
    spaced_out = not dense and any(closed_up(rows) != rows for rows in tall)
    for block in blocks:
        rows = [line for _, line in block]
        with located(f"line {block[0][0]}"):
            # Only the taller blocks can show whether `# #` is a domino that is spaced out, or two pieces.
            rows = [*rows, ""] if spaced_out else rows
            parts = _side_by_side(rows) if len(rows) > 1 or (tall and dense) else [rows]
            if _is_tiling(rows, alone=len(blocks) == 1):
                pieces += [drawn_piece([own], grid) for part in parts for own in _by_letter(part)]
            else:
                pieces += [_block_piece(part, grid) for part in parts]
            check_limit(len(pieces), MAX_CELLS, "pieces")
    return tuple(pieces)


def _side_by_side(rows: list[str]) -> list[list[str]]:
    """The drawings between blank columns. Unless some row crosses them all, they are one drawing with a slip in it."""
    used = {column for row in rows for column, mark in enumerate(row) if mark != " "}
    # With a space after every cell, it takes a wider gap to part two drawings.
    gap = 2 if len(rows) > 1 and not any(column + 1 in used for column in used) else 1
    starts = sorted(column for column in used if used.isdisjoint(range(column - gap, column)))
    check_limit(len(starts), MAX_CELLS, "pieces side by side")
    parts = [[row[start:end] for row in rows] for start, end in itertools.pairwise([*starts, None])]
    crossed = any(all(cut.strip(EMPTY) for cut in row) for row in zip(*parts, strict=True))
    return parts if len(parts) > 1 and crossed else [rows]


def _is_tiling(rows: list[str], alone: bool) -> bool:
    """Whether the rows show several pieces, each in a letter of its own."""
    letters = "".join(marks_in(rows))
    # Beside X, an O is more likely an empty cell. Among other blocks, a lone letter is more likely a slip.
    lettered = re.fullmatch("[A-Z]{2,}|[a-z]{2,}", letters) and set(letters.upper()) != {"X", "O"}
    no_slip = alone or all("".join(rows).count(letter) > 1 for letter in letters)
    doubled = _DOUBLED_LETTER.search(" ".join(rows))
    return bool(lettered and no_slip and doubled and len(rows) > 1 and "~" not in rows[0])


def _by_letter(rows: list[str]) -> list[list[str]]:
    return [[re.sub(f"[^{letter}]", ".", row) for row in rows] for letter in marks_in(rows)]


def _block_piece(rows: list[str], grid: Grid) -> Piece:
    first, *others = rows
    two_sided = first.lstrip().startswith("~")
    if two_sided:
        # The mark stands either in a margin that all rows have, or pushes the first row one place right.
        in_margin = all(not row[: first.index("~") + 1].strip() for row in others)
        first = first.replace("~", " " if in_margin else "", 1)
    return drawn_piece([closed_up([row.rstrip() for row in (first, *others)])], grid, two_sided)
