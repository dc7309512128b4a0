"""Reads a board as people type it or paste it from a spreadsheet."""

import csv
import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from calsynth.model.calendar_words import MONTH, STANDARD_GROUPS, label_key
from calsynth.model.errors import InputError, listing, nearest_name, quote
from calsynth.model.grids import Cell, Grid
from calsynth.model.limits import MAX_BOARD_BOX, check_limit
from calsynth.model.piece_text import parse_region
from calsynth.model.puzzles import Group
from calsynth.model.shapes import LAYER_BREAK, Cells, box_volume

_UNLABELLED = "*"
_OFF_BOARD = {"", "-", ".", "#", "x", "–", "—"}
_RESERVED = {"-", _UNLABELLED, LAYER_BREAK}
# A smaller share of a calendar group is taken for a deliberately small board, not for a slip.
_NEARLY_COMPLETE = 0.75
_LONGEST_LIKELY_LABEL = 3

GroupLabels = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _Row:
    number: int
    text: str
    tokens: list[str]


def parse_board(text: str, grid: Grid, declared: GroupLabels, first_line: int = 1) -> tuple[Cells, tuple[Group, ...]]:
    """The cells and the label groups. `declared` is the `[groups]` table."""
    groups: tuple[Group, ...]
    if not declared and "#" in text and re.fullmatch(r"[-#./\s]*", text):
        cells, groups = parse_region(text, grid), ()
    else:
        cells, groups = _labelled_board(text, grid, declared, first_line)
    check_limit(box_volume(cells), MAX_BOARD_BOX, "positions in the board's rows and columns")
    return cells, groups


def _labelled_board(text: str, grid: Grid, declared: GroupLabels, first_line: int) -> tuple[Cells, tuple[Group, ...]]:
    groups = _group_labels(declared)
    known = {label_key(label): label for labels in groups.values() for label in labels}
    rows = _rows(text, known, first_line)
    title = _take_title(rows, known)
    _drop_empty_columns(rows)
    _refuse_spaces_as_cells(rows)

    cells: list[Cell] = []
    cell_of: dict[str, Cell] = {}
    line_of: dict[str, int] = {}
    doubled = []
    for cell, token, line in _tokens(rows, grid):
        if label := known.get(label_key(token)):
            if label in cell_of:
                doubled.append(f"line {line}: the label {label} appears twice (also on line {line_of[label]})")
            cell_of[label], line_of[label] = cell, line
        elif token.lower() in _OFF_BOARD:
            continue
        elif token != _UNLABELLED:
            raise _unknown_label(token, line, known)
        cells.append(cell)
    if not cells:
        raise InputError("the board has no cells; write a label or * for each")

    # A dropped title could have been a row of unknown labels, so it excuses no gap.
    suspect_title = title is not None and len(title.tokens) >= len(rows[0].tokens) > 3
    if title and suspect_title and cell_of and all(title.tokens) and cell_of.keys().isdisjoint(groups.get(MONTH, ())):
        raise _unknown_label(title.tokens[0], title.number, known)
    missing = []
    for name, labels in groups.items():
        absent = [label for label in labels if label not in cell_of]
        share = 1 - len(absent) / len(labels)
        if absent and (name in declared or share >= _NEARLY_COMPLETE or (share and suspect_title)):
            missing.append(f"the board lacks the {name} label{'s' * (len(absent) > 1)} {listing(absent)}")
    if doubled or missing:
        raise InputError("; ".join(doubled[:1] + missing))

    present = {name: tuple(label for label in labels if label in cell_of) for name, labels in groups.items()}
    return tuple(cells), tuple(
        Group(name, labels, tuple(cell_of[label] for label in labels)) for name, labels in present.items() if labels
    )


def _unknown_label(token: str, line: int, known: Mapping[str, str]) -> InputError:
    nearest = nearest_name(token, known.values())
    hint = f"; did you mean {nearest!r}?" if nearest else ""
    return InputError(f"line {line}: {quote(token)} is no month, day or weekday, and is not listed in [groups]{hint}")


def _group_labels(declared: GroupLabels) -> dict[str, Sequence[str]]:
    """Every group that the board may use, in the order of target names. Declared labels displace English ones."""
    taken: set[str] = set()
    for name, labels in declared.items():
        if not labels:
            raise InputError(f"the group {quote(name)} has no labels")
        for label in labels:
            if label in _RESERVED or not label.isprintable() or label.split() != [label]:
                raise InputError(f"{quote(label)} cannot be a label: use one word other than -, * or //")
            if label_key(label) in taken:
                raise InputError(f"the label {label} appears twice in [groups]")
            taken.add(label_key(label))
    standard = {name: [x for x in labels if label_key(x) not in taken] for name, labels in STANDARD_GROUPS.items()}
    return {name: labels for name, labels in {**standard, **declared}.items() if labels}


def _is_token(word: str, known: Mapping[str, str]) -> bool:
    return label_key(word) in known or word.lower() in _OFF_BOARD or word in _RESERVED


def _rows(text: str, known: Mapping[str, str], first_line: int) -> list[_Row]:
    lines = {number: _without_comment(line, known) for number, line in enumerate(text.split("\n"), first_line) if line}
    lines = {n: line for n, line in lines.items() if line.strip() != "#" and not re.fullmatch(r'[\s,;"]*', line)}
    check_limit(len(lines), MAX_BOARD_BOX, "rows in the board")
    separator = _separator(list(lines.values()), known)
    return [_Row(number, "" if separator else line, _split(line, separator)) for number, line in lines.items()]


def _without_comment(line: str, known: Mapping[str, str]) -> str:
    """`#` is also a cell off the board, so it opens a comment only if words that are no labels follow."""
    if opening := re.search(r"(?<!\S)(#|//)", line):
        words = line[opening.start() :].split()
        if not all(_is_token(word, known) or _all_tokens(word, known) for word in words):
            return line[: opening.start()]
    return line


def _all_tokens(text: str, known: Mapping[str, str]) -> bool:
    return all(_is_token(word.strip('"'), known) for word in re.split("[,;]", text))


def _separator(lines: list[str], known: Mapping[str, str]) -> str | None:
    """The spreadsheet separator in use, with which an empty field is a cell off the board."""
    spaced = lines and all(_is_token(word, known) for line in lines for word in line.split())
    for separator in "\t" if spaced else ",;\t":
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


def _take_title(rows: list[_Row], known: Mapping[str, str]) -> _Row | None:
    """Removes a first line of prose and its underline."""
    words = " ".join(rows[0].tokens).split() if len(rows) > 1 else []
    if not words or 2 * sum(_is_token(word, known) for word in words) > len(words):
        return None
    title = rows.pop(0)
    if len(words) > 1 and max(map(len, words)) <= _LONGEST_LIKELY_LABEL:
        stranger = next(word for word in words if not _is_token(word, known))
        raise InputError(f"{_unknown_label(stranger, title.number, known)} (if the line is a title, put # before it)")
    if len(rows) > 1 and re.fullmatch(r"[-=]{3,}", " ".join(rows[0].tokens).strip()):
        rows.pop(0)
    return title


def _drop_empty_columns(rows: list[_Row]) -> None:
    """A board need not start in a spreadsheet's first column."""
    margin = min((len(list(itertools.takewhile("".__eq__, row.tokens))) for row in rows), default=0)
    for row in rows:
        del row.tokens[:margin]


def _refuse_spaces_as_cells(rows: list[_Row]) -> None:
    """Spaces place no cell, so a short row with an indent or a wide gap would be read at the wrong columns."""
    widest = max(rows, key=lambda row: len(row.tokens), default=None)
    if widest is None or not (first := re.match(r"\s*\S+(?=\s+\S)", widest.text)):
        return
    usual_gap = max(_widest_gap(row) for row in rows if len(row.tokens) == len(widest.tokens))
    for row in rows:
        indented = len(row.text) - len(row.text.lstrip()) > first.end() and row.tokens != [LAYER_BREAK]
        if len(row.tokens) < len(widest.tokens) and (indented or _widest_gap(row) >= max(usual_gap, 3) + 2):
            raise InputError(f"line {row.number} is short and padded with spaces; write - for each cell off the board")


def _widest_gap(row: _Row) -> int:
    return max(map(len, re.findall(r"\s+", row.text.strip())), default=0)


def _tokens(rows: list[_Row], grid: Grid) -> list[tuple[Cell, str, int]]:
    tokens = []
    layer = index = 0
    for row in rows:
        if row.tokens == [LAYER_BREAK]:
            if grid.dimension < 3:
                raise InputError(f'line {row.number}: // separates layers, which needs grid = "cube"')
            layer, index = layer + 1, 0
            continue
        for column, token in enumerate(row.tokens):
            tokens.append(((layer, index, column)[-grid.dimension :], token, row.number))
        index += 1
    return tokens
