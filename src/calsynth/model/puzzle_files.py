"""Puzzles to and from TOML files, and the tables that answers embed."""

import re
import tomllib
from typing import Any

from calsynth.model.board_text import parse_board
from calsynth.model.calendar_words import STANDARD_GROUPS
from calsynth.model.errors import InputError
from calsynth.model.files import located
from calsynth.model.grids import SQUARE, grid_named
from calsynth.model.limits import MAX_CELLS, MAX_TEXT_BYTES, check_limit
from calsynth.model.piece_text import parse_pieces, parse_set
from calsynth.model.puzzles import Puzzle
from calsynth.model.records import Record, needed, optional, refuse_unknown_keys, texts

_KEYS = ("name", "grid", "flip", "board", "pieces", "groups")


def is_toml(text: str) -> bool:
    """Whether some line sets a key or opens a table, which no line of a board or a set does."""
    return bool(re.search(r"""(?m)^[ \t]*(["']?\w+["']?[ \t]*=[ \t]*["'“\[\w]|\[\w+\][ \t]*$)""", text))


def parse_puzzle(text: str, name: str = "puzzle") -> Puzzle:
    """A puzzle from TOML, or from a text that holds just a board. `name` serves if the text gives none."""
    if not is_toml(text):
        return Puzzle(name, SQUARE, True, *parse_board(text, SQUARE, {}))
    try:
        record = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from error
    opening = re.search(r"""^[ \t]*board\s*=\s*(\[\s*?\n|["']+\n?)""", text, re.MULTILINE)
    return puzzle_from_record(record, name, text.count("\n", 0, opening.end()) + 1 if opening else 1)


def puzzle_from_record(record: Record, name: str = "puzzle", board_line: int = 1) -> Puzzle:
    refuse_unknown_keys(record, _KEYS)
    grid = grid_named(optional(record, "grid", str) or SQUARE.name)
    flip = optional(record, "flip", bool)
    groups = {
        _group_name(key): _labels(key, labels) for key, labels in (optional(record, "groups", dict) or {}).items()
    }
    board = "\n".join(texts(record, "board")) if isinstance(record.get("board"), list) else needed(record, "board", str)
    check_limit(len(board), MAX_TEXT_BYTES, "characters in the board")
    cells, board_groups = parse_board(board, grid, groups, board_line)
    with located("pieces"):
        if isinstance(record.get("pieces"), str):
            pieces = parse_set(record["pieces"], grid, len(cells) - len(board_groups))
        else:
            pieces = parse_pieces(texts(record, "pieces"), grid)
    flip = grid.dimension == 2 if flip is None else flip
    return Puzzle(optional(record, "name", str) or name, grid, flip, cells, board_groups, pieces)


def _group_name(key: str) -> str:
    singular = key.lower().removesuffix("s")
    return singular if singular in STANDARD_GROUPS else key


def _labels(key: str, labels: object) -> list[str]:
    if key in _KEYS and (key == "pieces" or not isinstance(labels, list)):
        raise InputError(f"the key {key!r} stands below [groups]; move it above")
    if not isinstance(labels, list) or not all(type(label) in (str, int) for label in labels):
        raise InputError(f"the group {key!r} must be a list of labels")
    check_limit(len(labels), MAX_CELLS, "labels in a group")
    return [str(label).strip() for label in labels]


def puzzle_record(puzzle: Puzzle) -> dict[str, Any]:
    """The inverse of `puzzle_from_record`."""
    return {
        "name": puzzle.name,
        "grid": puzzle.grid.name,
        "flip": puzzle.flip,
        "board": puzzle.board_text(),
        "pieces": [str(piece) for piece in puzzle.pieces],
        "groups": {g.name: list(g.labels) for g in puzzle.groups if g.labels != STANDARD_GROUPS.get(g.name)},
    }
