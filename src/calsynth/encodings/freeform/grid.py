"""`grid`: the model of Chris Jefferson's post, as a baseline.

Each piece is drawn on a grid of its own, the size of the board. For each target it has a variable for every turn and
anchor, and one for every cell that it may cover. Pieces are connected by distance labels, and ordered by size.
Since version 2 a piece touches the first row and column of its grid, which leaves it far fewer anchors.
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
        builder, question, area = self.builder, self.question, self.question.puzzle.area
        first_version, ordered = self.choices.version == 1, self.choices.symmetry_breaking
        design = self.draw_pieces(None if ordered and not first_version else bounding_box(question.puzzle.cells))
        if first_version:
            builder.count(design, 0 if question.fit else area, area)
        else:
            self.fix_area()
        for index, following in itertools.pairwise(self.free if ordered else ()):
            if first_version:
                signed = [(sign, x) for sign, i in ((1, following), (-1, index)) for x in self.has[i].values()]
                builder.weighted_sum(signed, 0, len(self.frame))
            else:
                for mine, theirs in zip(self.larger(index), self.larger(following), strict=True):
                    builder.clause([-mine, theirs])
        return design

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        builder, question = self.builder, self.question
        region = question.puzzle.region(target)
        covers = [builder.block(f"covers {index} on {target}", region) for index in range(question.pieces)]
        for index, (has, covered) in enumerate(zip(self.has, covers, strict=True)):
            ways = self.motions(index)
            put = builder.block(f"put {index} on {target}", range(len(ways)))
            builder.exactly_one(list(put.values()), unless)
            for chosen, motion in zip(put.values(), ways, strict=True):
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
