"""Rows as aligned text, CSV, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from rich.cells import cell_len

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, write_text
from calsynth.render.terminal import printable

_FORMULA_STARTS = ("=", "+", "-", "@")
_SUFFIXES = (".tex", ".md", ".csv")
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~$&]")


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """None is an empty cell. Text that a spreadsheet would run as a formula gets a `'` in front."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in (header, *rows))
    return text.getvalue()


def write_csv(path: FilePath, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_text(path, csv_text(header, rows))


def check_table_name(path: FilePath) -> None:
    if Path(path).suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot write a table to {path}: the name must end in {', '.join(_SUFFIXES)}")


def write_table(path: FilePath, header: Sequence[str], rows: Sequence[Sequence[object]], caption: str) -> None:
    """By the path's suffix. The LaTeX is one `tabular` for the package booktabs, with the caption as a comment."""
    check_table_name(path)
    suffix, caption = Path(path).suffix.lower(), " ".join(printable(caption).split())
    if suffix == ".csv":
        write_csv(path, header, rows)
    elif suffix == ".md":
        write_text(path, f"{_as_markdown(caption)}\n\n{markdown_table(header, rows)}\n")
    else:
        table = _tabulated(header, rows, "latex_booktabs", str)
        # After the end of a row, LaTeX would read a leading [ or * as an option.
        write_text(path, f"% {caption}\n" + re.sub(r"(?m)^ (?=[\[*])", " {}", table) + "\n")


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    return _tabulated(header, rows, "pipe", _as_markdown)


def _tabulated(
    header: Sequence[str], rows: Sequence[Sequence[object]], style: str, escape: Callable[[str], str]
) -> str:
    from tabulate import tabulate

    alignment = ["right" if numeric else "left" for numeric in _numeric_columns(header, rows)]
    headings, *cells = ([escape(" ".join(_shown(cell).split())) for cell in row] for row in (header, *rows))
    return tabulate(cells, headings, style, disable_numparse=True, colalign=alignment)


def _as_markdown(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", text)


def _numeric_columns(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[bool]:
    return [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]


def _inert(cell: object) -> object:
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell


def table_lines(header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[str]:
    """Columns of numbers are set to the right."""
    numeric = _numeric_columns(header, rows)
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
