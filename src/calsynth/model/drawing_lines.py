"""The notation of drawings, and how their lines are told from titles, comments and a spreadsheet's separators."""

import itertools
import re

from calsynth.model.limits import MAX_DRAWING_BOX, check_limit
from calsynth.model.shapes import LAYER_BREAK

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
FILLED, EMPTY = "#Xx1█■", ".0 ·-"
_LETTERS = "".join(PENTOMINOES)
DRAWING = re.compile(f"~?[/{FILLED}{EMPTY}]*")
NAMES = re.compile(f"(?!~?[Xx]{{2,}}$)((~?[{_LETTERS}])++|(~?[{_LETTERS.lower()}])++)")
_LIST_PUNCTUATION = re.compile(r"""["',;\[\]]""")
_SHEET_SEPARATOR = re.compile(r"[,;\t]")

Line = tuple[int, str]


def drawing_lines(text: str) -> list[Line]:
    """The numbered lines without comments and title. A blank line is kept as an empty one."""
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        kept = _without_comment(re.sub(r"[^\S\t]", " ", line))
        kept = kept if "/" in kept else kept.rstrip()  # In `###/ # ` the last space is a cell.
        if kept or not line.strip():
            lines.append((number, kept))
    lines = list(itertools.dropwhile(lambda line: not line[1], lines))
    if len(lines) > 1 and _is_title(lines[0][1]):
        lines = list(itertools.dropwhile(lambda line: not line[1].strip("-=,;"), lines[1:]))
    fields = [[field.strip() for field in _SHEET_SEPARATOR.split(line)] for _, line in lines]
    if _is_spreadsheet(fields):
        rows = ("".join(field or " " for field in row).rstrip() for row in fields)
        return [(number, row) for (number, _), row in zip(lines, rows, strict=True)]
    return [(number, line.expandtabs()) for number, line in lines]


def _is_title(line: str) -> bool:
    words = line.split()
    has_drawing = "#" in line or any(re.search("[/.]", word) and not _is_prose(word) for word in words)
    return not has_drawing and any(_is_prose(word) and re.search(r"[^\W\dxX]{2}", word) for word in words)


def _is_spreadsheet(rows: list[list[str]]) -> bool:
    """Whether there are several rows and columns, with at most one mark in each field."""
    marks_only = all(len(field) < 2 and field in FILLED + EMPTY for row in rows for field in row)
    return marks_only and sum(map(any, rows)) > 1 and any(len(row) > 1 for row in rows)


def _is_prose(word: str) -> bool:
    parts = _LIST_PUNCTUATION.sub(" ", word).split()
    return not all(DRAWING.fullmatch(part) or NAMES.fullmatch(part) for part in parts)


def _without_comment(line: str) -> str:
    """`#` is also a filled cell, so it opens a comment only if something that is no drawing follows."""
    if re.match(r"\s*+(#++ *+[^\W\dxX]\w|# ++(\d+$|[-=]{3})|//\s*+\w)", line):
        return ""
    opening, previous = None, ""
    for word in re.finditer(r"\S+", line):
        is_caption = previous == "#" and NAMES.fullmatch(word[0])
        if word[0] in ("#", LAYER_BREAK):
            opening = word.start()
        elif re.match(r"#[^\W\dxX]\w", word[0]):
            return line[: word.start()]
        elif opening is not None and (is_caption or _is_prose(word[0])) and "/" not in word[0]:
            return line[:opening]
        previous = word[0]
    return line


def blocks_of(lines: list[Line]) -> list[list[Line]]:
    return [list(block) for filled, block in itertools.groupby(lines, lambda line: bool(line[1])) if filled]


def words_of(line: str) -> list[str]:
    """A line is one piece if spaces stand for its empty cells, which shows in rows that only then have one length."""
    words = _LIST_PUNCTUATION.sub(" ", line).split()
    if "/" in line and "." not in line:
        for text in (line, line.strip()):
            if _is_rectangle(text) and (text.startswith(" ") or not all(map(_is_rectangle, words))):
                return [text]
    return words


def _is_rectangle(drawing: str) -> bool:
    return len({len(row) for row in drawing.removeprefix("~").split("/") if row}) == 1 and not drawing.endswith("/")


def closed_up(rows: list[str]) -> list[str]:
    """The rows without a space after every cell, if they were drawn with one."""
    margin = min(len(row) - len(row.lstrip()) for row in rows if row) if any(rows) else 0
    spaced_out = not any(row[margin + 1 :: 2].strip() for row in rows)
    if spaced_out and (len(rows) > 1 or re.search("[.0]", rows[0])):
        return [row[margin::2] for row in rows]
    return rows
