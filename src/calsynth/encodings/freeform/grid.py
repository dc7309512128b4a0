"""`grid`: the model of Chris Jefferson's post. Each piece is drawn on a grid of its own, the size of the board.

    has[i, c]         piece i holds the cell c of its grid
    put[t, i, m]      on target t, it makes the motion m
    covers[t, i, c]   it then covers the cell c of the board

    Σ has = area and, to break symmetry, the free pieces are in order of size, smallest first
    exactly one put[t, i, ·]
    put[t, i, m] → (has[i, c] ↔ covers[t, i, m(c)]), where what lies off the grid or the region is false
    exactly one covers[t, ·, c]

If pieces need only fit, Σ has ≤ area, and a cell has at most one piece. From version 2, breaking symmetry also makes a
piece touch the first row and column of its grid, which leaves it far fewer motions.
"""

import itertools
from collections.abc import Sequence

from calsynth.encodings.freeform.base import FreeForm
from calsynth.encodings.freeform.geometry import bounding_box
from calsynth.model.puzzles import Target


class Grid(FreeForm):
    version = 2
    default_connectivity = "distance"

    def design(self) -> Sequence[int]:
        box, ordered = bounding_box(self.question.puzzle.cells), self.choices.symmetry_breaking
        if self.choices.version == 1:
            return self._design_of_version_1(self.draw_pieces(box), ordered)
        design = self.draw_pieces(None if ordered else box)  # None is the same box, with the pieces in its corner.
        self.fix_area()
        for index, following in itertools.pairwise(self.free if ordered else ()):
            for mine, theirs in zip(self.larger(index), self.larger(following), strict=True):
                self.builder.clause([-mine, theirs])
        return design

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        builder, region = self.builder, self.question.puzzle.region(target)
        covers = [builder.block(f"covers {index} on {target}", region) for index in range(len(self.has))]
        for index, (has, covered) in enumerate(zip(self.has, covers, strict=True)):
            motions = self.motions(index)
            put = builder.block(f"put {index} on {target}", range(len(motions)))
            builder.exactly_one(list(put.values()), unless)
            for chosen, motion in zip(put.values(), motions, strict=True):
                for cell, literal in has.items():
                    if (image := motion.get(cell)) in covered:
                        builder.clause([-chosen, -literal, covered[image]])
                        builder.clause([-chosen, literal, -covered[image]])
                    else:
                        builder.clause([-chosen, -literal])
                for cell in sorted(set(region).difference(motion.values())):
                    builder.clause([-chosen, -covered[cell]])
        for cell in region:
            self.cover([covered[cell] for covered in covers], unless)

    def _design_of_version_1(self, design: list[int], ordered: bool) -> list[int]:
        """Stored proofs and exports rest on these clauses."""
        area = self.question.puzzle.area
        self.builder.count(design, 0 if self.question.fit else area, area)
        for index, following in itertools.pairwise(self.free if ordered else ()):
            signed = [(sign, x) for sign, i in ((1, following), (-1, index)) for x in self.has[i].values()]
            self.builder.weighted_sum(signed, 0, len(self.frame))
        return design
