"""What the encodings that invent shapes have in common.

    has[i, c]   piece i holds the cell c of a frame

A piece gets from the frame to the board by a motion: a turn, then a shift.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from calsynth.encodings.builder import Model, Terms
from calsynth.encodings.encoding import Encoding
from calsynth.encodings.freeform import connectivity
from calsynth.encodings.freeform.compactness import flaws
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.model.errors import InputError
from calsynth.model.grids import Cell, Matrix, transform, translate
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Piece, Pieces, canonical, canonical_set, components, has_hole, normalise

Motion = dict[Cell, Cell]
"""Where a motion takes those cells of the frame that it takes to the board."""


class FreeForm(Encoding):
    """The kept pieces come first."""

    default_connectivity: str

    def draw_pieces(self, frame: Cells) -> list[int]:
        """Makes `has`, and writes every rule for pieces but their total area."""
        builder, question, puzzle = self.builder, self.question, self.question.puzzle
        self.frame, self.kept = frame, canonical_set(question.keep, puzzle.grid, puzzle.flip)
        self.free = range(len(self.kept), question.pieces)
        self.has = [builder.block(f"has {index}", frame) for index in range(question.pieces)]
        self._connectivity = self.choices.connectivity or self.default_connectivity
        if self._connectivity == "cuts" and not self.lazy:
            raise InputError("--connectivity cuts adds clauses during the search, so it gives no whole formula")

        self._fewer: dict[tuple[Piece, int], int] = {}
        self._drawn: dict[Cells, int] = {}
        self.begun: dict[int, Literals] = {}
        for index, has in enumerate(self.has):
            if index in self.free:
                builder.count(has.values(), question.sizes.start, question.sizes.stop - 1)
                begins, self.begun[index] = connectivity.first_cell(builder, has)
                if self._connectivity != "cuts":
                    self._reach(has, begins, question.sizes.stop - 2)
            else:
                self._keep(index)
            if question.no_holes and not self.lazy:
                self._forbid_holes(index)
        if question.distinct and not self.lazy:
            for first, second in self._rivals():
                for motion in motions(frame, frame, self.turns(first), question.sizes.start):
                    self._differ(first, second, motion)
        return [literal for has in self.has for literal in has.values()]

    def turns(self, index: int) -> tuple[Matrix, ...]:
        puzzle = self.question.puzzle
        return puzzle.grid.symmetries(puzzle.flip or self._two_sided(index))

    def pieces(self, model: Model) -> Pieces:
        return tuple(Piece(self._cells(model, index), self._two_sided(index)) for index in range(len(self.has)))

    def penalties(self) -> Terms:
        """A piece costs the pairs of touching cells that it lacks to be compact, and its cells past 1½ × the mean."""
        grid, largest = self.question.puzzle.grid, max(self.question.sizes, default=0)
        usual = math.ceil(1.5 * self.question.puzzle.area / self.question.pieces)
        return [(1, flaw) for index in self.free for flaw in flaws(self.builder, grid, self.has[index], usual, largest)]

    def holders(self, model: Model) -> list[int]:
        """Some piece, whatever its number, is drawn on the same cells."""
        builder, drawings = self.builder, [self._cells(model, index) for index in self.free]
        for cells in drawings:
            if cells not in self._drawn:
                rim = connectivity.rim(self.question.puzzle.grid, self.frame, cells)
                alike = ([*(has[cell] for cell in cells), *(-has[cell] for cell in rim)] for has in self.has)
                self._drawn[cells] = builder.any_of([builder.only_if(literals) for literals in alike])
        return [self._drawn[cells] for cells in drawings]

    def repair(self, model: Model) -> bool:
        question, grid, before = self.question, self.question.puzzle.grid, self.builder.clauses
        for index in self.free:
            parts = components(self._cells(model, index), grid)
            for part, other in itertools.permutations(parts, 2):
                for alike in self.free:
                    connectivity.cut(self.builder, grid, self.has[alike], part, other[0])
        if self.builder.clauses > before:
            return True
        pieces = self.pieces(model)
        for index, piece in enumerate(pieces):
            if question.no_holes and has_hole(piece, grid):
                self._forbid_holes(index)
        for first, second in self._rivals() if question.distinct else ():
            if len({canonical(pieces[index], grid, question.puzzle.flip) for index in (first, second)}) == 1:
                self._differ(first, second, self._motion(model, first, self._cells(model, second), self.frame))
        return self.builder.clauses > before

    def differs(self, model: Model) -> list[int]:
        """The set has fewer pieces of one of these shapes, wherever in the frame they are drawn."""
        puzzle, reasons = self.question.puzzle, []
        shapes = canonical_set(self.pieces(model)[len(self.kept) :], puzzle.grid, puzzle.flip)
        for shape, copies in Counter(shapes).items():
            if (shape, copies) not in self._fewer:
                fewer = self._fewer[shape, copies] = self.builder.fresh()
                self.builder.count([self._recognise(index, shape) for index in self.free], 0, copies - 1, [-fewer])
            reasons.append(self._fewer[shape, copies])
        return reasons

    def refuse(self, model: Model, target: Target, placements: Sequence[Cells], unless: Sequence[int]) -> None:
        """Whatever the shapes, these same motions must not solve the target."""
        builder, region = self.builder, self.question.puzzle.region(target)
        covers: dict[Cell, list[int]] = {cell: [] for cell in region}
        strays: list[int] = []
        for index, (has, placement) in enumerate(zip(self.has, placements, strict=True)):
            motion = self._motion(model, index, placement, region)
            for cell, literal in has.items():
                (covers[motion[cell]] if cell in motion else strays).append(literal)
        if self.question.fit:
            overlaps = (pair for literals in covers.values() for pair in itertools.combinations(literals, 2))
            builder.clause([*unless, *strays, *map(builder.only_if, overlaps)])
        else:  # The areas are equal, so a piece that strays or overlaps leaves a gap.
            gaps = [builder.only_if([-literal for literal in literals]) for literals in covers.values()]
            builder.clause([*unless, *gaps])

    def _cells(self, model: Model, index: int) -> Cells:
        return tuple(cell for cell, literal in self.has[index].items() if literal in model)

    def _two_sided(self, index: int) -> bool:
        return index < len(self.kept) and self.kept[index].two_sided

    def _motion(self, model: Model, index: int, placement: Cells, board: Cells) -> Motion:
        """One that takes the model's piece to the placement."""
        cells = self._cells(model, index)
        images = ((turn, [transform(cell, turn) for cell in cells]) for turn in self.turns(index))
        turn, turned = next(image for image in images if normalise(image[1]) == normalise(placement))
        shift = _difference(min(placement), min(turned))
        return {cell: image for cell in self.frame if (image := translate(transform(cell, turn), shift)) in board}

    def _reach(self, inside: Literals, roots: Literals, steps: int) -> None:
        reach = connectivity.distance if self._connectivity == "distance" else connectivity.layers
        reach(self.builder, self.question.puzzle.grid, inside, roots, steps)

    def _places(self, index: int, shape: Piece) -> list[frozenset[Cell]]:
        ways = motions(shape.cells, self.frame, self.turns(index), shape.size)
        return list(dict.fromkeys(frozenset(way.values()) for way in ways))

    def _keep(self, index: int) -> None:
        builder, has, places = self.builder, self.has[index].items(), self._places(index, self.kept[index])
        builder.clause([builder.only_if([x if cell in place else -x for cell, x in has]) for place in places])

    def _recognise(self, index: int, shape: Piece) -> int:
        """A literal that is true if the piece has the shape."""
        has, recognised = self.has[index], self.builder.fresh()
        for place in self._places(index, shape):
            rim = connectivity.rim(self.question.puzzle.grid, has, place)
            self.builder.clause([recognised, *(-has[cell] for cell in sorted(place)), *(has[cell] for cell in rim)])
        return recognised

    def _forbid_holes(self, index: int) -> None:
        """Every empty cell of the frame's box is connected to the box's sides."""
        builder, has = self.builder, self.has[index]
        always = builder.fresh()
        box = bounding_box(self.frame)
        empty = {cell: -has[cell] if cell in has else always for cell in box}
        builder.clause([always])
        sides = {cell: empty[cell] for cell in box if set(self.question.puzzle.grid.neighbours(cell)) - set(box)}
        self._reach(empty, sides, len(box) - len(sides))

    def _rivals(self) -> Iterator[tuple[int, int]]:
        """The pairs of pieces that could be alike. A piece with a mark that matters is unlike any without."""
        pairs = itertools.combinations(range(len(self.has)), 2)
        return (pair for pair in pairs if self._two_sided(pair[0]) == self._two_sided(pair[1]))

    def _differ(self, first: int, second: int, motion: Motion) -> None:
        """The motion does not take the first piece to the second."""
        builder, one, other = self.builder, self.has[first], self.has[second]
        images = set(motion.values())
        reasons = [one[cell] for cell in one if cell not in motion]
        reasons += [other[cell] for cell in other if cell not in images]
        for cell, image in motion.items():
            reasons.append(differs := builder.fresh())
            builder.clause([-differs, one[cell], other[image]])
            builder.clause([-differs, -one[cell], -other[image]])
        builder.clause(reasons)


@lru_cache(maxsize=64)
def motions(frame: Cells, board: Cells, turns: tuple[Matrix, ...], least: int) -> list[Motion]:
    """Every motion that takes at least `least` cells of the frame to the board."""
    found = []
    for turn in turns:
        by_shift: dict[Cell, Motion] = defaultdict(dict)
        for cell in frame:
            turned = transform(cell, turn)
            for image in board:
                by_shift[_difference(image, turned)][cell] = image
        found += [motion for _, motion in sorted(by_shift.items()) if len(motion) >= least]
    return found


def bounding_box(cells: Cells) -> Cells:
    return tuple(itertools.product(*(range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))))


def _difference(cell: Cell, other: Cell) -> Cell:
    return tuple(a - b for a, b in zip(cell, other, strict=True))
