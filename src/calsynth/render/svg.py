"""SVG elements. ElementTree writes them, so whatever a label holds stays text."""

from collections.abc import Iterable
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rich.cells import cell_len

from calsynth.render.outlines import Box, Loop, Point, triples, unit
from calsynth.render.terminal import printable

CELL = 40
"""User units from one cell to the next. Every length passed to this module is in cells."""

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"
_LETTER_WIDTH = 0.62


class Part(NamedTuple):
    """A piece of a drawing, and the room that it takes."""

    element: Element
    box: Box


def element(tag: str, *children: Element, **attributes: object) -> Element:
    """An underscore in an attribute's name is a hyphen."""
    made = Element(tag, {name.rstrip("_").replace("_", "-"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def length(cells: float) -> str:
    return f"{round(cells * CELL, 2) + 0:g}"


def pair(point: Point) -> str:
    return f"{length(point.real)} {length(point.imag)}"


def moved(shift: Point, *children: Element) -> Element:
    return element("g", *children, transform=f"translate({pair(shift)})")


def path(loops: Iterable[Loop], radius: float = 0, **attributes: object) -> Element:
    """Polygons whose corners are rounded off."""
    steps = []
    for loop in loops:
        for number, (before, corner, after) in enumerate(triples(loop)):
            reach = min(radius, abs(corner - before) / 2, abs(after - corner) / 2)
            steps.append(f"{'L' if number else 'M'}{pair(corner + reach * unit(before - corner))}")
            if reach:
                steps.append(f"Q{pair(corner)} {pair(corner + reach * unit(after - corner))}")
        steps.append("Z")
    return element("path", d="".join(steps), **attributes)


def rectangle(box: Box, radius: float = 0, **attributes: object) -> Element:
    x, y, width, height = map(length, (box.corner.real, box.corner.imag, box.width, box.height))
    return element("rect", x=x, y=y, width=width, height=height, rx=length(radius), **attributes)


def text(words: str, at: Point, size: float, room: float | None = None, **attributes: object) -> Element:
    """Centred on `at`, and made smaller if it would be wider than `room`."""
    if room is not None:
        size *= min(1, room / text_width(words, size))
    # A baseline set by hand, since drawing and cutting programs ignore dominant-baseline.
    made = element("text", x=length(at.real), y=length(at.imag + 0.35 * size), font_size=length(size), **attributes)
    made.text = printable(words)
    return made


def text_width(words: str, size: float) -> float:
    """An estimate, since the font is the reader's."""
    return max(1, cell_len(printable(words))) * _LETTER_WIDTH * size


def title(words: str) -> Element:
    made = element("title")
    made.text = printable(words)
    return made


def padded(box: Box, margin: float) -> Box:
    return Box(box.corner - complex(margin, margin), box.width + 2 * margin, box.height + 2 * margin)


def markup(made: Element) -> str:
    return ElementTree.tostring(made, encoding="unicode")


def document(name: str, box: Box, *children: Element, **attributes: object) -> str:
    """The text of an SVG file that shows the box."""
    size = {"width": length(box.width), "height": length(box.height)}
    view = f"{pair(box.corner)} {size['width']} {size['height']}"
    root = element("svg", title(name), *children, xmlns="http://www.w3.org/2000/svg", viewBox=view, **size | attributes)
    root.attrib |= {"font-family": FONT, "text-anchor": "middle"}
    ElementTree.indent(root, "")
    return markup(root) + "\n"
