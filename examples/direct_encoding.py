"""An encoding: like `catalogue`, but each copy of a shape has its own placements.

use[s, j]      the set has copy j of shape s
put[s, j, p]   on this target, that copy lies on the cells p
"""

from calsynth import Encoding, InputError


class Direct(Encoding):
    def design(self, *, ordered=True):
        """`--option ordered=off` leaves out the symmetry breaking."""
        builder, question, area = self.builder, self.question, self.question.puzzle.area
        if question.keep:
            raise InputError("the direct encoding cannot express --keep")
        copies = [(shape, copy) for shape, most in self.palette().items() for copy in range(most)]
        self.use = use = builder.block("use", copies)
        builder.count(use.values(), question.pieces, question.pieces)
        sizes = [(shape.size, used) for (shape, _), used in use.items()]
        builder.weighted_sum(sizes, 0 if question.fit else area, area)
        for shape, copy in copies:
            if ordered and copy:
                builder.clause([-use[shape, copy], use[shape, copy - 1]])
        return list(use.values())

    def solves(self, target, unless):
        covering = {cell: [] for cell in self.question.puzzle.region(target)}
        for (shape, copy), used in self.use.items():
            put = self.builder.block(f"put {shape} {copy} on {target}", self.placements(shape, target))
            self.builder.exactly_one([-used, *put.values()], unless)
            for cells, literal in put.items():
                for cell in cells:
                    covering[cell].append(literal)
        for literals in covering.values():
            self.cover(literals, unless)

    def pieces(self, model):
        return tuple(shape for (shape, _), used in self.use.items() if used in model)
