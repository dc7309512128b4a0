"""One piece, drawn in Booleans on a frame."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from calsynth.encodings.builder import Model
from calsynth.encodings.freeform.geometry import Motion, difference, motions, rim
from calsynth.model.grids import Cell, Grid, Matrix, transform, translate
from calsynth.model.shapes import Cells, Piece, normalise


@dataclass(frozen=True)
class Drawing:
    grid: Grid
    has: dict[Cell, int]
    turns: tuple[Matrix, ...]
    two_sided: bool
    edges: list[Cells]
    """The piece meets each of these parts of the frame."""

    def cells(self, model: Model) -> Cells:
        return tuple(cell for cell, literal in self.has.items() if literal in model)

    def is_on(self, cells: Collection[Cell]) -> list[int]:
        """Literals that all hold if a connected piece has exactly these cells."""
        return [*(self.has[cell] for cell in cells), *(-self.has[cell] for cell in rim(self.grid, self.has, cells))]

    def meets_edges(self, cells: Iterable[Cell]) -> bool:
        return not any(map(set(cells).isdisjoint, self.edges))

    def places(self, shape: Piece) -> list[Cells]:
        """Every way to draw the shape."""
        ways = motions(shape.cells, tuple(self.has), self.turns, shape.size)
        return list(filter(self.meets_edges, dict.fromkeys(tuple(sorted(way.values())) for way in ways)))

    def motion(self, model: Model, placement: Cells, board: Collection[Cell]) -> Motion:
        """One that takes the model's piece to the placement."""
        cells = self.cells(model)
        images = ((turn, [transform(cell, turn) for cell in cells]) for turn in self.turns)
        turn, turned = next(image for image in images if normalise(image[1]) == normalise(placement))
        shift = difference(min(placement), min(turned))
        return {cell: image for cell in self.has if (image := translate(transform(cell, turn), shift)) in board}
