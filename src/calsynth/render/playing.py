"""The playable page. Its sources are in page/, and all of it ends up in one file."""

import html
import json
import string
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from typing import Any

from calsynth.model.errors import InputError
from calsynth.model.files import located
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, canonical
from calsynth.render import svg
from calsynth.render.outlines import Figure, Point
from calsynth.render.parts import board_part, piece_element

_SCRIPTS = ("geometry.js", "solver.js", "game.js", "layout.js", "stage.js", "calendar.js", "main.js")


def playable_page(sets: Mapping[str, Puzzle], difficulties: Mapping[str, float] | None = None) -> str:
    """The HTML for playing each named puzzle with its pieces. Sets that have a difficulty are listed by it."""
    check_playable(sets)
    difficulties = difficulties or {}
    boards = list(dict.fromkeys(replace(puzzle, pieces=()) for puzzle in sets.values()))
    data = {
        "cell": svg.CELL,
        "boards": [_board_record(board) for board in boards],
        "sets": [
            {
                "name": name,
                "board": boards.index(replace(puzzle, pieces=())),
                "difficulty": difficulties.get(name),
                "pieces": [_piece_record(puzzle, piece, index) for index, piece in enumerate(puzzle.pieces)],
            }
            for name, puzzle in sets.items()
        ],
    }
    return string.Template(_source("page.html")).substitute(
        title=html.escape(", ".join(dict.fromkeys(board.name for board in boards))),
        style=_source("page.css"),
        # No label can then close the script element, or open a comment in it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script="\n".join(map(_source, _SCRIPTS)),
    )


def check_playable(sets: Mapping[str, Puzzle]) -> None:
    if not sets:
        raise InputError("there is no set to play")
    for name, puzzle in sets.items():
        with located(name):
            if puzzle.grid.dimension > 2:
                raise InputError("the page plays square and hex grids, but not a cube grid")
            puzzle.check_area(puzzle.pieces)


def _source(name: str) -> str:
    return (files("calsynth.render") / "page" / name).read_text("utf-8")


def _pair(point: Point) -> list[float]:
    return [round(point.real, 4), round(point.imag, 4)]


def _board_record(puzzle: Puzzle) -> dict[str, Any]:
    figure, drawn = Figure(puzzle.grid, puzzle.cells), board_part(puzzle, puzzle.cells)
    return {
        "sides": figure.sides,
        "cells": [_pair(centre) for centre in figure.centres.values()],
        "box": [*_pair(drawn.box.corner), drawn.box.width, drawn.box.height],
        "svg": svg.markup(drawn.element),
        "impossible": puzzle.impossible,
        "groups": [
            {
                "name": group.name,
                "labels": group.labels,
                "cells": [puzzle.cells.index(cell) for cell in group.cells],
                "numbers": list(map(group.calendar_numbers().get, group.labels)),
            }
            for group in puzzle.groups
        ],
    }


def _piece_record(puzzle: Puzzle, piece: Piece, index: int) -> dict[str, Any]:
    """Centred on the point that it turns about."""
    figure = Figure(puzzle.grid, piece.cells)
    middle = figure.box.middle
    return {
        "kind": str(canonical(piece, puzzle.grid, puzzle.flip)),
        "flips": puzzle.flip or piece.two_sided,
        "cells": [_pair(centre - middle) for centre in figure.centres.values()],
        "svg": svg.markup(svg.moved(-middle, piece_element(figure, index))),
    }
