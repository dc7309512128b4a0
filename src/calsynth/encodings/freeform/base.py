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
from calsynth.encodings.freeform import connectivity, cuts, rules
from calsynth.encodings.freeform.compactness import flaws
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.drawings import Drawing
from calsynth.encodings.freeform.geometry import Motion, bounding_box, corner, motions
from calsynth.model.errors import InputError
from calsynth.model.grids import Cell, Matrix
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Piece, Pieces, canonical, canonical_set, components, has_hole

_canonical = lru_cache(1 << 12)(canonical)


class FreeForm(Encoding):
    """The base of an encoding that invents shapes, cell by cell.

    In `design` a subclass calls `draw_pieces` and, unless its own clauses imply the total area, `fix_area`. It writes
    `solves` with `has`, `motions` and `cover`, and inherits decoding, every rule for pieces, guidance and cuts.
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
        self.frame = frame or bounding_box(puzzle.cells)
        self._kept = canonical_set(question.keep, puzzle.grid, puzzle.flip)
        self.free = range(len(self._kept), question.pieces)
        self.has = [builder.block(f"has {index}", self.frame) for index in range(question.pieces)]

        sides = enumerate(() if frame else corner(self.frame))
        edges = [tuple(cell for cell in self.frame if cell[axis] == least) for axis, least in sides]
        marks = [*(piece.two_sided for piece in self._kept), *(False for _ in self.free)]
        self._drawings = [
            Drawing(puzzle.grid, has, puzzle.grid.symmetries(puzzle.flip or two_sided), two_sided, edges)
            for has, two_sided in zip(self.has, marks, strict=True)
        ]
        self._recogniser = cuts.Recogniser(builder, self._drawings[self.free.start :])
        self._larger: dict[int, list[int]] = {}
        self._begun: dict[int, Literals] = {}  # For each free piece and cell: it holds that cell or an earlier one.
        self._write_rules(self.choices.connectivity or self.default_connectivity)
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
        return self._drawings[index].turns

    def motions(self, index: int) -> list[Motion]:
        """The motions that could take the piece to the board. Each maps the cells that land on it to their images."""
        ways = motions(self.frame, self.question.puzzle.cells, self.turns(index), self.question.sizes.start)
        return list(filter(self._drawings[index].meets_edges, ways))

    def pieces(self, model: Model) -> Pieces:
        return tuple(Piece(piece.cells(model), piece.two_sided) for piece in self._drawings)

    def penalties(self) -> Terms:
        """A piece costs what keeps it from a compact shape of at most 1½ × the mean size."""
        builder, puzzle = self.builder, self.question.puzzle
        usual = math.ceil(1.5 * puzzle.area / self.question.pieces)
        return [(1, x) for i in self.free for x in flaws(builder, puzzle.grid, self.has[i], self.larger(i), usual)]

    def holders(self, model: Model) -> list[int]:
        """Some piece, whatever its number, is drawn on the same cells."""
        drawn = [self._drawings[index].cells(model) for index in self.free]
        return [self._recogniser.drawn(cells, drawn[: place + 1].count(cells)) for place, cells in enumerate(drawn)]

    def differs(self, model: Model) -> list[int]:
        return self.lacks(model, self.pieces(model))

    def lacks(self, model: Model, pieces: Pieces) -> list[int]:
        """The set has fewer pieces of one of these shapes, wherever in the frame they are drawn."""
        puzzle = self.question.puzzle
        shapes = Counter(_canonical(piece, puzzle.grid, puzzle.flip) for piece in pieces) - Counter(self._kept)
        return [self._recogniser.fewer(shape, copies) for shape, copies in shapes.items()]

    def refuse(self, model: Model, target: Target, placements: Sequence[Cells], unless: Sequence[int]) -> None:
        """Whatever the shapes, these same motions must not solve the target."""
        region, placed = self.question.puzzle.region(target), zip(self._drawings, placements, strict=True)
        moved = [(piece, piece.motion(model, placement, region)) for piece, placement in placed]
        self.builder.clause([*unless, *cuts.failures(self.builder, moved, region, self.question.fit)])

    def repair(self, model: Model) -> bool:
        builder, question, grid, before = self.builder, self.question, self.question.puzzle.grid, self.builder.clauses
        for index in self.free if self._connects_by_cuts else ():
            for part, other in itertools.permutations(components(self._drawings[index].cells(model), grid), 2):
                for alike in self.free:
                    connectivity.cut(builder, grid, self.has[alike], part, other[0])
        if builder.clauses > before:
            return True
        for piece in self._drawings if question.no_holes else ():
            if has_hole(Piece(piece.cells(model)), grid):
                rules.forbid_holes(builder, piece, self._reach)
        for pair in self._rivals():
            if len({_canonical(Piece(p.cells(model), p.two_sided), grid, question.puzzle.flip) for p in pair}) == 1:
                rules.differ(builder, *pair, pair[0].motion(model, pair[1].cells(model), self.frame))
        return builder.clauses > before

    def _write_rules(self, connected_by: str) -> None:
        """A lazy formula leaves holes and pieces alike to `repair`."""
        builder, question, sizes = self.builder, self.question, self.question.sizes
        self._reach = connectivity.distance if connected_by == "distance" else connectivity.layers
        self._connects_by_cuts = connected_by == "cuts"
        if self._connects_by_cuts and not self.lazy:
            raise InputError("--connectivity cuts adds clauses during the search, so it gives no whole formula")
        for index, piece in enumerate(self._drawings):
            if index in self.free:
                builder.count(piece.has.values(), sizes.start, sizes.stop - 1)
                for edge in piece.edges:
                    builder.clause([piece.has[cell] for cell in edge])
                begins, self._begun[index] = connectivity.first_cell(builder, piece.has)
                if not self._connects_by_cuts:
                    self._reach(builder, piece.grid, piece.has, begins, sizes.stop - 2)
                for rule in question.rules:
                    if rule.has_clauses:
                        rule.write_clauses(builder, piece.has)
            else:
                rules.keep(builder, piece, self._kept[index])
            if question.no_holes and not self.lazy:
                rules.forbid_holes(builder, piece, self._reach)
        for first, second in () if self.lazy else self._rivals():
            for motion in motions(self.frame, self.frame, first.turns, sizes.start):
                rules.differ(builder, first, second, motion)

    def _rivals(self) -> Iterator[tuple[Drawing, Drawing]]:
        """The pairs that must not be alike, and could be. A piece with a mark that matters is unlike any without."""
        pairs = itertools.combinations(self._drawings if self.question.distinct else (), 2)
        return ((first, second) for first, second in pairs if first.two_sided == second.two_sided)
