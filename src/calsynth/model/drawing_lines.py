"""The notation of drawings, and how their lines are told from titles, comments and a spreadsheet's separators."""

import itertools
import re
import unicodedata
from collections.abc import Iterable

from calsynth.model.limits import MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_names import ANY_NAMES, PENTOMINO_NAMES, copies_in, with_plain_copies
from calsynth.model.shapes import LAYER_BREAK

FILLED, EMPTY = "#Xx1█■", ".0 ·-_"
_BACKGROUNDS = ("⬜□◻▫░", "⬛◼▪")
_LIST_PUNCTUATION = re.compile(r"""["',;\[\]]""")
_TWO_LETTERS = re.compile(r"[^\W\dxX]{2}")
_SHEET_SEPARATOR = re.compile(r"[,;\t|]")

Line = tuple[int, str]


def marks_in(rows: Iterable[str]) -> list[str]:
    """The different marks that fill cells. Beside others, white squares are empty, or else black ones."""
    marks = [mark for mark in dict.fromkeys("".join(rows)) if mark not in EMPTY + "~/"]
    background = next((colour for colour in _BACKGROUNDS if set(colour).intersection(marks)), "")
    return [mark for mark in marks if mark not in background] or marks


def is_drawing(word: str) -> bool:
    """Whether it is drawn in the usual marks, or in any one letter, digit or symbol."""
    marks = marks_in([word])
    return set(marks) <= set(FILLED) or (len(marks) == 1 and can_fill(marks[0]))


def can_fill(mark: str) -> bool:
    return mark.isalnum() or mark in "#*@+" or unicodedata.category(mark) == "So"


def drawing_lines(text: str, literal: bool = False) -> list[Line]:
    """The numbered lines without comments and title. A blank line is kept as an empty one.

    A `literal` reading keeps what could also be pieces: a caption such as `# P`, and a title such as `LIST`.
    """
    check_limit(len(text), 2 * MAX_DRAWING_BOX, "characters in a drawing")
    lines = []
    for number, line in enumerate(re.sub("[\ufe0e\ufe0f]", "", text).split("\n"), 1):
        kept = _without_comment(with_plain_copies(re.sub(r"[^\S\t]", " ", line)), captions=not literal)
        kept = kept if "/" in kept else kept.rstrip()  # In `###/ # ` the last space is a cell.
        if kept or not line.strip():
            lines.append((number, kept))
    lines = list(itertools.dropwhile(lambda line: not line[1].strip(",;"), lines))
    if len(lines) > 1 and _is_title(lines[0][1], lines[1][1], literal):
        lines = list(itertools.dropwhile(lambda line: not line[1].strip("-=,;"), lines[1:]))
    fields = [[plain_field(field) for field in _SHEET_SEPARATOR.split(line)] for _, line in lines]
    if _is_spreadsheet(fields):
        rows = ("".join(field or " " for field in row).rstrip() for row in fields)
        return [(number, row) for (number, _), row in zip(lines, rows, strict=True)]
    return [(number, line.expandtabs()) for number, line in lines]


def plain_field(field: str) -> str:
    """A spreadsheet's field without its quotes, and with `1` for `1.0` and `1E+00`."""
    field = field.strip(' "')
    return str(int(float(field))) if re.fullmatch(r"\d(\.0+)?([eE]\+00)?", field) else field


def _is_sheet_row(line: str) -> bool:
    """Whether most fields are cells. Then a word such as `NaN` or `#REF!` is a slip, and starts no title or comment."""
    fields = list(filter(None, map(plain_field, _SHEET_SEPARATOR.split(line))))
    return len(fields) > 1 and 2 * sum(field in (*FILLED, "0") for field in fields) >= len(fields)


def _is_title(line: str, below: str, literal: bool) -> bool:
    words = line.split()
    has_drawing = "#" in line or any(re.search("[/.]", word) and not _is_prose(word) for word in words)
    # In `AABB` above `ACCB` the pieces go on downwards.
    goes_on = not line.istitle() and any(a == b and a.isalpha() for a, b in zip(line, below, strict=False))
    # With the tetrominoes' letters, names spell many words: `top`, `SOLUTION`.
    spelled = [word for word in words if word.isalpha() and ANY_NAMES.fullmatch(word) and not is_drawing(word)]
    spells_a_word = not literal and not all(map(PENTOMINO_NAMES.fullmatch, spelled))
    prose = spells_a_word or has_prose(" ".join(word for word in words if word not in spelled))
    return prose and not (has_drawing or _is_sheet_row(line)) and not (goes_on and (line.isupper() or len(words) == 1))


def _is_spreadsheet(rows: list[list[str]]) -> bool:
    """Whether there are several rows and columns, with at most one mark in each field. `F,I,L` is a list instead."""
    fields = [field for row in rows for field in row]
    if any(len(field) > 1 for field in fields) or sum(map(any, rows)) < 2 or all(len(row) < 2 for row in rows):
        return False
    blocks = itertools.groupby(rows, any)
    return all(is_drawing("".join(map("".join, block))) for _, block in blocks) or not _is_names("".join(fields))


def has_prose(line: str) -> bool:
    return any(_is_prose(word) and _TWO_LETTERS.search(word) for word in line.split())


def _is_prose(word: str) -> bool:
    parts = (copies_in(part)[1] for part in _LIST_PUNCTUATION.sub(" ", word).split())
    return not all(is_drawing(part) or _is_names(part) for part in parts)


def _is_names(word: str) -> bool:
    """With the tetrominoes' letters, too many words in lower case would be names: `list`, `top`, `solution`."""
    return bool(
        PENTOMINO_NAMES.fullmatch(word) or (ANY_NAMES.fullmatch(word) and not (word.isalpha() and word.islower()))
    )


def _without_comment(line: str, captions: bool) -> str:
    """`#` is also a filled cell, so it opens a comment only if something that is no drawing follows."""
    if re.match(r"\s*+(##++ *+[^\W\dxX][a-z]|# ++(\d+$|[-=]{3})|//\s*+\w)", line):
        return ""
    opening, previous = None, ""
    for match in re.finditer(r"\S+", line):
        word = match[0]
        is_word = (word.lstrip("~").isalpha() or _is_names(copies_in(word)[1])) and not re.fullmatch("[xX]{2,}", word)
        is_caption = captions and previous == "#" and is_word
        is_prose = _is_prose(word) and ("/" not in word or _TWO_LETTERS.search(word))
        if word in ("#", LAYER_BREAK):
            opening = match.start()
        elif re.match(r"#[^\W\dxX]\w", word) and not _is_sheet_row(word):
            return line[: match.start()]
        elif opening is not None and (is_caption or is_prose):
            return line[:opening]
        previous = word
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
