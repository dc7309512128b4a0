"""`motions`: cut up one reference target, and move each piece rigidly to solve each of the others.

A motion is chosen in stages: a turn, then a shift along each axis. Each stage has its own picture of the piece, tied
to the picture before by the stage's choice, so the clauses grow with the sum of the choices and not their product.
"""

import itertools
from collections.abc import Sequence

from calsynth.encodings.freeform.base import FreeForm
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.geometry import Motion, corner, difference
from calsynth.encodings.palette import certain_targets
from calsynth.model.grids import Cell, transform
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells

_COMPARED_CELLS = 16


class Motions(FreeForm):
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
        for cell in self.frame:
            self.cover([*(has[cell] for has in self.has), *([left_open[cell]] if cell in left_open else [])])

        if self.choices.symmetry_breaking:
            for index, following in itertools.pairwise(self.free):
                for cell in self.frame:
                    builder.clause([-self._begun[following][cell], self._begun[index][cell]])
        if question.pieces == 1:
            ways = self.motions(0)
            strays = ([literal for cell, literal in self.has[0].items() if cell not in way] for way in ways)
            self._on_board = [(way, -builder.any_of(lost)) for way, lost in zip(ways, strays, strict=True)]
            if self.choices.symmetry_breaking and self.reference and self.free:
                self._lie_first()
        return design

    def solves(self, target: Target, unless: Sequence[int]) -> None:
        if target == self.reference:
            return
        if self.question.pieces == 1:
            self._fits_alone(target, unless)
            return
        region = self.question.puzzle.region(target)
        pictures = [self._moved(index, target, region, unless) for index in range(len(self.has))]
        for cell in region:
            self.cover([picture[cell] for picture in pictures if cell in picture], unless)

    def _lie_first(self) -> None:
        """Of a lone piece's places on the reference, it is drawn in the one that takes the earliest cells.

        A motion is `settled` if it leaves the reference, or gives a picture that has lost on an earlier cell.
        """
        builder, has = self.builder, self.has[0]
        for motion, on_board in self._on_board:
            source = {image: has[cell] for cell, image in motion.items()}
            settled = [-on_board, *(literal for image, literal in source.items() if image not in has)]
            for cell in self.frame[:_COMPARED_CELLS]:
                if (moved := source.get(cell)) is None:
                    settled.append(has[cell])
                elif moved != has[cell]:
                    if moved not in settled:
                        builder.clause(list(dict.fromkeys([*settled, has[cell], -moved])))
                    settled.append(builder.only_if([has[cell], -moved]))

    def _fits_alone(self, target: Target, unless: Sequence[int]) -> None:
        """One piece overlaps nothing, so it needs no picture: some motion keeps it on the board, off the open cells."""
        left_open = self.question.puzzle.open_cells(target)
        options = []
        for motion, on_board in self._on_board:
            lost = [self.has[0][cell] for cell, image in motion.items() if image in left_open]
            if len(motion) - len(lost) >= self.question.sizes.start:
                options.append(self.builder.only_if([on_board, *(-literal for literal in lost)]))
        self.builder.clause([*unless, *options])

    def _moved(self, index: int, target: Target, region: Cells, unless: Sequence[int]) -> Literals:
        """The picture of a piece on the region."""
        name, turns = f"{index} on {target}", []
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
    """Open cells near the middle stand in the way of the most placements."""
    pairs = itertools.product(puzzle.open_cells(target), puzzle.cells)
    return sum((a - b) ** 2 for left_open, cell in pairs for a, b in zip(left_open, cell, strict=True))
