"""What a search says about drawn pieces: that a shape is absent, that a drawing stays, or that a tiling fails."""

import itertools
from collections.abc import Sequence
from functools import cache

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.drawings import Drawing
from calsynth.encodings.freeform.geometry import Motion, rim
from calsynth.model.grids import Cell
from calsynth.model.shapes import Cells, Piece


class Recogniser:
    """Literals about the pieces, whatever their numbers. Each is defined when it is first asked for."""

    def __init__(self, builder: Builder, pieces: Sequence[Drawing]) -> None:
        self._builder, self._pieces = builder, pieces
        self.fewer, self.drawn, self._shaped = cache(self._fewer), cache(self._drawn), cache(self._recognise)

    def _fewer(self, shape: Piece, copies: int) -> int:
        """True only if fewer pieces have the shape, wherever they are drawn."""
        fewer = self._builder.fresh()
        self._builder.count(self._shaped(shape), 0, copies - 1, [-fewer])
        return fewer

    def _drawn(self, cells: Cells, copies: int) -> int:
        """True only if at least so many pieces are drawn on the cells."""
        builder, drawn = self._builder, self._builder.fresh()
        alike = [builder.only_if(piece.is_on(cells)) for piece in self._pieces]
        builder.count(alike, copies, len(alike), [-drawn])
        return drawn

    def _recognise(self, shape: Piece) -> list[int]:
        """For each piece, a literal that is true if it has the shape."""
        first, shaped = self._pieces[0], [self._builder.fresh() for _ in self._pieces]
        for cells in first.places(shape):
            around = rim(first.grid, first.has, cells)
            for literal, piece in zip(shaped, self._pieces, strict=True):
                self._builder.clause([literal, *[-piece.has[c] for c in cells], *[piece.has[c] for c in around]])
        return shaped


def failures(builder: Builder, moved: Sequence[tuple[Drawing, Motion]], region: Cells, fit: bool) -> list[int]:
    """Literals of which one can be true exactly if, under these motions, the pieces do not solve the region."""
    covers: dict[Cell, list[int]] = {cell: [] for cell in region}
    strays: list[int] = []
    for piece, motion in moved:
        for cell, literal in piece.has.items():
            (covers[motion[cell]] if cell in motion else strays).append(literal)
    if fit:
        overlaps = (pair for literals in covers.values() for pair in itertools.combinations(literals, 2))
        return [*strays, *map(builder.only_if, overlaps)]
    # The areas are equal, so a piece that strays or overlaps leaves a gap.
    return [builder.only_if([-literal for literal in literals]) for literals in covers.values()]
