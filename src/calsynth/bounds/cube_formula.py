"""The formula of one cube: the largest piece has this shape, and the others have these sizes.

A *deal* on a target is a placement of the largest piece, and for each other piece a connected part of what it leaves,
such that the pieces' sizes add up to each part. Every tiling gives one. For each target t of a few:

    deal[t, d]      the tiling gives the deal d; exactly one does
    holds[t, i, c]  piece i covers the cell c, which lies in its part; each cell of each part is covered once

On the first target each piece is connected and has its size. On the others it is a rigid motion of that picture.
"""

import itertools
from collections.abc import Sequence

from calsynth.encodings.builder import Model
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.dimacs import Dimacs
from calsynth.encodings.freeform import connectivity
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.kernel.areas import Profile
from calsynth.model.grids import Cell, transform, translate
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Cells, Piece

Deal = tuple[Cells, ...]
"""The part of each piece of the profile."""

_ONE_SHAPE = 2
"""Connected pieces of one size up to this are all alike, so they need no motion."""


class CubeFormula:
    def __init__(self, puzzle: Puzzle, profile: Profile, deals_by_target: Sequence[Sequence[Deal]]) -> None:
        self._puzzle, self._builder = puzzle, CnfBuilder(lambda clause: literals.extend((*clause, 0)))
        self.first: list[Literals] = []
        """Each piece's picture on the first target."""
        literals: list[int] = []
        for deals in deals_by_target:
            self._tile(profile, deals)
        # All at once, as writing the clauses one by one takes longer than solving most cubes.
        lines = "%d " * len(literals) % tuple(literals)
        self.dimacs = Dimacs(self._builder.variables, self._builder.clauses, lines.replace(" 0 ", " 0\n").encode())

    def pieces(self, model: Model) -> list[Piece]:
        return [Piece(tuple(cell for cell, literal in holds.items() if literal in model)) for holds in self.first]

    def _tile(self, profile: Profile, deals: Sequence[Deal]) -> None:
        builder = self._builder
        chosen = builder.block("deal", deals)
        builder.exactly_one(list(chosen.values()))
        pictures: list[Literals] = []
        begun: list[Literals] = []
        for index, size in enumerate(profile):
            allowing: dict[Cell, list[int]] = {}
            for deal, literal in chosen.items():
                for cell in deal[index]:
                    allowing.setdefault(cell, []).append(literal)
            room = tuple(sorted(allowing))
            if self.first and size > _ONE_SHAPE:
                holds = self._moved(self.first[index], size, room)
            else:
                holds = builder.block("holds", room)
                begun.append(self._connect(holds, size))
                # Pieces of one size are numbered by their first cells. They have the same room, as they swap deals.
                if not self.first and index and size == profile[index - 1]:
                    for cell in room:
                        builder.clause([-begun[index][cell], begun[index - 1][cell]])
            for cell, literal in holds.items():
                builder.clause([-literal, *allowing[cell]])
            pictures.append(holds)
        rests = {literal: set[Cell]().union(*deal) for deal, literal in chosen.items()}
        for cell in sorted(set().union(*rests.values())):
            elsewhere = [literal for literal, rest in rests.items() if cell not in rest]
            covers = [holds[cell] for holds in pictures if cell in holds]
            builder.exactly_one([*covers, builder.any_of(elsewhere)] if elsewhere else covers)
        self.first = self.first or pictures

    def _connect(self, holds: Literals, size: int) -> Literals:
        """Returns, for each cell, the literal "the piece begins here or before"."""
        self._builder.count(holds.values(), size, size)
        begins, begun = connectivity.first_cell(self._builder, holds)
        connectivity.layers(self._builder, self._puzzle.grid, holds, begins, size - 1)
        return begun

    def _moved(self, picture: Literals, size: int, room: Cells) -> Literals:
        """The picture after a turn, and then a shift along each axis, that take it into the room."""
        grid = self._puzzle.grid
        turns = []
        for turn in grid.symmetries(self._puzzle.flip):
            turned = {cell: transform(cell, turn) for cell in picture}
            to_corner = tuple(-min(axis) for axis in zip(*turned.values(), strict=True))
            turns.append({cell: translate(image, to_corner) for cell, image in turned.items()})
        picture = self._after_one_of(turns, picture, size)
        for axis in range(grid.dimension):
            wanted = {cell[: axis + 1] for cell in room}
            shifts: dict[int, dict[Cell, Cell]] = {}
            for cell, end in itertools.product(picture, sorted({cell[axis] for cell in room})):
                if (start := (*cell[:axis], end)) in wanted:
                    shifts.setdefault(end - cell[axis], {})[cell] = start + cell[axis + 1 :]
            picture = self._after_one_of(list(shifts.values()), picture, size)
        # A piece with no isolated cell: this follows from the motion, but propagates before that is known.
        for cell, literal in picture.items():
            self._builder.clause([-literal, *(picture[other] for other in grid.neighbours(cell) if other in picture)])
        return picture

    def _after_one_of(self, moves: Sequence[dict[Cell, Cell]], before: Literals, size: int) -> Literals:
        """A cell that the chosen move has no image for is empty before it, and one that is no image is empty after."""
        builder, moves = self._builder, [move for move in moves if len(move) >= size]
        chosen = [builder.fresh() for _ in moves]
        after = builder.block("moved", sorted({image for move in moves for image in move.values()}))
        builder.exactly_one(chosen)
        for choice, move in zip(chosen, moves, strict=True):
            back = {image: cell for cell, image in move.items()}
            for one, other, to in (before, after, move), (after, before, back):
                for cell, literal in one.items():
                    builder.clause([-choice, -literal, other[to[cell]]] if cell in to else [-choice, -literal])
        return after
