"""A figure for every target, laid out as a year."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from calsynth.model.errors import InputError
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle, Target
from calsynth.render import svg
from calsynth.render.colours import heat_colour
from calsynth.render.outlines import Box

_INK, _FAINT, _PAPER, _EDGE = "#1b2230", "#667085", "#ffffff", "#d0d5dd"
_STEP, _SQUARE = 0.85, 0.79
_TYPE_SIZE, _HEADING_SIZE = 0.32, 0.5
_LEGEND_STEPS, _LEGEND_WIDTH = 24, 4.8
_WHITE_TYPE_FROM = 0.6


class _Scale:
    """Logarithmic, because both counts and difficulties spread over orders of magnitude."""

    def __init__(self, values: list[float]) -> None:
        positive = [value for value in values if value > 0] or [1]
        self.low, self.high = min(positive), max(positive)

    def share(self, value: float) -> float:
        return math.log(value / self.low) / math.log(self.high / self.low) if self.high > self.low else 0.5


def draw_heat_map(puzzle: Puzzle, values: Mapping[Target, float | None], heading: str) -> str:
    """SVG with a row for each label of the first group, a column for each of the second, and a panel for the rest.

    A target whose value is 0 or None is crossed out, and one that is not given is left blank.
    """
    if not puzzle.listable:
        raise InputError(f"{puzzle.name} has too many targets for a heat map")
    groups = [tuple(group.choices) for group in puzzle.groups]
    rows, columns, *others = [("",)] * (2 - len(groups)) + groups
    scale = _Scale([value or 0 for value in values.values()])
    left = -max(svg.text_width(label, _TYPE_SIZE) for label in rows) - 0.2
    style: dict[str, Any] = {"font_weight": 600, "text_anchor": "start", "fill": _INK}
    parts, top = [svg.text(heading, complex(left, 0), _HEADING_SIZE, **style)], 0.6
    for rest in itertools.product(*others):
        if rest:
            parts.append(svg.text(" ".join(rest), complex(left, top + _STEP / 2), _TYPE_SIZE * 1.2, **style))
            top += _STEP * 0.6
        for column, label in enumerate(columns):
            parts.append(svg.text(label, complex(column + 0.5, 0.6) * _STEP + top * 1j, _TYPE_SIZE, _SQUARE))
        for first in rows:
            top += _STEP
            parts.append(svg.text(first, complex(-0.15, top + _STEP / 2), _TYPE_SIZE, text_anchor="end"))
            for column, second in enumerate(columns):
                if (target := " ".join([first, second, *rest]).strip() or WHOLE_BOARD) in values:
                    parts.append(_square(target, values[target], scale, complex(column * _STEP, top)))
        top += _STEP + 0.3
    parts += _legend(scale, complex(1, top + 0.1))
    right = max(len(columns) * _STEP, left + svg.text_width(heading, _HEADING_SIZE), _LEGEND_WIDTH + 2.5)
    card = svg.padded(Box(complex(left, -0.3), right - left, top + 0.7), 0.5)
    paper = svg.rectangle(card, 0.3, fill=_PAPER, stroke=_EDGE)
    return svg.document(heading, svg.padded(card, 0.05), paper, svg.element("g", *parts, fill=_FAINT))


def _square(target: Target, value: float | None, scale: _Scale, corner: complex) -> Element:
    box = svg.padded(Box(corner, _STEP, _STEP), (_SQUARE - _STEP) / 2)
    if not value:
        mark = svg.text("×", box.middle, 0.5, fill="#c01f2f")
        return svg.element("g", svg.title(f"{target}: no tiling"), svg.rectangle(box, 0.1, fill="#eceef2"), mark)
    share = scale.share(value)
    ink = _PAPER if share > _WHITE_TYPE_FROM else _INK
    return svg.element(
        "g",
        svg.title(f"{target}: {value:,}" if isinstance(value, int) else f"{target}: {value:,.1f}"),
        svg.rectangle(box, 0.1, fill=heat_colour(share)),
        svg.text(_short(value), box.middle, _TYPE_SIZE * 0.9, _SQUARE * 0.9, fill=ink),
    )


def _legend(scale: _Scale, corner: complex) -> Iterator[Element]:
    step = _LEGEND_WIDTH / _LEGEND_STEPS
    for number in range(_LEGEND_STEPS):
        fill = heat_colour(number / (_LEGEND_STEPS - 1))
        yield svg.rectangle(Box(corner + number * step, step, 0.3), fill=fill, shape_rendering="crispEdges")
    yield svg.text(_short(scale.low), corner + complex(-0.15, 0.15), _TYPE_SIZE, text_anchor="end")
    yield svg.text(_short(scale.high), corner + complex(_LEGEND_WIDTH + 0.15, 0.15), _TYPE_SIZE, text_anchor="start")


def _short(value: float) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= 10 * size:
            return f"{value / size:.0f}{suffix}"
    return f"{value:.1f}" if isinstance(value, float) and value < 10 else f"{value:.0f}"
