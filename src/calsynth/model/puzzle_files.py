"""Puzzles to and from TOML files, and the tables that answers embed."""

import re
import tomllib
from dataclasses import replace
from typing import Any

from calsynth.model.board_text import parse_board, parse_open_board
from calsynth.model.calendar_words import STANDARD_GROUPS, language_tag
from calsynth.model.errors import InputError, quote
from calsynth.model.files import located
from calsynth.model.grids import SQUARE, grid_named
from calsynth.model.limits import MAX_TEXT_BYTES, check_limit
from calsynth.model.piece_text import parse_piece_list, parse_set
from calsynth.model.puzzles import Group, Puzzle
from calsynth.model.records import Record, needed, optional, refuse_unknown_keys, texts

_KEYS = ("name", "grid", "flip", "language", "board", "open", "pieces", "groups")


def is_toml(text: str) -> bool:
    """Whether some line sets a key or opens a table, which no line of a board or a set does."""
    return bool(re.search(r"""(?m)^[ \t]*(["']?\w+["']?[ \t]*=[ \t]*["'“\[\w]|\[\w+\][ \t]*$)""", text))


def parse_puzzle(text: str, name: str = "puzzle", language: str | None = None) -> Puzzle:
    """A puzzle from TOML, or from a text that holds just a board. `name` serves if the text gives none."""
    if not is_toml(text):
        return puzzle_from_record({"board": text}, name, language=language)
    try:
        record = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from error
    opening = re.search(r"""^[ \t]*board\s*=\s*(\[\s*?\n|["']+\n?)""", text, re.MULTILINE)
    return puzzle_from_record(record, name, text.count("\n", 0, opening.end()) + 1 if opening else 1, language)


def puzzle_from_record(
    record: Record, name: str = "puzzle", board_line: int = 1, language: str | None = None
) -> Puzzle:
    """`language` is the one to name months and weekdays in, and stands in for a missing key of that name."""
    refuse_unknown_keys(record, _KEYS)
    grid = grid_named(optional(record, "grid", str) or SQUARE.name)
    flip = optional(record, "flip", bool)
    tags = [language_tag(code) for code in (optional(record, "language", str), language) if code is not None] or [None]
    entries = {_group_name(key): _entry(key, value) for key, value in (optional(record, "groups", dict) or {}).items()}
    declared = {name: labels for name, (labels, _) in entries.items()}
    board = "\n".join(texts(record, "board")) if isinstance(record.get("board"), list) else needed(record, "board", str)
    check_limit(len(board), MAX_TEXT_BYTES, "characters in the board")
    if (count := optional(record, "open", int)) is None:
        cells, groups = parse_board(board, grid, declared, board_line, tags[0])
        groups = tuple(_opening(group, entries[group.name][1]) if group.name in entries else group for group in groups)
    else:
        cells, group = parse_open_board(board, grid, declared, board_line, tags[0])
        groups = (_opening(group, count),)
    groups = tuple(group.translated(tags[-1]) for group in groups)
    area = len(cells) - sum(group.open for group in groups)
    with located("pieces"):
        if isinstance(record.get("pieces"), str):
            pieces = parse_set(record["pieces"], grid, area)
        else:
            pieces = parse_piece_list(texts(record, "pieces"), grid, area)
    flip = grid.dimension == 2 if flip is None else flip
    return Puzzle(optional(record, "name", str) or name, grid, flip, cells, groups, pieces)


def _opening(group: Group, count: int) -> Group:
    if not 1 <= count <= len(group.cells):
        raise InputError(f"'open' must be from 1 to {len(group.cells)} for the group {quote(group.name)}, not {count}")
    return replace(group, open=count)


def _group_name(key: str) -> str:
    singular = key.lower().removesuffix("s")
    return singular if singular in STANDARD_GROUPS else key


def _entry(key: str, value: object) -> tuple[list[str], int]:
    """A group's labels, and how many of them stay open."""
    labels, count = value, None
    if isinstance(value, dict):
        refuse_unknown_keys(value, ("labels", "open"))
        labels, count = value.get("labels"), optional(value, "open", int)
    elif key in _KEYS and (key == "pieces" or not isinstance(value, list)):
        raise InputError(f"the key {key!r} stands below [groups]; move it above")
    if not isinstance(labels, list) or not all(type(label) in (str, int) for label in labels):
        raise InputError(f"the group {key!r} must be a list of labels")
    return [str(label).strip() for label in labels], 1 if count is None else count


def puzzle_record(puzzle: Puzzle) -> dict[str, Any]:
    """The inverse of `puzzle_from_record`."""
    groups = {
        group.name: list(group.labels) if group.open == 1 else {"labels": list(group.labels), "open": group.open}
        for group in puzzle.groups
        if group.labels != STANDARD_GROUPS.get(group.name) or group.open > 1 or group.language
    }
    return {
        "name": puzzle.name,
        "grid": puzzle.grid.name,
        "flip": puzzle.flip,
        **({"language": puzzle.language} if puzzle.language else {}),
        "board": puzzle.board_text(),
        "pieces": [str(piece) for piece in puzzle.pieces],
        "groups": groups,
    }
