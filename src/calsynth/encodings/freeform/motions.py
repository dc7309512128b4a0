"""`motions`: cut up one reference target, and move each piece rigidly to solve each of the others.

    has[i, c]             on the reference, piece i holds the cell c
    move[t, i, s, m]      on target t, stage s of its motion is m: first a turn or flip, then a shift along each axis
    after[t, i, s, c]     after that stage it holds c; before the first, `after` is `has`

    exactly one has[·, c] and, to break symmetry, the free pieces are in the order of their first cells
    exactly one move[t, i, s, ·]
    move[t, i, s, m] → (after[t, i, s − 1, c] ↔ after[t, i, s, m(c)]), where what cannot reach the region is false
    exactly one after[t, ·, last, c]

Stages make the clauses grow with the sum of the choices, and not with their product. A piece's *picture* is its literal
for each cell at one stage. If pieces need only fit, a cell has at most one piece. A single piece moves by `LonePiece`.

The reference is a target that must be solved. If all are soft or labels move, the whole board is cut up, and the solver
chooses which cells stay open. From version 2, with soft targets and fixed labels, it must choose those of the first
target that scores, and no piece moves to solve that one.
"""

import itertools
from collections.abc import Sequence

from calsynth.encodings.freeform.base import FreeForm
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.geometry import Motion, corner, difference
from calsynth.encodings.freeform.lone_piece import LonePiece
from calsynth.encodings.palette import certain_targets
from calsynth.model.grids import Cell, transform
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells


class Motions(FreeForm):
    version = 2

    def design(self) -> Sequence[int]:
        builder, question, puzzle = self.builder, self.question, self.question.puzzle
        certain = certain_targets(question)
        self.reference = min(certain, key=lambda target: _off_centre(puzzle, target)) if certain else None
        design = self.draw_pieces(puzzle.region(self.reference) if self.reference else puzzle.cells)

        # Without a target that is sure to be solved, the solver chooses which cells the partition leaves open.
        left_open: dict[Cell, int] = {}
        for group in () if self.reference else puzzle.groups:
            left_open |= builder.block(f"open {group.name}", group.cells)
            if group.open == 1:
                builder.exactly_one([left_open[cell] for cell in group.cells])
            else:
                builder.count([left_open[cell] for cell in group.cells], group.open, group.open)
        self._left_open = left_open
        # Empty before the first target; then one literal, which says that an earlier target scores.
        self._one_scored_before: list[int] = []
        for cell in self.frame:
            held = [has[cell] for has in self.has]
            self.cover([*held, left_open[cell]] if cell in left_open else held)

        if self.choices.symmetry_breaking:
            for index, following in itertools.pairwise(self.free):
                for cell in self.frame:
                    builder.clause([-self._begun[following][cell], self._begun[index][cell]])
        if question.pieces == 1:
            self._lone = LonePiece(builder, self.has[0], self.motions(0))
            if self.choices.symmetry_breaking and self.reference and self.free:
                self._lone.lie_first()
        return design

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        if target == self.reference:
            return
        if self.question.pieces == 1:
            left_open = self.question.puzzle.open_cells(target)
            self.builder.clause([*unless, *self._lone.avoids(left_open, self.question.sizes.start)])
            return
        region = self.question.puzzle.region(target)
        pictures = [self._moved(index, target, region, unless) for index in range(len(self.has))]
        for cell in region:
            self.cover([picture[cell] for picture in pictures if cell in picture], unless)
        question = self.question
        if self.choices.version != 1 and question.objective == "solved" and not question.movable_labels:
            self._pin_if_first_to_score(target, pictures, unless)

    def _pin_if_first_to_score(self, target: Target, pictures: Sequence[Literals], unless: Sequence[int]) -> None:
        """Any solved target could be the one cut up. Fixing which loses no set, and spares refuting each many times."""
        builder, not_first = self.builder, [*unless, *self._one_scored_before]
        for cell in self.question.puzzle.open_cells(target):
            builder.clause([*not_first, self._left_open[cell]])
        for has, picture in zip(self.has, pictures, strict=True):
            for cell, literal in picture.items():
                builder.clause([*not_first, -literal, has[cell]])
        scored = -builder.any_of(unless)
        self._one_scored_before = [builder.any_of([scored, *self._one_scored_before])]

    def _moved(self, index: int, target: Target, region: Cells, unless: Sequence[int]) -> Literals:
        """The picture of a piece on the region."""
        name = f"{index} on {target}"
        turns = []
        for turn in self.turns(index):
            images = [transform(cell, turn) for cell in self.frame]
            origin = corner(images)
            turns.append({cell: difference(image, origin) for cell, image in zip(self.frame, images, strict=True)})
        picture = self._stage(f"turn {name}", self.has[index], turns, unless)
        for axis in range(len(region[0])):
            # The axes so far are final, so a cell that no later shift can bring to the region is left out.
            wanted = {cell[: axis + 1] for cell in region}
            shifts = sorted({end[axis] - cell[axis] for cell in picture for end in wanted})
            moves = [{cell: _shifted(cell, axis, shift) for cell in picture} for shift in shifts]
            moves = [{cell: image for cell, image in move.items() if image[: axis + 1] in wanted} for move in moves]
            # A shift that keeps fewer cells than the smallest piece has cannot be chosen.
            moves = [move for move in moves if len(move) >= self.question.sizes.start]
            picture = self._stage(f"shift {axis} of {name}", picture, moves, unless)
        return picture

    def _stage(self, name: str, before: Literals, moves: Sequence[Motion], unless: Sequence[int]) -> Literals:
        """The picture after one of the moves. A cell that the chosen move has no image for must be empty."""
        builder = self.builder
        chosen = builder.block(name, range(len(moves)))
        after = builder.block(f"after {name}", sorted({image for move in moves for image in move.values()}))
        builder.exactly_one(list(chosen.values()), unless)
        for choice, move in zip(chosen.values(), moves, strict=True):
            for cell, literal in before.items():
                builder.clause([-choice, -literal, after[move[cell]]] if cell in move else [-choice, -literal])
            sources = {image: before[cell] for cell, image in move.items()}
            for cell, literal in after.items():
                builder.clause([-choice, -literal, sources[cell]] if cell in sources else [-choice, -literal])
        return after


def _shifted(cell: Cell, axis: int, shift: int) -> Cell:
    return (*cell[:axis], cell[axis] + shift, *cell[axis + 1 :])


def _off_centre(puzzle: Puzzle, target: Target) -> int:
    """Least for open cells near the middle. They block the most placements, so that target is the reference."""
    pairs = itertools.product(puzzle.open_cells(target), puzzle.cells)
    return sum((a - b) ** 2 for left_open, cell in pairs for a, b in zip(left_open, cell, strict=True))
