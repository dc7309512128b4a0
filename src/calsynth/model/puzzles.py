"""A puzzle: a board of labelled cells, the targets that they make, and the flip rule."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from calsynth.model.calendar_words import DAY, MONTH, MONTH_LENGTHS, STANDARD_GROUPS, standard_spelling
from calsynth.model.display import drawn_by
from calsynth.model.errors import InputError, unknown_name
from calsynth.model.grids import Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_TARGETS, check_limit
from calsynth.model.shapes import Cells, Piece, Pieces, PieceSet, token_rows

Target = str
"""One label of each group, joined by spaces: `Jan 1`, `Apr 6 Mon`."""

WHOLE_BOARD: Target = "board"
"""The only target of a puzzle without labels."""


@dataclass(frozen=True)
class Group:
    """Labels of which every target leaves exactly one open. `cells[i]` bears `labels[i]`."""

    name: str
    labels: tuple[str, ...]
    cells: tuple[Cell, ...]

    def calendar_numbers(self) -> dict[str, int]:
        """For months, days and weekdays, each label's number from 1: by its place in a full list, else by its name."""
        standard = STANDARD_GROUPS.get(self.name, ())
        spelled = {label: standard_spelling(label) for label in self.labels}
        if len(self.labels) == len(standard) and set(spelled.values()) != set(standard):
            return {label: place for place, label in enumerate(self.labels, 1)}
        return {label: standard.index(word) + 1 for label, word in spelled.items() if word in standard}


@dataclass(frozen=True)
class Puzzle:
    name: str
    grid: Grid
    flip: bool
    cells: Cells
    groups: tuple[Group, ...] = ()
    pieces: Pieces = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "cells", tuple(sorted(self.cells)))
        object.__setattr__(self, "pieces", PieceSet(self.pieces, self.grid))
        check_limit(len(self.cells), MAX_CELLS, "cells on the board")
        check_limit(math.prod(len(group.labels) for group in self.groups), MAX_TARGETS, "targets")
        if self.area < 1:
            raise InputError("the board has no cell left for pieces to cover")

    _repr_svg_ = drawn_by("puzzle_svg")

    @property
    def area(self) -> int:
        """How many cells the pieces cover on any target."""
        return len(self.cells) - len(self.groups)

    @property
    def flip_rule(self) -> str:
        return "pieces may be flipped" if self.flip else "pieces may not be flipped, unless marked ~"

    @cached_property
    def labels(self) -> dict[Cell, str]:
        return {cell: label for group in self.groups for cell, label in zip(group.cells, group.labels, strict=True)}

    @cached_property
    def _open_cells(self) -> dict[Target, Cells]:
        choices = itertools.product(*(group.cells for group in self.groups))
        return {" ".join(map(self.labels.__getitem__, cells)) or WHOLE_BOARD: cells for cells in choices}

    @cached_property
    def all_targets(self) -> tuple[Target, ...]:
        """Real and impossible targets in calendar order: the last group changes fastest."""
        return tuple(self._open_cells)

    @cached_property
    def impossible(self) -> tuple[Target, ...]:
        """The targets whose month and day no year has."""
        numbers = {group.name: group.calendar_numbers() for group in self.groups}
        unreal = [
            {month, day}
            for month, month_number in numbers.get(MONTH, {}).items()
            for day, day_number in numbers.get(DAY, {}).items()
            if day_number > MONTH_LENGTHS[month_number - 1]
        ]
        return tuple(target for target in self.all_targets if any(map(set(target.split()).issuperset, unreal)))

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """The real targets."""
        impossible = set(self.impossible)
        return tuple(target for target in self.all_targets if target not in impossible)

    def open_cells(self, target: Target) -> Cells:
        """The cells that a target leaves open, one for each group."""
        if target not in self._open_cells:
            raise unknown_name("target", target, self.all_targets)
        return self._open_cells[target]

    def region(self, target: Target) -> Cells:
        """The cells to cover on a target."""
        left_open = self.open_cells(target)
        return tuple(cell for cell in self.cells if cell not in left_open)

    def check_area(self, pieces: Sequence[Piece]) -> None:
        if (area := sum(piece.size for piece in pieces)) != self.area:
            raise InputError(f"the pieces cover {area} cells, but the board needs {self.area} covered")

    def relabelled(self, cell_of: Mapping[str, Cell]) -> "Puzzle":
        """The same outline, with the given labels moved to the given cells."""
        cell_of = {label: cell for cell, label in self.labels.items()} | dict(cell_of)
        groups = (replace(group, cells=tuple(cell_of[label] for label in group.labels)) for group in self.groups)
        return replace(self, groups=tuple(groups))

    def board_text(self) -> str:
        """The board in the notation of puzzle files."""
        rows = token_rows({cell: self.labels.get(cell, "*") for cell in self.cells}, empty="-")
        width = max(len(token) for row in rows for token in row)
        return "".join(" ".join(token.rjust(width) for token in row) + "\n" for row in rows)
