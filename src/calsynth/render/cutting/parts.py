"""The parts of a puzzle as paths of lines and arcs. Lengths are in cells, and y points down."""

import cmath
import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from calsynth.model.errors import InputError
from calsynth.model.puzzles import Puzzle
from calsynth.model.tilings import LETTERS
from calsynth.render import svg
from calsynth.render.outlines import Box, Figure, Loop, Point, area, triples, unit

_CELL_RANGE_MM = 2, 500
_GREATEST_SHARE_OF_CELL = {"clearance": 1 / 4, "kerf": 1 / 10, "corner radius": 1 / 3}
_FRAME_WIDTH = 0.5


class Vertex(NamedTuple):
    point: Point
    bend: float
    """The angle through which the path turns on its arc to the next vertex, or 0 for a straight line."""


Contour = list[Vertex]


@dataclass(frozen=True)
class Measures:
    """In millimetres."""

    cell: float
    clearance: float
    kerf: float = 0
    corner: float = 0

    def __post_init__(self) -> None:
        least, most = _CELL_RANGE_MM
        if not least <= self.cell <= most:
            raise InputError(f"a cell must measure {least} to {most} mm, not {self.cell:g}")
        for (name, share), length in zip(
            _GREATEST_SHARE_OF_CELL.items(), (self.clearance, self.kerf, self.corner), strict=True
        ):
            if not 0 <= length <= share * self.cell:
                raise InputError(f"the {name} must be 0 to {share * self.cell:.3g} mm, not {length:g}")


@dataclass(frozen=True)
class Part:
    name: str
    box: Box
    cuts: dict[str, list[Contour]]
    """In the order of cutting. A part drops out once its outline is cut, so whatever lies inside comes first."""
    labels: tuple[tuple[str, Point], ...] = ()
    heading: complex = 1
    """The direction in which the labels run."""

    def moved(self, shift: Point, turned: bool = False) -> "Part":
        """Shifted, after a quarter turn about the origin if it is `turned`."""
        turn, (corner, width, height) = 1j if turned else 1, self.box
        box = Box((corner + height * 1j) * 1j, height, width) if turned else self.box
        return replace(
            self,
            box=box._replace(corner=box.corner + shift),
            cuts={
                name: [[Vertex(point * turn + shift, bend) for point, bend in contour] for contour in contours]
                for name, contours in self.cuts.items()
            },
            labels=tuple((text, point * turn + shift) for text, point in self.labels),
            heading=self.heading * turn,
        )


def puzzle_parts(puzzle: Puzzle, measures: Measures) -> list[Part]:
    """The base, the frame and the pieces.

    Every edge is parallel to the cells' own outline, rounded with one radius for all: half the clearance inside it
    for a piece and outside it for the window. So arcs that face each other are concentric, and the gap is the same
    there as along the sides. The beam's middle runs half a kerf further out, on the side of the waste.
    """
    if puzzle.grid.dimension > 2:
        raise InputError("pieces on a cube grid cannot be cut from a sheet")
    puzzle.check_area(puzzle.pieces)
    half_gap, half_kerf = measures.clearance / measures.cell / 2, measures.kerf / measures.cell / 2
    radius = measures.corner / measures.cell + half_gap if measures.corner else 0

    def contours(figure: Figure, inset: float) -> list[Contour]:
        loops = sorted(figure.outline(inset), key=lambda loop: abs(area(loop)))
        return [_rounded(loop, radius, inset) for loop in loops]

    board = Figure(puzzle.grid, puzzle.cells)
    plate = svg.padded(board.box, _FRAME_WIDTH + half_kerf)
    corners = [plate.corner + complex(x * plate.width, y * plate.height) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
    rim = [_rounded(corners, _FRAME_WIDTH / 2, -half_kerf)]
    labels = tuple((label, board.centres[cell]) for cell, label in puzzle.labels.items())
    parts = [
        Part("base", plate, {"base": rim}, labels),
        Part("frame", plate, {"window": contours(board, half_kerf - half_gap), "frame": rim}),
    ]
    for letter, piece in zip(LETTERS, puzzle.pieces, strict=False):
        figure, name = Figure(puzzle.grid, piece.cells), f"piece-{letter}"
        parts.append(Part(name, svg.padded(figure.box, half_kerf), {name: contours(figure, half_gap - half_kerf)}))
    return parts


def _rounded(loop: Loop, radius: float, inset: float) -> Contour:
    """The `radius` is that before the loop was moved inwards by `inset`."""
    contour = []
    for before, corner, after in triples(loop):
        coming, going = unit(corner - before), unit(after - corner)
        bend = cmath.phase(going / coming)
        reach = (radius - inset if bend > 0 else radius + inset) * math.tan(abs(bend) / 2)
        if radius and reach > 0:
            contour += [Vertex(corner - reach * coming, bend), Vertex(corner + reach * going, 0)]
        else:
            contour.append(Vertex(corner, 0))
    return contour


def flattened(contour: Contour, step: float = math.pi / 24) -> Loop:
    """With chords in place of arcs, each spanning an angle of about `step`."""
    points = []
    for (start, bend), (end, _) in zip(contour, contour[1:] + contour[:1], strict=True):
        points.append(start)
        if count := round(abs(bend) / step):
            centre = start + (end - start) / (1 - cmath.rect(1, bend))
            points += [centre + (start - centre) * cmath.rect(1, bend * number / count) for number in range(1, count)]
    return points
