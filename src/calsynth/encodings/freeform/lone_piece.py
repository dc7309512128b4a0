"""`motions` for a single piece, which overlaps nothing and so needs no pictures.

    on_board[m]   the motion m takes every cell of the piece to the board; all targets share it

A target says that some motion with on_board[m] takes no cell of the piece to an open cell.
"""

from collections.abc import Sequence

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.geometry import Motion
from calsynth.model.shapes import Cells

_COMPARED_CELLS = 16


class LonePiece:
    def __init__(self, builder: Builder, has: Literals, motions: Sequence[Motion]) -> None:
        self._builder, self._has = builder, has
        self._on_board = [(m, -builder.any_of([x for cell, x in has.items() if cell not in m])) for m in motions]

    def avoids(self, left_open: Cells, least: int) -> list[int]:
        """For each motion with room for `least` cells, a literal that is true only if the piece fits under it."""
        options = []
        for motion, on_board in self._on_board:
            lost = [self._has[cell] for cell, image in motion.items() if image in left_open]
            if len(motion) - len(lost) >= least:
                options.append(self._builder.only_if([on_board, *(-literal for literal in lost)]))
        return options

    def lie_first(self) -> None:
        """Of its places in the frame, the piece is drawn in the one that takes the earliest cells.

        A motion is `settled` if it leaves the frame, or gives a picture that has lost on an earlier cell.
        """
        builder, has = self._builder, self._has
        for motion, on_board in self._on_board:
            source = {image: has[cell] for cell, image in motion.items()}
            settled = [-on_board, *(literal for image, literal in source.items() if image not in has)]
            for cell in list(has)[:_COMPARED_CELLS]:
                if (moved := source.get(cell)) is None:
                    settled.append(has[cell])
                elif moved != has[cell]:
                    if moved not in settled:
                        builder.clause(list(dict.fromkeys([*settled, has[cell], -moved])))
                    settled.append(builder.only_if([has[cell], -moved]))
