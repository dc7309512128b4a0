"""A sheet as SVG, DXF or STL. In the last two, y points up."""

import cmath
import io
import itertools
import math
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import Element

from calsynth.render import svg
from calsynth.render.cutting.parts import Contour, Part, flattened
from calsynth.render.cutting.sheets import Sheet
from calsynth.render.fonts import letter_outlines
from calsynth.render.outlines import Loop, Point, area
from calsynth.render.parts import LABEL_ROOM, LABEL_SIZE

_HAIRLINE_MM = 0.1
_BASE_MM, _ENGRAVING_MM = 2, 0.6


def sheet_svg(sheet: Sheet, cell_mm: float, title: str, font: Path | None) -> str:
    """The labels are outlines if there is a font, and else text."""
    if font:
        labels = [svg.path(loops) for part in sheet.parts for loops in _lettering(part, font)]
    else:
        labels = [_svg_text(text, at, part.heading) for part in sheet.parts for text, at in part.labels]
    cuts = [
        svg.element("path", d="".join(map(_svg_steps, contours)), id=name)
        for part in sheet.parts
        for name, contours in part.cuts.items()
    ]
    return svg.document(
        title,
        sheet.box,
        _svg_layer("labels", labels, fill="#000000", font_weight=600),
        _svg_layer("cut", cuts, fill="none", stroke="#ff0000", stroke_width=svg.length(_HAIRLINE_MM / cell_mm)),
        width=f"{sheet.box.width * cell_mm:g}mm",
        height=f"{sheet.box.height * cell_mm:g}mm",
        **{"xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape"},
    )


def sheet_dxf(sheet: Sheet, cell_mm: float, font: Path) -> bytes:
    """Closed polylines with true arcs, in release 2000 of the format, which cutters' programs widely read."""
    from ezdxf import colors, units
    from ezdxf.filemanagement import new

    drawing = new("R2000", units=units.MM)
    drawing.layers.add("labels", color=colors.BLUE)
    drawing.layers.add("cut", color=colors.RED)

    def add(layer: str, vertices: Iterable[tuple[Point, float]]) -> None:
        rows = [(*_upright(point, sheet, cell_mm), -math.tan(bend / 4)) for point, bend in vertices]
        drawing.modelspace().add_lwpolyline(rows, format="xyb", close=True, dxfattribs={"layer": layer})

    for loop in (loop for part in sheet.parts for loops in _lettering(part, font) for loop in loops):
        add("labels", ((point, 0) for point in loop))
    for contour in (contour for part in sheet.parts for contours in part.cuts.values() for contour in contours):
        add("cut", contour)
    drawing.write(text := io.StringIO())
    return drawing.encode(text.getvalue())


def sheet_stl(sheet: Sheet, cell_mm: float, thickness_mm: float, font: Path) -> bytes:
    """One body for each piece, and a tray: the part that has the window, on a base with the labels sunk into it."""
    from manifold3d import CrossSection, Manifold
    from trimesh import Trimesh
    from trimesh.exchange.stl import export_stl

    def prism(loops: list[Loop], bottom: float, height: float) -> Manifold:
        outer_sense = -1 if sum(map(area, loops)) > 0 else 1  # Anticlockwise, once y points up.
        section = CrossSection([[_upright(point, sheet, cell_mm) for point in loop[::outer_sense]] for loop in loops])
        return section.extrude(height).translate((0, 0, bottom))

    bodies = []
    for part in sheet.parts:
        loops = {name: list(map(flattened, contours)) for name, contours in part.cuts.items()}
        if "window" not in loops:
            bodies.append(prism(loops[part.name], 0, thickness_mm))
            continue
        tray = prism(loops["frame"], 0, _BASE_MM + thickness_mm) - prism(loops["window"], _BASE_MM, 2 * thickness_mm)
        for letters in _lettering(part, font):
            tray -= prism(letters, _BASE_MM - _ENGRAVING_MM, 2 * _ENGRAVING_MM)
        bodies.append(tray)
    mesh = sum(bodies, Manifold()).to_mesh()
    return bytes(export_stl(Trimesh(mesh.vert_properties, mesh.tri_verts, process=False)))


def _lettering(part: Part, font: Path) -> list[list[Loop]]:
    return [
        [[point * part.heading + at for point in loop] for loop in letter_outlines(text, font, LABEL_SIZE, LABEL_ROOM)]
        for text, at in part.labels
    ]


def _upright(point: Point, sheet: Sheet, cell_mm: float) -> tuple[float, float]:
    return point.real * cell_mm, (sheet.box.height - point.imag) * cell_mm


def _svg_text(text: str, at: Point, heading: complex) -> Element:
    angle = math.degrees(cmath.phase(heading))
    return svg.text(
        text, at, LABEL_SIZE, LABEL_ROOM, **{"transform": f"rotate({angle:g} {svg.pair(at)})"} if angle else {}
    )


def _svg_steps(contour: Contour) -> str:
    steps = [f"M{svg.pair(contour[0].point)}"]
    for (start, bend), (end, _) in itertools.pairwise(contour):
        radius = svg.length(abs((end - start) / (2 * math.sin(bend / 2)))) if bend else None
        steps.append((f"A{radius} {radius} 0 0 {int(bend > 0)} " if bend else "L") + svg.pair(end))
    return "".join(steps) + "Z"


def _svg_layer(name: str, children: list[Element], **style: object) -> Element:
    return svg.element("g", *children, id=name, **{"inkscape:groupmode": "layer", "inkscape:label": name}, **style)
