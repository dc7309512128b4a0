"""The ladder: a family of calendars, from a dozen cells up to the real one, each named by its parameters.

`m4-d13-w5` has four months above thirteen days, and is five cells wide. `m12-d31-w7` is DragonFjord's board. A seed,
as in `m4-d13-w5-s1`, gives an irregular outline with the same labels.
"""

import hashlib
import math
import re

from calsynth.model.calendar_words import DAY, MONTH, STANDARD_GROUPS
from calsynth.model.errors import InputError
from calsynth.model.puzzle_files import puzzle_from_record
from calsynth.model.puzzles import Puzzle

_NAME = re.compile(r"m([0-9]{1,9})-d([0-9]{1,9})-w([0-9]{1,9})(?:-s([0-9]{1,9}))?")
_WIDTHS = range(3, 13)


def ladder_puzzle(name: str) -> Puzzle | None:
    """None if the name is not of the family."""
    if not (match := _NAME.fullmatch(name.lower())):
        return None
    months, days, width = map(int, match.groups()[:3])
    if not (1 <= months <= 12 and 1 <= days <= 31 and width in _WIDTHS):
        raise InputError(f"{name}: a calendar has 1 to 12 months, 1 to 31 days and a width of 3 to {_WIDTHS[-1]}")
    month_labels, day_labels = list(STANDARD_GROUPS[MONTH][:months]), list(STANDARD_GROUPS[DAY][:days])
    if match[4] is None:
        # As on the real board, the months fill even rows that are narrower than those of the days.
        per_row = math.ceil(months / math.ceil(months / (width - 1)))
        rows = _in_rows(month_labels, per_row) + _in_rows(day_labels, width)
    else:
        rows = _ragged_rows(month_labels + day_labels, width, int(match[4]))
    longest = max(map(len, rows))
    board = [" ".join(row + ["-"] * (longest - len(row))) for row in rows]
    return puzzle_from_record({"board": board, "groups": {MONTH: month_labels, DAY: day_labels}}, name.lower())


def _in_rows(labels: list[str], width: int) -> list[list[str]]:
    return [labels[start : start + width] for start in range(0, len(labels), width)]


def _ragged_rows(labels: list[str], width: int, seed: int) -> list[list[str]]:
    """Each row may lack a cell at either end. The choices are a hash, so no version of Python can change a board."""
    rows: list[list[str]] = []
    choices = iter(hashlib.shake_128(f"{len(labels)} {width} {seed}".encode()).digest(2 * len(labels)))
    while labels:
        indent, gap = int(next(choices) % 3 == 0), int(next(choices) % 3 == 0)
        length = width - indent - gap
        if len(labels) == 1:  # In the first column it might touch no other cell.
            indent = 1
        rows.append(["-"] * indent + labels[:length])
        labels = labels[length:]
    return rows
