"""Rows as CSV, or as aligned text."""

import csv
import io
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from calsynth.model.files import FilePath, write_text
from calsynth.render.terminal import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell. Text that a spreadsheet would run as a formula gets a `'` in front."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def write_csv(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, csv_text(header, rows))


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell


def table_lines(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Columns of numbers are set to the right."""
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]
    cells = [[_shown(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if right else cell + gap

    return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in cells]


def _shown(cell: object) -> str:
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
    return "" if cell is None else printable(str(cell))
