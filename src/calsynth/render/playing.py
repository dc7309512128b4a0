"""The playable page. Its sources are in page/, and all of it ends up in one file."""

import hashlib
import html
import json
import re
import string
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any

from calsynth.model.calendar_words import language_tag
from calsynth.model.date_text import year_groups
from calsynth.model.errors import InputError
from calsynth.model.files import located
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, canonical
from calsynth.render import svg
from calsynth.render.outlines import Figure, Point
from calsynth.render.parts import board_part, piece_element
from calsynth.render.wording import wording

_IMPORT = re.compile(r'^import [^;]* from "\./(.*)";\n', re.MULTILINE)


def playable_page(
    sets: Mapping[str, Puzzle],
    difficulties: Mapping[str, float] | None = None,
    *,
    title: str | None = None,
    language: str | None = None,
) -> str:
    """The HTML for playing each named puzzle with its pieces. Sets that have a difficulty are listed by it.

    `language` is a code such as `de`, for the boards and the controls; by default it is that of the first puzzle.
    """
    check_playable(sets)
    if language is not None:
        sets = {name: puzzle.translated(language_tag(language)) for name, puzzle in sets.items()}
    said = wording(next(iter(sets.values())).language if language is None else language_tag(language))
    data = page_data(sets, difficulties or {}) | {
        "title": title or said.words["title"],
        "language": "-".join(filter(None, (said.locale.language, said.locale.script, said.locale.territory))),
        "firstWeekday": said.locale.first_week_day + 1,
        "wordsLanguage": said.language,
        "words": said.words,
    }
    texts = said.words | {"title": data["title"], "language": said.language}
    return string.Template(_source("page.html")).substitute(
        {key: html.escape(text) for key, text in texts.items() if isinstance(text, str)},
        style=_source("page.css"),
        # No label can then close the script element, or open a comment in it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=_bundle("main.mjs", set()),
    )


def check_playable(sets: Mapping[str, Puzzle]) -> None:
    if not sets:
        raise InputError("there is no set to play")
    for name, puzzle in sets.items():
        with located(name):
            if puzzle.grid.dimension > 2:
                raise InputError("the page plays square and hex grids, but not a cube grid")
            puzzle.check_area(puzzle.pieces)


def page_data(sets: Mapping[str, Puzzle], difficulties: Mapping[str, float]) -> dict[str, Any]:
    boards = list(dict.fromkeys(replace(puzzle, pieces=()) for puzzle in sets.values()))
    order = sorted(sets, key=lambda name: difficulties.get(name, float("inf")))
    ranks = {}
    # A set that was not measured might be the hardest of all.
    if set(sets) <= set(difficulties) and difficulties[order[0]] < difficulties[order[-1]]:
        ranks = {order[0]: "easiest", order[-1]: "hardest"}
    records = {
        name: {
            "id": _set_id(puzzle),
            "number": number,
            "name": name,
            "rank": ranks.get(name),
            "board": boards.index(replace(puzzle, pieces=())),
            "pieces": [_piece_record(puzzle, piece, index) for index, piece in enumerate(puzzle.pieces)],
        }
        for number, (name, puzzle) in enumerate(sets.items(), 1)
    }
    return {
        "id": _digest([record["id"] for record in records.values()]),
        "cell": svg.CELL,
        "boards": [_board_record(board) for board in boards],
        "sets": [records[name] for name in order],
    }


def _source(name: str) -> str:
    return (files("calsynth.render") / "page" / name).read_text("utf-8")


def _bundle(name: str, included: set[str]) -> str:
    """A module after those that it imports, in one scope: a browser loads no modules from beside a local file."""
    included.add(name)
    source = _source(name)
    imported = [_bundle(other, included) for other in _IMPORT.findall(source) if other not in included]
    return "".join(imported) + re.sub(r"(?m)^export ", "", _IMPORT.sub("", source))


def _set_id(puzzle: Puzzle) -> str:
    """Saved games are filed under it, so it must never change: it holds the geometry, and no name or label."""
    pieces = [(piece.cells, puzzle.flip or piece.two_sided) for piece in puzzle.pieces]
    return _digest([puzzle.grid.name, puzzle.cells, [group.cells for group in puzzle.groups], pieces])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12]


def _pair(point: Point) -> list[float]:
    return [round(point.real, 4), round(point.imag, 4)]


def _board_record(puzzle: Puzzle) -> dict[str, Any]:
    figure, drawn = Figure(puzzle.grid, puzzle.cells), board_part(puzzle, puzzle.cells)
    original = {
        cell: group.cells[group.labels.index(label)]
        for group in puzzle.groups
        for cell, label in zip(group.cells, group.labels, strict=True)
    }
    return {
        "sides": figure.sides,
        "cells": [_pair(centre) for centre in figure.centres.values()],
        "labels": [puzzle.labels.get(cell) for cell in puzzle.cells],
        "originals": [puzzle.cells.index(original.get(cell, cell)) for cell in puzzle.cells],
        "box": [*_pair(drawn.box.corner), drawn.box.width, drawn.box.height],
        "svg": svg.markup(drawn.element),
        "slots": _slot_records(puzzle),
    }


def _slot_records(puzzle: Puzzle) -> list[dict[str, Any]]:
    """The choices for each open cell. A repeated label is offered once, unless several of its copies can be open."""
    slots: list[dict[str, Any]] = []
    years, worth = year_groups(puzzle), 1
    for group in reversed([each for each in puzzle.groups for _ in range(each.open)]):
        places = [n for n, label in enumerate(group.labels) if group.open > 1 or group.labels.index(label) == n]
        numbers = group.calendar_numbers()
        meaning: dict[str, Any] = {"meaning": group.name if numbers else None}
        if group in years:
            numbers, base = {label: int(label) for label in group.labels}, 10 ** len(group.labels[0])
            meaning, worth = {"meaning": "year", "worth": worth, "base": base}, worth * base
        elif group.open == 1 and {label.lower() for label in group.labels} == {"am", "pm"}:
            numbers, meaning = {label: int(label.lower() == "pm") for label in group.labels}, {"meaning": "half"}
        choices = {
            "labels": [group.labels[place] for place in places],
            "cells": [puzzle.cells.index(group.cells[place]) for place in places],
            "numbers": [numbers.get(group.labels[place]) for place in places],
        }
        slots.append({"name": group.name} | meaning | choices)
    return slots[::-1]


def _piece_record(puzzle: Puzzle, piece: Piece, index: int) -> dict[str, Any]:
    """Centred on the point that it turns about."""
    figure, flips = Figure(puzzle.grid, piece.cells), puzzle.flip or piece.two_sided
    middle = figure.box.middle
    return {
        "kind": str(canonical(piece, puzzle.grid, puzzle.flip)),
        "flips": flips,
        "chiral": canonical(Piece(piece.cells, flips), puzzle.grid, flip=False).two_sided,
        "cells": [_pair(centre - middle) for centre in figure.centres.values()],
        "svg": svg.markup(svg.moved(-middle, piece_element(figure, index))),
    }
