"""Reads a board: its cells, and which label of which group each one bears."""

import difflib
import re
import string
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from calsynth.model.board_rows import RESERVED, UNLABELLED, Row, Rows, is_off_board, is_token, read_rows, words_in
from calsynth.model.calendar_words import (
    DAY,
    GROUP_MARK,
    MONTH,
    WEEKDAY,
    Lexicon,
    calendar_number,
    group_suffix,
    label_key,
    standard_groups,
)
from calsynth.model.errors import InputError, listing, nearest_name, quote
from calsynth.model.grids import Cell, Grid
from calsynth.model.limits import MAX_BOARD_BOX, MAX_CELLS, check_limit
from calsynth.model.piece_text import parse_region
from calsynth.model.puzzles import Group
from calsynth.model.shapes import LAYER_BREAK, Cells, box_volume

# A smaller share of a calendar group is taken for a deliberately small board, not for a slip.
_NEARLY_COMPLETE = 0.75
_LONGEST_LIKELY_LABEL = 3
_WORDS_JUDGED = 16
_DRAWN = re.compile(r"[-#./\s]*#[-#./\s]*|[-*./\s]*\*\*[-*./\s]*")

GroupLabels = Mapping[str, Sequence[str]]


@dataclass
class _Token:
    cell: Cell
    text: str
    line: int
    meanings: dict[str, str]
    """The label that it would be in each group that it may still belong to."""


def parse_board(
    text: str, grid: Grid, declared: GroupLabels, first_line: int = 1, language: str | None = None
) -> tuple[Cells, tuple[Group, ...]]:
    """The cells and the label groups. `declared` is the `[groups]` table. The labels are in `language` or English."""
    groups: tuple[Group, ...]
    if not declared and _DRAWN.fullmatch(text):
        cells, groups = parse_region(text, grid), ()
    else:
        cells, groups = _labelled_board(text, grid, _checked(declared), first_line, _written_in(text, language))
    check_limit(box_volume(cells), MAX_BOARD_BOX, "positions in the board's rows and columns")
    return cells, groups


def parse_open_board(
    text: str, grid: Grid, declared: GroupLabels, first_line: int, language: str | None
) -> tuple[Cells, Group]:
    """A board whose cells are all one group. One without a label is named like `B3`, by its row and column."""
    listed = {label_key(label) for labels in declared.values() for label in labels}
    words = [word for line in text.split("\n") for word in words_in(re.sub(r"(?<!\S)(#|//)\s*[^\W\d]{2}.*", "", line))]
    numbered = [word for word in words if re.fullmatch(r"[A-Za-z]?\d+", word) and label_key(word) not in listed]
    cells, groups = parse_board(text, grid, {**declared, **({"": numbered} if numbered else {})}, first_line, language)
    labels = {cell: label for group in groups for cell, label in zip(group.cells, group.labels, strict=True)}
    names = {cell: _coordinates(cell) for cell in cells if cell not in labels}
    if clashes := [label for label in labels.values() if label.upper() in names.values()]:
        raise InputError(f"{clashes[0]} is also the name of a cell without a label; give every cell a label")
    return cells, Group("cell", tuple(map((labels | names).__getitem__, cells)), cells)


def _coordinates(cell: Cell) -> str:
    *layer, row, column = cell
    letters = string.ascii_uppercase
    return "".join(str(number + 1) for number in layer) + letters[row % 26] * (row // 26 + 1) + str(column + 1)


def _checked(declared: GroupLabels) -> GroupLabels:
    """The copies of a label get the spelling of the first."""
    check_limit(sum(map(len, declared.values())), MAX_CELLS, "labels in [groups]")
    groups = {}
    for name, labels in declared.items():
        if not labels:
            raise InputError(f"the group {quote(name)} has no labels")
        for label in labels:
            if label in RESERVED or not label.isprintable() or label.split() != [label]:
                raise InputError(f"{quote(label)} cannot be a label: use one word other than -, * or //")
        first: dict[str, str] = {}
        groups[name] = [first.setdefault(label_key(label), label) for label in labels]
    return groups


def _written_in(text: str, language: str | None) -> str | None:
    """The language, unless more of the board's words are English."""
    words = set(words_in(text)) if language else ()

    def known(language: str | None) -> int:
        return sum(any(calendar_number(group, word, language) for group in (MONTH, WEEKDAY)) for word in words)

    return language if known(language) >= known(None) else None


def _labelled_board(
    text: str, grid: Grid, declared: GroupLabels, first_line: int, language: str | None
) -> tuple[Cells, tuple[Group, ...]]:
    read = read_rows(text, Lexicon({**standard_groups(language), **declared}, language), first_line)
    lexicon = Lexicon(_groups_on_offer(read.rows, declared, language), language)
    tokens = list(_tokens(read.rows, grid, lexicon))
    if not tokens:
        raise InputError("the board has no cells; write a label or * for each")
    labelled = [token for token in tokens if token.meanings]
    check_limit(len(labelled), MAX_CELLS, "labels on the board")
    _settle_shared_labels(labelled, lexicon.groups, declared)
    bearers: dict[tuple[str, str], list[_Token]] = {}
    for token in labelled:
        bearers.setdefault(min(token.meanings.items()), []).append(token)

    groups, absent = [], {}
    for name, labels in lexicon.groups.items():
        cells = {}
        for label in labels:
            if waiting := bearers.get((name, label)):
                cells[waiting.pop(0).cell] = label
        absent[name] = list((Counter(labels) - Counter(cells.values())).elements())
        if cells:
            groups.append(Group(name, tuple(cells.values()), tuple(cells), language=language))
    _refuse_lost_rows(read, lexicon, absent)

    faults = [_doubled(surplus[0], labelled) for surplus in bearers.values() if surplus][:1]
    # A skipped title as wide as a row could have held the missing labels.
    strict = read.title is not None and len(read.title.tokens) >= len(read.rows[0].tokens) > _LONGEST_LIKELY_LABEL
    for name, labels in absent.items():
        share = 1 - len(labels) / len(lexicon.groups[name])
        if labels and (name in declared or share >= _NEARLY_COMPLETE or (share and strict)):
            faults.append(f"the board lacks the {name} {'labels' if len(labels) > 1 else 'label'} {listing(labels)}")
    if faults:
        raise InputError("; ".join(faults))
    return tuple(token.cell for token in tokens), tuple(groups)


def _groups_on_offer(rows: list[Row], declared: GroupLabels, language: str | None) -> GroupLabels:
    """In the order of target names. Declared labels displace standard ones, unless the board has room for both."""
    taken = Counter(label_key(label) for labels in declared.values() for label in labels)
    shown = Counter(label_key(token.partition(GROUP_MARK)[0]) for row in rows for token in row.tokens)
    groups: dict[str, Sequence[str]] = {}
    for name, labels in standard_groups(language).items():
        whole = all(shown[key] > taken[key] for key in map(label_key, labels))
        groups[name] = [label for label in labels if whole or label_key(label) not in taken]
    return {name: labels for name, labels in {**groups, **declared}.items() if labels}


def _tokens(rows: list[Row], grid: Grid, lexicon: Lexicon) -> Iterator[_Token]:
    """Those that are cells."""
    layer = index = 0
    for row in rows:
        if row.tokens == [LAYER_BREAK]:
            if grid.dimension < 3:
                raise InputError(f'line {row.number}: // separates layers, which needs grid = "cube"')
            layer, index = layer + 1, 0
            continue
        for column, text in enumerate(row.tokens):
            if (meanings := dict(lexicon.meanings(text))) or text == UNLABELLED:
                yield _Token((layer, index, column)[-grid.dimension :], text, row.number, meanings)
            elif not is_off_board(text):
                raise _unknown_label(text, row.number, lexicon)
        index += 1


def _settle_shared_labels(tokens: list[_Token], groups: GroupLabels, declared: GroupLabels) -> None:
    """Gives a word that several groups have to one of them.

    The longest group goes first, and takes the one unbroken run of its labels in their listed order; groups with equal
    lists take such runs in turn. What is left goes to the only group that still lacks it.
    """
    in_use = {*declared, *(name for token in tokens if len(token.meanings) == 1 for name in token.meanings)}
    for token in tokens:
        token.meanings = {name: label for name, label in token.meanings.items() if name in in_use} or token.meanings
    shared = {name for token in tokens if len(token.meanings) > 1 for name in token.meanings}
    waiting = sorted((name for name in groups if name in shared), key=lambda name: -len(groups[name]))
    for turn, name in enumerate(waiting):
        labels = list(groups[name])
        offered = [token.meanings.get(name) for token in tokens]
        starts = [start for start in range(len(tokens)) if offered[start : start + len(labels)] == labels]
        if not 0 < len(starts) <= sum(list(groups[other]) == labels for other in waiting[turn:]):
            break
        for token, label in zip(tokens[starts[0] :], labels, strict=False):
            token.meanings = {name: label}
    settled = Counter(pair for token in tokens if len(token.meanings) == 1 for pair in token.meanings.items())
    for token in tokens:
        lacking = {name: x for name, x in token.meanings.items() if settled[name, x] < groups[name].count(x)}
        if len(lacking) > 1:
            spellings = " or ".join(token.text + group_suffix(name) for name in lacking)
            raise InputError(f"line {token.line}: several groups have the label {token.text}; write {spellings}")
        token.meanings = lacking or token.meanings


def _refuse_lost_rows(read: Rows, lexicon: Lexicon, absent: GroupLabels) -> None:
    """A row with a slip in it can look like a comment or a title. It must not be skipped as one."""
    width = max(len(row.tokens) for row in read.rows)
    in_use = [name for name, labels in lexicon.groups.items() if len(absent[name]) < len(labels)]
    missing = {(name, label) for name, labels in absent.items() for label in labels}
    lacked = [label.lower() for name, label in missing if name in in_use]

    def resembles_missing_cells(words: list[str]) -> bool:
        """At least half the words are tokens or slips for a missing label, and one would add to the board."""
        words = words[:_WORDS_JUDGED]
        slips = [w for w in words if not is_token(w, lexicon) and difflib.get_close_matches(w.lower(), lacked, 1, 0.65)]
        adds_cells = UNLABELLED in words or any(missing & lexicon.meanings(word).items() for word in words)
        return bool(slips or adds_cells) and 2 * (len(slips) + sum(is_token(w, lexicon) for w in words)) >= len(words)

    def refuse(row: Row, words: list[str], advice: str) -> None:
        if stranger := next((word for word in words if not is_token(word, lexicon)), None):
            raise InputError(f"{_unknown_label(stranger, row.number, lexicon)} ({advice})")

    for comment in read.comments:
        strangers = [word for word in comment.tokens if not is_token(word, lexicon)]
        full_row = len(words_in(comment.text)) == width > 2 and len(strangers) == 1
        could_be_cell = re.search(r"(?<!\S)#[\s,;]", comment.text) and len(words_in(comment.text)) <= 2 * width
        if could_be_cell and (full_row or resembles_missing_cells(comment.tokens)):
            refuse(comment, comment.tokens, "# is also a cell off the board, so start a comment like this one with //")
    if title := read.title:
        fields = list(filter(None, title.tokens))
        words = " ".join(fields).split()
        terse = len(words) > 1 and max(map(len, words)) <= _LONGEST_LIKELY_LABEL
        in_columns = not title.text and 2 * len(fields) > width > 1
        like_names = len(words) == width > _LONGEST_LIKELY_LABEL and len(set(map(str.istitle, words))) == 1
        for_months = len(words) > _LONGEST_LIKELY_LABEL and DAY in in_use and MONTH not in in_use
        like_labels = terse or in_columns or like_names or for_months or _could_be_row(words, read.rows, lexicon)
        if like_labels or resembles_missing_cells(words[:width]):
            refuse(title, words, "if the line is a title, put // before it")


def _could_be_row(words: list[str], rows: list[Row], lexicon: Lexicon) -> bool:
    """Whether a first line could be labels that nobody declared: prose mixes its kinds of words, and labels do not."""
    strangers = [word for word in words if not is_token(word, lexicon)]
    numerals = all(re.search(r"\d", word) for word in strangers)
    one_kind = numerals or any(all(map(is_kind, strangers)) for is_kind in (str.istitle, str.isupper, str.islower))
    width = max(len(row.tokens) for row in rows)
    lines_up = len(words) in (width, len(rows[0].tokens))
    return len(words) > 1 and ((lines_up and one_kind) or (numerals and len(words) <= width))


def _doubled(surplus: _Token, tokens: list[_Token]) -> str:
    first = next(token for token in tokens if token.meanings.items() & surplus.meanings.items())
    name, label = min(surplus.meanings.items())
    return (
        f"line {surplus.line}: the label {label} appears twice (also on line {first.line}), "
        f"but [groups] does not repeat it in {quote(name)}"
    )


def _unknown_label(word: str, line: int, lexicon: Lexicon) -> InputError:
    nearest = nearest_name(word, (label for labels in lexicon.groups.values() for label in labels))
    advice = f"did you mean {nearest!r}?" if nearest else "write * for a cell without a label, or - for no cell."
    if word.isalpha():
        advice += " For names in another language, give --language."
    return InputError(
        f"line {line}: {quote(word)} is no month, day or weekday, and is not listed in [groups]; {advice}"
    )
