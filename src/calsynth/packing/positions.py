"""Positions that a player has begun: loading them, and finishing them."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.files import FilePath, located, read_text
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells
from calsynth.model.tilings import Tiling, write_tiling
from calsynth.packing.position_text import parse_position
from calsynth.packing.problem import Problem
from calsynth.verify import tiling_problem


def load_placed(source: FilePath, region: Puzzle, target: Target | None = None) -> tuple[Cells, ...]:
    """The cells of each piece in a drawing or its file. Touching cells with one letter or number are a piece.

    `#`, `*` and `x` are free cells, `.` and `-` are anything. A drawing that shows the whole region is laid over it;
    any other starts at the region's first row and column. A board's own labels may stand on their cells.
    The region's pieces and the `target` help to tell whether `0`, `X` or a day's number is a piece.
    """
    text = os.fspath(source)
    if os.path.exists(text):
        drawing = read_text(text)
        with located(text):
            return parse_position(drawing, region, target)
    if re.search(r"\w\.[a-z]{3}$", text) and not text.endswith("xxx"):
        raise InputError(f"cannot read {text}: no such file")
    return parse_position(text, region, target)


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
