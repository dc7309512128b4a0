"""A packing problem: a region, a set, and some of its pieces already in place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from calsynth.kernel.boards import Board, Mask, board_of
from calsynth.kernel.inventory import Inventory
from calsynth.kernel.tiling import exact_count
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.grids import Grid
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.shapes import Cells, Piece, components, orientations
from calsynth.model.tilings import LETTERS, Tiling, tiling_marks, write_tiling
from calsynth.verify import tiling_problem

Layout = Sequence[Mask]
"""A placement for each copy of each kind, in the order of the kinds; 0 for one left over. It is not yet verified."""

_NOTHING_OPEN = [0]
_BRIEF_WORK = 200_000


class Problem:
    """Searches see only what is left to do: the `unplaced` pieces and the `rest` of the region.

    With `spare`, pieces may be left over. With `loose`, cells may: `gaps` of them, which searches fill with a kind of
    single cells. That number follows from the area, unless pieces are spare too.
    """

    def __init__(
        self,
        region: Puzzle,
        pieces: Sequence[Piece],
        placed: Sequence[Cells] = (),
        loose: bool = False,
        spare: bool = False,
        gaps: int = 0,
    ) -> None:
        if region.groups:
            raise InputError(f"{region.name} has labels, but a region to pack has none")
        check_pieces(pieces, region.grid)
        self.region, self.pieces, self.loose, self.spare = replace(region, pieces=()), tuple(pieces), loose, spare
        self._placed_count = len(placed)
        self._fixed: dict[int, Cells] = {}
        for cells in placed:
            self._fixed[self._owner(tuple(cells))] = tuple(cells)
        self.gaps = max(0, region.area - sum(piece.size for piece in pieces)) if loose and not spare else gaps
        self._unplaced = [index for index in range(len(pieces)) if index not in self._fixed]
        if not self._free_cells() or not (self._unplaced or self.gaps):
            # Searches need something to do. This piece can only go back where it was.
            self._unplaced = sorted([self._fixed.popitem()[0], *(() if spare else self._unplaced)])
        self.placed = tuple(self._fixed.values())
        self.unplaced = tuple(pieces[index] for index in self._unplaced)
        self.rest = replace(self.region, cells=self._free_cells())

    def __getstate__(self) -> dict[str, object]:
        """The kernel's tables cannot be pickled, so a worker process builds its own."""
        return {name: value for name, value in vars(self).items() if name != "inventory"}

    @property
    def board(self) -> Board:
        return board_of(self.rest)

    @cached_property
    def inventory(self) -> Inventory:
        """Raises an input error if the areas rule out a packing that uses every piece."""
        if not self.spare and not self.gaps:
            self.region.check_area(self.pieces)
        return Inventory(self.rest, self.unplaced, self.loose, self.spare, self.gaps)

    def layouts(self, limit: int, budget: Budget) -> Sequence[Layout]:
        return self.inventory.layouts(_NOTHING_OPEN, limit, budget)[0]

    def packs_at_once(self, budget: Budget) -> bool:
        """Whether a packing turns up in less time than arguments against it would take. Every piece is to be used."""
        return bool(self.inventory.search(_NOTHING_OPEN, False, _BRIEF_WORK, budget)[0])

    def count(self, budget: Budget) -> int:
        return exact_count(self.inventory.counts(_NOTHING_OPEN, budget)[0])

    def placements(self, layout: Layout) -> list[Cells]:
        """The cells of each piece of the set, and none for one that is left over."""
        marks = tiling_marks(self.rest, self.inventory.tiling(list(layout)))
        cells = dict(self._fixed)
        for index, letter in zip(self._unplaced, LETTERS, strict=False):
            cells[index] = tuple(cell for cell, mark in marks.items() if mark == letter)
        return [cells.get(index, ()) for index in range(len(self.pieces))]

    def tiling(self, layout: Layout) -> Tiling:
        """The whole region with the pieces laid out, once the verifier has passed it."""
        placements = self.placements(layout)
        used = [index for index, cells in enumerate(placements) if cells or not self.spare]
        verified_tiling(self.region, [self.pieces[i] for i in used], [placements[i] for i in used], self.gaps > 0)
        return write_tiling(self.region, placements)

    def describe(self) -> str:
        """The problem as a phrase, which is the scope of a `none`."""
        placed = f", {self._placed_count} of them placed beforehand" if self._placed_count else ""
        pieces = f"any of {these_pieces(self.pieces)}" if self.spare else these_pieces(self.pieces)
        verb = "fitting in" if self.loose else "packing"
        return f"{pieces} {verb} {self.region.name}{placed} ({self.region.flip_rule})"

    def _free_cells(self) -> Cells:
        return tuple(set(self.region.cells).difference(*self._fixed.values()))

    def _owner(self, cells: Cells) -> int:
        """The unused piece that has the shape of the cells. A one-sided one goes first, as it can do less."""
        if not cells or len(set(cells)) < len(cells):
            raise InputError("a placed piece must list each of its cells once")
        if strangers := set(cells).difference(self._free_cells()):
            where = "another placed piece" if min(strangers) in self.region.cells else "no cell of the region"
            raise InputError(f"a placed piece covers {min(strangers)}, counting from 0, which is {where}")
        shape = Piece(cells)
        alike = [
            index
            for index, piece in enumerate(self.pieces)
            if shape.cells in orientations(piece, self.region.grid, self.region.flip)
        ]
        if not alike:
            raise InputError(f"the placed piece {shape} is not in the set ({self.region.flip_rule})")
        if not (unused := [index for index in alike if index not in self._fixed]):
            raise InputError(f"the piece {shape} is placed more often than the set has it")
        return min(unused, key=lambda index: self.pieces[index].two_sided)


def these_pieces(pieces: Sequence[Piece]) -> str:
    return "this piece" if len(pieces) == 1 else f"these {len(pieces)} pieces"


def verified_tiling(region: Puzzle, pieces: Sequence[Piece], placements: Sequence[Cells], fit: bool = False) -> Tiling:
    tiling = write_tiling(region, placements)
    if flaw := tiling_problem(region, pieces, WHOLE_BOARD, tiling, fit):
        raise CalsynthError(f"the verifier refuses the packing: {flaw}")
    return tiling


def any_packing(region: Puzzle, pieces: Sequence[Piece], budget: Budget = UNLIMITED) -> Tiling:
    """A verified packing of a region in which another search has counted some."""
    problem = Problem(region, pieces)
    if not (layouts := problem.layouts(1, budget)):
        raise CalsynthError(f"packings were counted in {Piece(region.cells)}, but the kernel finds none")
    return problem.tiling(layouts[0])


def check_pieces(pieces: Sequence[Piece], grid: Grid) -> None:
    if not pieces:
        raise InputError("there are no pieces")
    check_limit(len(pieces), MAX_CELLS, "pieces")
    for piece in pieces:
        if not piece.cells or len(piece.cells[0]) != grid.dimension or len(components(piece.cells, grid)) > 1:
            raise InputError(f"{piece if piece.cells else 'an empty drawing'} is no piece on the {grid.name} grid")
