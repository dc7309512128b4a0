"""Cuts a board, as people type it or paste it from a spreadsheet, into rows of tokens."""

import csv
import itertools
import re
import unicodedata
from dataclasses import dataclass

from calsynth.model.calendar_words import Lexicon
from calsynth.model.errors import InputError, quote
from calsynth.model.limits import MAX_BOARD_BOX, check_limit
from calsynth.model.shapes import LAYER_BREAK

UNLABELLED = "*"
RESERVED = {"-", UNLABELLED, LAYER_BREAK}
_OFF_BOARD = {"", "-", ".", "#", "x", "_", "–", "—", "·", "×"}
# A star or a heart could as well be a cell with a picture on it.
_BLANK_SYMBOL = re.compile("SQUARE$|BLOCK|SHADE|CROSS MARK|MULTIPLICATION X|BALLOT X|NO ENTRY|CIRCLE$")


@dataclass(frozen=True)
class Row:
    number: int
    text: str
    tokens: list[str]


@dataclass(frozen=True)
class Rows:
    rows: list[Row]
    title: Row | None
    comments: list[Row]
    """Each with the whole of its line as `text`."""


def is_off_board(token: str) -> bool:
    return token.lower() in _OFF_BOARD or _is_blank_symbol(token)


def is_token(word: str, lexicon: Lexicon) -> bool:
    return is_off_board(word) or word in RESERVED or bool(lexicon.meanings(word))


def words_in(text: str) -> list[str]:
    return re.findall(r'[^\s,;"]+', text)


def read_rows(text: str, lexicon: Lexicon, first_line: int) -> Rows:
    lines, comments = {}, []
    numbered = [(n, line) for n, line in enumerate(text.split("\n"), first_line) if words_in(line) not in ([], ["#"])]
    check_limit(len(numbered), MAX_BOARD_BOX, "rows in the board")
    for number, line in numbered:
        kept = _without_comment(line := _symbols_apart(line, lexicon), lexicon)
        if kept != line:
            comments.append(Row(number, line, words_in(line[len(kept) :])[1:]))
        if words_in(kept):
            lines[number] = kept
    separator = _separator(list(lines.values()), lexicon)
    rows = [Row(number, "" if separator else line, _split(line, separator)) for number, line in lines.items()]
    title = _take_title(rows, lexicon)
    _drop_empty_columns(rows)
    if separator:
        _refuse_indented_fields(rows, lines, separator)
    else:
        _refuse_spaces_as_cells(rows)
    _refuse_mixed_symbols(rows, lexicon)
    return Rows(rows, title, comments)


def _is_blank_symbol(token: str) -> bool:
    return (
        len(token) == 1
        and unicodedata.category(token)[0] == "S"
        and bool(_BLANK_SYMBOL.search(unicodedata.name(token)))
    )


def _symbols_apart(line: str, lexicon: Lexicon) -> str:
    """Emoji are typed without spaces between them, and often with an invisible selector after each."""

    def apart(word: re.Match[str]) -> str:
        symbols = word[0].replace("\ufe0f", "").replace("\ufe0e", "")
        return " ".join(symbols) if all(map(_is_blank_symbol, symbols)) and not lexicon.meanings(word[0]) else word[0]

    return line if line.isascii() else re.sub(r'[^\s,;"]+', apart, line)


def _without_comment(line: str, lexicon: Lexicon) -> str:
    """`#` is also a cell off the board, so it opens a comment only if words that are no tokens follow."""
    if opening := re.search(r"(?<!\S)(#|//)", line):
        words = line[opening.start() :].split()
        if not all(is_token(word, lexicon) or all(is_token(x, lexicon) for x in words_in(word)) for word in words):
            return line[: opening.start()]
    return line


def _separator(lines: list[str], lexicon: Lexicon) -> str | None:
    """The spreadsheet separator in use, with which an empty field is a cell off the board."""
    spaced = lines and all(is_token(word, lexicon) for line in lines for word in line.split())
    for separator in "\t" if spaced else ",;\t|":
        rows = [_split(line, separator) for line in lines]
        single_words = all(len(field.split()) < 2 for row in rows[1:] for field in row)
        side_by_side = sum(any(a and b for a, b in itertools.pairwise(row)) for row in rows)
        if single_words and 2 * side_by_side >= len(rows) > 0:
            return separator
    return None


def _split(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return line.split()
    try:
        return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _take_title(rows: list[Row], lexicon: Lexicon) -> Row | None:
    """Removes a first line of prose and its underline."""
    words = " ".join(rows[0].tokens).split() if len(rows) > 1 else []
    if not words or 2 * sum(is_token(word, lexicon) for word in words) > len(words):
        return None
    title = rows.pop(0)
    if len(rows) > 1 and re.fullmatch(r"[-=]{3,}", " ".join(rows[0].tokens).strip()):
        rows.pop(0)
    return title


def _drop_empty_columns(rows: list[Row]) -> None:
    """A board need not start in a spreadsheet's first column."""
    margin = min((len(list(itertools.takewhile("".__eq__, row.tokens))) for row in rows), default=0)
    for row in rows:
        del row.tokens[:margin]


def _refuse_spaces_as_cells(rows: list[Row]) -> None:
    """Spaces place no cell, so a short row with an indent or a wide gap would be read at the wrong columns."""
    widest = max(rows, key=lambda row: len(row.tokens), default=None)
    if widest is None or not (first := re.match(r"\s*\S+(?=\s+\S)", _as_shown(widest.text))):
        return
    usual_gap = max(_widest_gap(row) for row in rows if len(row.tokens) == len(widest.tokens))
    for row in rows:
        # How wide a tab is depends on the editor, so one more of them is an indent however long the labels are.
        more_tabs = _indent(row.text).count("\t") > _indent(widest.text).count("\t")
        indented = more_tabs or len(_indent(_as_shown(row.text))) > first.end()
        if _is_short(row, widest) and (indented or _widest_gap(row) >= max(usual_gap, 3) + 2):
            raise _padded(row)


def _refuse_indented_fields(rows: list[Row], lines: dict[int, str], separator: str) -> None:
    """The same between separators, where the white space before a field is dropped."""

    def first_field(row: Row) -> str:
        return _as_shown(lines[row.number].partition(separator)[0])

    widest = max(rows, key=lambda row: len(row.tokens))
    for row in rows:
        if _is_short(row, widest) and len(_indent(first_field(row))) > len(first_field(widest)) > 0:
            raise _padded(row)


def _is_short(row: Row, widest: Row) -> bool:
    return len(row.tokens) < len(widest.tokens) and row.tokens != [LAYER_BREAK]


def _padded(row: Row) -> InputError:
    return InputError(f"line {row.number} is short and padded with spaces; write - for each cell off the board")


def _as_shown(text: str) -> str:
    """With as many spaces as an editor shows for a tab or a wide space."""
    return text.replace("\N{IDEOGRAPHIC SPACE}", "  ").expandtabs()


def _indent(text: str) -> str:
    return text.removesuffix(text.lstrip())


def _widest_gap(row: Row) -> int:
    return max(map(len, re.findall(r"\s+", _as_shown(row.text).strip())), default=0)


def _refuse_mixed_symbols(rows: list[Row], lexicon: Lexicon) -> None:
    """Black and white squares together mean two things, and nothing says which is the cell."""
    first = ""
    for row in rows:
        for token in row.tokens:
            if _is_blank_symbol(token) and not lexicon.meanings(token) and token != (first := first or token):
                raise InputError(
                    f"line {row.number}: {quote(first)} and {quote(token)} could each be off the board; "
                    "write * for a cell without a label"
                )
