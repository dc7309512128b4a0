"""A puzzle: a board of labelled cells, the targets that they make, and the flip rule."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from calsynth.model.calendar_words import (
    DAY,
    MONTH,
    MONTH_LENGTHS,
    WEEKDAY,
    Lexicon,
    group_suffix,
    label_numbers,
    standard_groups,
)
from calsynth.model.display import drawn_by
from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.grids import Cell, Grid
from calsynth.model.limits import MAX_CELLS, MAX_TARGETS, check_limit
from calsynth.model.shapes import Cells, Piece, Pieces, PieceSet, token_rows

Target = str
"""The labels to leave open, group by group, joined by spaces: `Jan 1`, `Apr 6 Mon`."""

WHOLE_BOARD: Target = "board"
"""The only target of a puzzle without labels."""


@dataclass(frozen=True)
class Group:
    """Every target leaves `open` of the cells uncovered. `cells[i]` bears `labels[i]`, and labels may repeat."""

    name: str
    labels: tuple[str, ...]
    cells: tuple[Cell, ...]
    open: int = 1
    language: str | None = None
    """None is English."""

    @cached_property
    def choices(self) -> dict[str, list[Cells]]:
        """What the group can give to a target's name, with each set of cells that shows it."""
        choices: dict[str, list[Cells]] = {}
        for places in itertools.combinations(range(len(self.labels)), self.open):
            name = self.choice(self.labels[place] for place in places)
            choices.setdefault(name, []).append(tuple(self.cells[place] for place in places))
        return choices

    def choice(self, labels: Iterable[str]) -> str:
        return " ".join(sorted(labels, key=self.labels.index))

    def calendar_numbers(self) -> dict[str, int]:
        """For months, days and weekdays, each label's number from 1."""
        return label_numbers(self.name, self.labels, self.language) if self.open == 1 else {}

    def only(self, labels: Sequence[str]) -> "Group":
        kept = {cell: label for cell, label in zip(self.cells, self.labels, strict=True) if label in labels}
        return replace(self, labels=tuple(kept.values()), cells=tuple(kept))

    def translated(self, language: str | None) -> "Group":
        numbers = self.calendar_numbers() if self.name in (MONTH, WEEKDAY) and language != self.language else {}
        names = {label: standard_groups(language)[self.name][number - 1] for label, number in numbers.items()}
        return replace(self, labels=tuple(names.get(label, label) for label in self.labels), language=language)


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
        return len(self.cells) - sum(group.open for group in self.groups)

    @property
    def flip_rule(self) -> str:
        return "pieces may be flipped" if self.flip else "pieces may not be flipped, unless marked ~"

    @cached_property
    def labels(self) -> dict[Cell, str]:
        return {cell: label for group in self.groups for cell, label in zip(group.cells, group.labels, strict=True)}

    @property
    def language(self) -> str | None:
        """That of the month and weekday labels. None is English."""
        return self.groups[0].language if self.groups else None

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon({group.name: group.labels for group in self.groups}, self.language)

    @cached_property
    def has_copies(self) -> bool:
        """Whether some group has a label twice, so that a target can be left open in several ways."""
        return any(len(set(group.labels)) < len(group.labels) for group in self.groups)

    @cached_property
    def listable(self) -> bool:
        """Whether the targets are few enough to list. If not, each can still be named."""
        return _ways(self.groups) <= MAX_TARGETS

    @cached_property
    def _openings(self) -> dict[Target, list[Cells]]:
        return _openings(self.groups)

    @cached_property
    def all_targets(self) -> tuple[Target, ...]:
        """Real and impossible targets in calendar order: the last group changes fastest."""
        return tuple(self._openings)

    @cached_property
    def impossible(self) -> tuple[Target, ...]:
        """The targets whose month and day no year has."""
        return tuple(filter(self.is_impossible, self.all_targets)) if self._unreal_dates else ()

    def is_impossible(self, target: Target) -> bool:
        if not self._unreal_dates:
            return False
        labels = self.labels_of(target)
        return (*labels[MONTH], *labels[DAY]) in self._unreal_dates

    @cached_property
    def _unreal_dates(self) -> set[tuple[str, str]]:
        numbers = {group.name: group.calendar_numbers() for group in self.groups}
        return {
            (month, day)
            for month, month_number in numbers.get(MONTH, {}).items()
            for day, day_number in numbers.get(DAY, {}).items()
            if day_number > MONTH_LENGTHS[month_number - 1]
        }

    @cached_property
    def targets(self) -> tuple[Target, ...]:
        """The real targets."""
        impossible = set(self.impossible)
        return tuple(target for target in self.all_targets if target not in impossible)

    def labels_of(self, target: Target) -> dict[str, list[str]]:
        """A target's labels by the name of their group."""
        words = iter(target.split())
        return {group.name: list(itertools.islice(words, group.open)) for group in self.groups}

    def has_target(self, text: str) -> bool:
        return text in self._openings_around(text)

    def openings(self, target: Target) -> list[Cells]:
        """Each set of cells that shows the target. There are several only where a group has a label twice."""
        if (openings := self._openings_around(target).get(target)) is None:
            raise unknown_name("target", target, self.all_targets if self.listable else ())
        return openings

    def _openings_around(self, target: Target) -> dict[Target, list[Cells]]:
        if self.listable:
            return self._openings
        labels = self.labels_of(target)
        return _openings([group.only(labels[group.name]) for group in self.groups])

    def open_cells(self, target: Target) -> Cells:
        """The cells that a target leaves open, group by group."""
        if len(openings := self.openings(target)) > 1:
            raise InputError(
                f"repeated labels show {quote(target)} in {len(openings)} ways, and only solve, count and verify can "
                "choose among them; with * in place of the extra copies, any set that is found serves this board too"
            )
        return openings[0]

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

    def named_against(self, home: "Puzzle") -> "Puzzle":
        """Under a name that says if labels have moved, so that no claim about it passes for one about `home`."""
        moved = sum(home.labels.get(cell) != label for cell, label in self.labels.items())
        return replace(self, name=f"{home.name} with {moved} labels moved") if moved else self

    def translated(self, language: str | None) -> "Puzzle":
        return replace(self, groups=tuple(group.translated(language) for group in self.groups))

    def board_text(self) -> str:
        """The board in the notation of puzzle files."""
        marks = dict.fromkeys(self.cells, "*")
        for group in self.groups:
            for cell, label in zip(group.cells, group.labels, strict=True):
                marks[cell] = label + group_suffix(group.name) if len(self.lexicon.meanings(label)) > 1 else label
        rows = token_rows(marks, empty="-")
        width = max(len(token) for row in rows for token in row)
        return "".join(" ".join(token.rjust(width) for token in row) + "\n" for row in rows)


def _ways(groups: Iterable[Group]) -> int:
    return math.prod(math.comb(len(group.cells), group.open) for group in groups)


def _openings(groups: Sequence[Group]) -> dict[Target, list[Cells]]:
    check_limit(_ways(groups), MAX_TARGETS, "targets to list")
    table: dict[Target, list[Cells]] = {"": [()]}
    for group in groups:
        table = {
            f"{start} {name}".lstrip(): [begun + cells for begun in beginnings for cells in ways]
            for start, beginnings in table.items()
            for name, ways in group.choices.items()
        }
    return table if groups else {WHOLE_BOARD: [()]}
