"""`catalogue`: choose pieces from a list of shapes.

    use[s, j]   the set has more than j pieces of shape s
    put[s, p]   on this target, a piece of shape s lies on the cells p

Listed shapes are connected and come in one order, so there is nothing to say about connectivity or symmetry.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from calsynth.encodings.builder import Model, Terms
from calsynth.encodings.encoding import Encoding
from calsynth.kernel.boards import Mask, board_of
from calsynth.model.grids import Cell
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Piece, Pieces, canonical_set


class Catalogue(Encoding):
    def design(self) -> Sequence[int]:
        builder, question, puzzle = self.builder, self.question, self.question.puzzle
        self._copies = self.palette()
        use = self._use = builder.block("use", ((s, j) for s, most in self._copies.items() for j in range(most)))

        for shape, copy in use:
            if copy:
                builder.clause([-use[shape, copy], use[shape, copy - 1]])
        builder.count(use.values(), question.pieces, question.pieces)
        areas = [(shape.size, used) for (shape, _), used in use.items()]
        builder.weighted_sum(areas, 0 if question.fit else puzzle.area, puzzle.area)
        self._kept = Counter(canonical_set(question.keep, puzzle.grid, puzzle.flip))
        for shape, copies in self._kept.items():
            builder.clause([use[shape, copies - 1]] if (shape, copies - 1) in use else [])
        return list(use.values())

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        builder = self.builder
        covers: dict[Cell, list[int]] = {cell: [] for cell in self.question.puzzle.region(target)}
        for shape, most in self._copies.items():
            placed = builder.block(f"put {shape} on {target}", self.placements(shape, target))
            unused = [-self._use[shape, copy] for copy in range(most)]
            # As many placements as pieces.
            if most == 1:
                builder.exactly_one([*placed.values(), *unused], unless)
            else:
                builder.count([*placed.values(), *unused], most, most, unless)
            # One literal for "this shape covers this cell" keeps the groups for cells small.
            through = defaultdict(list)
            for placement, literal in placed.items():
                for cell in placement:
                    through[cell].append(literal)
            for cell, literals in through.items():
                covers[cell].append(builder.any_of(literals))
                builder.clause([-covers[cell][-1], self._use[shape, 0]])
                if most > 1:
                    builder.at_most_one(literals)
        for literals in covers.values():
            self.cover(literals, unless)

    def pieces(self, model: Model) -> Pieces:
        return tuple(shape for (shape, _), used in self._use.items() if used in model)

    def penalties(self) -> Terms:
        """A piece costs the binary digits of its shape's rank among those of its size.

        A second copy costs more, since swapping two pieces alike gives no new tiling.
        """
        ranks: dict[int, Iterator[int]] = defaultdict(itertools.count)
        rank = {shape: next(ranks[shape.size]) for shape in self._copies if shape not in self._kept}
        return [(rank[s].bit_length() + 2 * bool(copy), used) for (s, copy), used in self._use.items() if s in rank]

    def holders(self, model: Model) -> list[int]:
        return [used for (shape, copy), used in self._use.items() if used in model and copy >= self._kept[shape]]

    def differs(self, model: Model) -> list[int]:
        return [-used for used in self._use.values() if used in model]

    def lacks(self, model: Model, pieces: Pieces) -> list[int]:
        return [-self._use[shape, copies - 1] for shape, copies in Counter(pieces).items()]

    def refuse(self, model: Model, target: Target, placements: Sequence[Cells], unless: Sequence[int]) -> None:
        """Cutting any two pieces of the tiling anew gives another set that tiles the target."""
        pieces, masks = self.pieces(model), [board_of(self.question.puzzle).mask(cells) for cells in placements]
        doomed: dict[tuple[int, ...], None] = {}
        for first, second in itertools.combinations(range(len(masks)), 2):
            others = [piece for index, piece in enumerate(pieces) if index not in (first, second)]
            both = masks[first] | masks[second]
            for part, shape in self._starting_at[both & -both].items():
                if not part & ~both and (rest := both ^ part) in self._starting_at[rest & -rest]:
                    counts = Counter([*others, shape, self._starting_at[rest & -rest][rest]])
                    if all(copies <= self._copies[shape] for shape, copies in counts.items()):
                        doomed[tuple(sorted(-self._use[shape, n - 1] for shape, n in counts.items()))] = None
        for literals in doomed:
            self.builder.clause([*unless, *literals])

    @cached_property
    def _starting_at(self) -> dict[Mask, dict[Mask, Piece]]:
        """The placements by their lowest cell, each with its shape."""
        table: dict[Mask, dict[Mask, Piece]] = defaultdict(dict)
        for shape in self._copies:
            for placement in self._placements(shape):
                table[placement & -placement][placement] = shape
        return table
