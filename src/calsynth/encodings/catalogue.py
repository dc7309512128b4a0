"""`catalogue`: choose pieces from a list of shapes, the palette. There are k pieces, which cover the area A.

    use[s, j]      the set has more than j pieces of shape s
    put[t, s, p]   on target t, a piece of shape s lies on the cells p

    use[s, j] → use[s, j − 1]
    Σ use = k,  Σ |s| · use[s, j] = A
    Σ put[t, s, ·] = Σ use[s, ·]
    on each target, exactly one put holds each cell

Listed shapes are connected and come in one order, so there is nothing to say about connectivity or symmetry.

From version 2, a set of few pieces is stated as in slots.py instead, which is far easier to refute.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from calsynth.encodings.builder import Model, Terms
from calsynth.encodings.encoding import Encoding
from calsynth.encodings.palette import certain_targets
from calsynth.encodings.slots import Slots, possible_profiles
from calsynth.kernel.boards import Mask, board_of
from calsynth.model.grids import Cell
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Piece, Pieces, canonical_set

# As much as a shape that is four times further down the list.
_COST_OF_A_COPY = 2


class Catalogue(Encoding):
    version = 2

    def design(self, *, slots: bool = True) -> Sequence[int]:
        """`--option slots=off` states every set as version 1 does."""
        builder, question, puzzle = self.builder, self.question, self.question.puzzle
        self._copies = self.palette()
        self._slots = None
        if slots and self.choices.version != 1 and (profiles := possible_profiles(question)):
            self._slots = Slots(builder, question, self._copies, profiles)
            self._use = self._slots.use
            if certain_targets(question):
                self.simplification = "the kernel's test of areas on every target"
            self._copies = Counter(shape for shape, _ in self._use)
        else:
            self._use = self._choose_copies()
        self._kept = Counter(canonical_set(question.keep, puzzle.grid, puzzle.flip))
        for shape, copies in self._kept.items():
            builder.clause([self._use[shape, copies - 1]] if (shape, copies - 1) in self._use else [])
        return self._slots.variables if self._slots else list(self._use.values())

    def _choose_copies(self) -> dict[tuple[Piece, int], int]:
        builder, question, area = self.builder, self.question, self.question.puzzle.area
        use = builder.block("use", ((shape, copy) for shape, most in self._copies.items() for copy in range(most)))
        for shape, copy in use:
            if copy:
                builder.clause([-use[shape, copy], use[shape, copy - 1]])
        builder.count(use.values(), question.pieces, question.pieces)
        areas = [(shape.size, used) for (shape, _), used in use.items()]
        builder.weighted_sum(areas, 0 if question.fit else area, area)
        return use

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        if self._slots:
            self._slots.solves(target, unless)
            return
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
        if self._slots:
            return self._slots.pieces(model)
        return tuple(shape for (shape, _), used in self._use.items() if used in model)

    def penalties(self) -> Terms:
        """A piece costs the binary digits of its shape's rank among those of its size.

        A second copy costs more, since swapping two pieces alike gives no new tiling.
        """
        ranks: dict[int, Iterator[int]] = defaultdict(itertools.count)
        rank = {shape: next(ranks[shape.size]) for shape in self._copies if shape not in self._kept}
        return [
            (rank[shape].bit_length() + (_COST_OF_A_COPY if copy else 0), used)
            for (shape, copy), used in self._use.items()
            if shape in rank
        ]

    def cubes(self) -> list[int]:
        return list(self._slots.profile.values()) if self._slots else []

    def substitutes(self, model: Model, piece: Piece) -> Sequence[Piece]:
        return self._slots.substitutes(model, piece) if self._slots else ()

    def ban(self, model: Model, pieces: Pieces, shapes: Sequence[Piece]) -> None:
        assert self._slots, "there are no substitutes without slots"
        self._slots.ban(model, pieces, shapes)

    def holders(self, model: Model) -> list[int]:
        return [used for (shape, copy), used in self._use.items() if used in model and copy >= self._kept[shape]]

    def differs(self, model: Model) -> list[int]:
        if self._slots:  # Quicker, since only the slots of one profile are read.
            return self.lacks(model, self._slots.pieces(model))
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
