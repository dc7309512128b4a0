"""`grid`: the model of Chris Jefferson's post, as a baseline.

Each piece is drawn on a grid of its own, the size of the board. For each target it has a variable for every turn and
anchor, and one for every cell that it may cover. Pieces are connected by distance labels, and ordered by size.
"""

import itertools
from collections.abc import Sequence

from calsynth.encodings.freeform.base import FreeForm, bounding_box, motions
from calsynth.model.puzzles import Target


class Grid(FreeForm):
    default_connectivity = "distance"

    def design(self) -> Sequence[int]:
        builder, question, area = self.builder, self.question, self.question.puzzle.area
        design = self.draw_pieces(bounding_box(question.puzzle.cells))
        builder.count(design, 0 if question.fit else area, area)
        if self.choices.symmetry_breaking:
            for smaller, larger in itertools.pairwise(self.has[index].values() for index in self.free):
                builder.weighted_sum([*((1, x) for x in larger), *((-1, x) for x in smaller)], 0, len(self.frame))
        return design

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        builder, question = self.builder, self.question
        region = question.puzzle.region(target)
        covers = [builder.block(f"covers {index} on {target}", region) for index in range(question.pieces)]
        for index, (has, covered) in enumerate(zip(self.has, covers, strict=True)):
            ways = motions(self.frame, question.puzzle.cells, self.turns(index), question.sizes.start)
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
