"""Positions that a player has begun: reading them from a drawing, and finishing them."""

import os
import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from calsynth.model.budget import Budget
from calsynth.model.drawing_lines import closed_up
from calsynth.model.errors import CalsynthError, InputError, quote
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.grids import CUBE, Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_DRAWING_BOX, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import LAYER_BREAK, Cells, components, normalise
from calsynth.model.tilings import LETTERS, OPEN, Tiling, write_tiling
from calsynth.packing.problem import Problem
from calsynth.verify import tiling_problem

_COMMENT = re.compile(r"\s*(#|//) +[^\W\d]{2}")
_FREE, _BLANK = "#x*█■", ".-·_ "


def load_placed(source: FilePath, region: Puzzle) -> tuple[Cells, ...]:
    """The cells of each piece in a drawing, or in a file with one. Touching cells with one letter are a piece.

    `#` and `x` are free cells, `.` and `-` are anything. A drawing that shows the whole region is laid over it;
    any other starts at the region's first row and column. A board's own labels may stand on their cells.
    """
    text = os.fspath(source)
    if os.path.exists(text):
        drawing = read_text(text)
        with located(text):
            return _lettered(drawing, region)
    if re.search(r"\w\.[a-z]{3}$", text) and not text.endswith("xxx"):
        raise InputError(f"cannot read {text}: no such file")
    return _lettered(text, region)


def finish(puzzle: Puzzle, target: Target, placed: Sequence[Cells], limit: int, budget: Budget) -> list[Tiling]:
    """Up to `limit` verified tilings of the target, by the puzzle's pieces, in which the placed ones stay."""
    covered = {cell for cells in placed for cell in cells}
    if not (openings := [cells for cells in puzzle.openings(target) if covered.isdisjoint(cells)]):
        label = puzzle.labels[min(covered.intersection(puzzle.openings(target)[0]))]
        raise InputError(f"a placed piece covers {label}, which must stay open")
    puzzle.check_area(puzzle.pieces)
    tilings: list[Tiling] = []
    for left_open in openings:
        region = replace(puzzle, groups=(), cells=tuple(set(puzzle.cells).difference(left_open)))
        problem = Problem(region, puzzle.pieces, placed)
        for layout in problem.layouts(limit - len(tilings), budget):
            budget.check()
            tilings.append(write_tiling(puzzle, problem.placements(layout)))
            if flaw := tiling_problem(puzzle, puzzle.pieces, target, tilings[-1]):
                raise CalsynthError(f"the verifier refuses the kernel's tiling of {target}: {flaw}")
        if len(tilings) == limit:
            break
    return tilings


def _lettered(text: str, region: Puzzle) -> tuple[Cells, ...]:
    check_limit(len(text), MAX_DRAWING_BOX, "characters in a drawing")
    # `drawing_lines` will not do here: it would take a row such as `###PP` for a comment.
    lines = [re.sub(r"\s", " ", line).rstrip() for line in text.expandtabs().split("\n") if not _COMMENT.match(line)]
    if not (marks := _as_printed(lines, region)):
        marks = _marks(lines, region.grid)
        if normalise(marks) == normalise(region.cells):
            marks = {cell: marks[drawn] for cell, drawn in zip(region.cells, sorted(marks), strict=True)}
    letters = sorted(filter(str.isalpha, set(marks.values()).difference(_FREE)))
    if not letters:
        raise InputError("the drawing of placed pieces has no letter")
    lettered = ([cell for cell, mark in marks.items() if mark == letter] for letter in letters)
    return tuple(piece for cells in lettered for piece in components(cells, region.grid))


def _as_printed(lines: list[str], board: Puzzle) -> dict[Cell, str]:
    """The marks if the lines show a labelled board as `solve` prints it: a mark or label on every cell, spaced out."""
    rows = [list(cells) for _, cells in groupby(board.cells, lambda cell: cell[:-1])]
    lines = [line for line in lines if line]
    if not board.groups or len(lines) < len(rows) or not any(" " in line.strip() for line in lines):
        return {}
    heading = re.split(r"[:,]| \(", lines.pop(0))[0].strip() if len(lines) > len(rows) else ""
    if len(lines) != len(rows) or (heading and not board.has_target(heading)):
        return {}
    # A label of one letter could be a piece, unless the heading names it.
    labels = {cell: x for cell, x in board.labels.items() if len(x) > 1 or x not in LETTERS or x in heading.split()}
    marks: dict[Cell, str] = {}
    for line, cells in zip(lines, rows, strict=True):
        shown = (labels.get(cell, "") for cell in cells)
        pattern = (f"(?:{re.escape(x)}(?!\\d)|([\\w.#*·]))" if x else r"([\w.#*·])" for x in shown)
        if not (match := re.fullmatch("[-\\s]*+".join(["", *pattern, ""]), line)):
            return {}
        marks |= {cell: mark or OPEN for cell, mark in zip(cells, match.groups(), strict=True)}
    return marks


def _marks(lines: list[str], grid: Grid) -> dict[Cell, str]:
    drawing = textwrap.dedent("\n".join(lines)).strip("\n")
    layers = re.split(rf"\n*{LAYER_BREAK}\n*|\n\n+", drawing) if grid == CUBE else [re.sub("\n+", "\n", drawing)]
    marks = {}
    for layer, rows in enumerate(layers):
        for row, line in enumerate(closed_up(re.split("[/\n]", rows))):
            for column, mark in enumerate(line):
                if mark.isalpha() or mark in _FREE:
                    marks[(layer, row, column)[-grid.dimension :]] = mark
                elif mark not in _BLANK:
                    raise InputError(f"{quote(mark)} in {quote(line)} is neither a piece's letter nor a free cell (.)")
    check_limit(len(marks), MAX_CELLS, "cells in a drawing")
    return marks
