"""What the encodings that invent shapes have in common.

    has[i, c]   piece i holds the cell c of a frame

Each piece is connected and has an allowed size. It gets from the frame to the board by a motion: a turn, then a shift.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from calsynth.encodings.builder import Model, Terms
from calsynth.encodings.encoding import Encoding
from calsynth.encodings.freeform import connectivity
from calsynth.encodings.freeform.compactness import flaws
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.geometry import Motion, bounding_box, corner, difference, motions, rim
from calsynth.model.errors import InputError
from calsynth.model.grids import Cell, Matrix, transform, translate
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Piece, Pieces, canonical, canonical_set, components, has_hole, normalise

_canonical = lru_cache(1 << 12)(canonical)


class FreeForm(Encoding):
    """The base of an encoding that invents shapes, cell by cell.

    A subclass calls `draw_pieces` and `fix_area` in `design`, and writes `solves` with `has`, `motions` and `cover`. It
    inherits decoding, every rule for pieces, guidance and cuts.
    """

    default_connectivity = "layers"
    """Used unless the choices name another."""
    frame: Cells
    """The cells on which the pieces are drawn."""
    has: list[dict[Cell, int]]
    """For each piece and each cell of the frame, the variable that says that the piece holds the cell."""
    free: range
    """The numbers of the pieces to be invented. The kept pieces come before them."""

    def draw_pieces(self, frame: Cells | None = None) -> list[int]:
        """Makes `has`, writes every rule for pieces but their total area, and returns the design variables.

        Without a frame, each piece is drawn in the board's bounding box, and pushed into its first corner.
        """
        builder, question, puzzle = self.builder, self.question, self.question.puzzle
        cornered, frame = frame is None, frame or bounding_box(puzzle.cells)
        self.frame, self._kept = frame, canonical_set(question.keep, puzzle.grid, puzzle.flip)
        self.free = range(len(self._kept), question.pieces)
        self.has = [builder.block(f"has {index}", frame) for index in range(question.pieces)]
        self._connectivity = self.choices.connectivity or self.default_connectivity
        if self._connectivity == "cuts" and not self.lazy:
            raise InputError("--connectivity cuts adds clauses during the search, so it gives no whole formula")

        edges = enumerate(corner(frame) if cornered else ())
        self._edges = [{cell for cell in frame if cell[axis] == least} for axis, least in edges]
        """Sets of cells, each of which every piece must meet."""
        self._larger: dict[int, list[int]] = {}
        self._begun: dict[int, Literals] = {}
        self._recognised: dict[Piece, list[int]] = {}
        self._fewer: dict[tuple[Piece, int], int] = {}
        self._drawn: dict[tuple[Cells, int], int] = {}
        least, most = question.sizes.start, question.sizes.stop - 1
        for index, has in enumerate(self.has):
            if index in self.free:
                builder.count(has.values(), least, most)
                for edge in self._edges:
                    builder.clause([has[cell] for cell in sorted(edge)])
                begins, self._begun[index] = connectivity.first_cell(builder, has)
                if self._connectivity != "cuts":
                    self._reach(has, begins, most - 1)
            else:
                self._keep(index)
            if question.no_holes and not self.lazy:
                self._forbid_holes(index)
        if question.distinct and not self.lazy:
            for first, second in self._rivals():
                for motion in motions(frame, frame, self.turns(first), question.sizes.start):
                    self._differ(first, second, motion)
        return [literal for has in self.has for literal in has.values()]

    def larger(self, index: int) -> list[int]:
        """Item n says that the piece has more than n cells. The list ends at the greatest size."""
        if index not in self._larger:
            most = max(self.question.sizes, default=0)
            self._larger[index] = self.builder.tally(list(self.has[index].values()), most)
        return self._larger[index]

    def fix_area(self) -> None:
        """Writes that the pieces have the area of a target or, if they need only fit, no more."""
        left = self.question.puzzle.area - sum(piece.size for piece in self._kept)
        cells = (literal for index in self.free for literal in self.larger(index))
        self.builder.count(cells, 0 if self.question.fit else left, left)

    def turns(self, index: int) -> tuple[Matrix, ...]:
        """The turns that the piece may make."""
        puzzle = self.question.puzzle
        return puzzle.grid.symmetries(puzzle.flip or self._two_sided(index))

    def motions(self, index: int) -> list[Motion]:
        """The motions that could take the piece to the board. Each maps the cells that land on it to their images."""
        ways = motions(self.frame, self.question.puzzle.cells, self.turns(index), self.question.sizes.start)
        return [way for way in ways if not any(edge.isdisjoint(way) for edge in self._edges)]

    def pieces(self, model: Model) -> Pieces:
        return tuple(Piece(self._cells(model, index), self._two_sided(index)) for index in range(len(self.has)))

    def penalties(self) -> Terms:
        """A piece costs what keeps it from a compact shape of at most 1½ × the mean size."""
        builder, puzzle = self.builder, self.question.puzzle
        usual = math.ceil(1.5 * puzzle.area / self.question.pieces)
        return [(1, x) for i in self.free for x in flaws(builder, puzzle.grid, self.has[i], self.larger(i), usual)]

    def holders(self, model: Model) -> list[int]:
        """Some piece, whatever its number, is drawn on the same cells."""
        builder, drawings = self.builder, [self._cells(model, index) for index in self.free]
        wanted = [(cells, drawings[: place + 1].count(cells)) for place, cells in enumerate(drawings)]
        for cells, copies in wanted:
            if (cells, copies) not in self._drawn:
                around = rim(self.question.puzzle.grid, self.frame, cells)
                alike = ([*(has[cell] for cell in cells), *(-has[cell] for cell in around)] for has in self.has)
                drawn = self._drawn[cells, copies] = builder.fresh()
                builder.count([builder.only_if(literals) for literals in alike], copies, len(self.has), [-drawn])
        return [self._drawn[drawing] for drawing in wanted]

    def repair(self, model: Model) -> bool:
        question, grid, before = self.question, self.question.puzzle.grid, self.builder.clauses
        for index in self.free if self._connectivity == "cuts" else ():
            parts = components(self._cells(model, index), grid)
            for part, other in itertools.permutations(parts, 2):
                for alike in self.free:
                    connectivity.cut(self.builder, grid, self.has[alike], part, other[0])
        if self.builder.clauses > before or not (question.no_holes or question.distinct):
            return self.builder.clauses > before
        pieces = self.pieces(model)
        for index, piece in enumerate(pieces):
            if question.no_holes and has_hole(piece, grid):
                self._forbid_holes(index)
        for first, second in self._rivals() if question.distinct else ():
            if len({canonical(pieces[index], grid, question.puzzle.flip) for index in (first, second)}) == 1:
                self._differ(first, second, self._motion(model, first, self._cells(model, second), self.frame))
        return self.builder.clauses > before

    def differs(self, model: Model) -> list[int]:
        return self.lacks(model, self.pieces(model))

    def lacks(self, model: Model, pieces: Pieces) -> list[int]:
        """The set has fewer pieces of one of these shapes, wherever in the frame they are drawn."""
        puzzle, reasons = self.question.puzzle, []
        shapes = Counter(_canonical(piece, puzzle.grid, puzzle.flip) for piece in pieces) - Counter(self._kept)
        for shape, copies in shapes.items():
            if (shape, copies) not in self._fewer:
                fewer = self._fewer[shape, copies] = self.builder.fresh()
                self.builder.count(self._recognise(shape), 0, copies - 1, [-fewer])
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
        return index < len(self._kept) and self._kept[index].two_sided

    def _motion(self, model: Model, index: int, placement: Cells, board: Cells) -> Motion:
        """One that takes the model's piece to the placement."""
        cells = self._cells(model, index)
        images = ((turn, [transform(cell, turn) for cell in cells]) for turn in self.turns(index))
        turn, turned = next(image for image in images if normalise(image[1]) == normalise(placement))
        shift = difference(min(placement), min(turned))
        return {cell: image for cell in self.frame if (image := translate(transform(cell, turn), shift)) in board}

    def _reach(self, inside: Literals, roots: Literals, steps: int) -> None:
        reach = connectivity.distance if self._connectivity == "distance" else connectivity.layers
        reach(self.builder, self.question.puzzle.grid, inside, roots, steps)

    def _places(self, index: int, shape: Piece) -> list[frozenset[Cell]]:
        ways = motions(shape.cells, self.frame, self.turns(index), shape.size)
        places = dict.fromkeys(frozenset(way.values()) for way in ways)
        return [place for place in places if not any(edge.isdisjoint(place) for edge in self._edges)]

    def _keep(self, index: int) -> None:
        builder, has, places = self.builder, self.has[index].items(), self._places(index, self._kept[index])
        builder.clause([builder.only_if([x if cell in place else -x for cell, x in has]) for place in places])

    def _recognise(self, shape: Piece) -> list[int]:
        """For each free piece, a literal that is true if it has the shape."""
        if shape not in self._recognised:
            literals = self._recognised[shape] = [self.builder.fresh() for _ in self.free]
            for place in self._places(self.free.start, shape):
                cells, around = sorted(place), rim(self.question.puzzle.grid, self.has[0], place)
                for recognised, has in zip(literals, self.has[self.free.start :], strict=True):
                    self.builder.clause([recognised, *[-has[cell] for cell in cells], *[has[cell] for cell in around]])
        return self._recognised[shape]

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
