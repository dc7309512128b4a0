"""A packing problem: a region, a set, and some of its pieces already in place."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from calsynth.kernel.boards import Mask, board_of
from calsynth.kernel.inventory import Inventory
from calsynth.kernel.tiling import exact_count
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.grids import Grid
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.shapes import Cells, Piece, components, orientations
from calsynth.model.tilings import Tiling, read_tiling, write_tiling
from calsynth.verify import tiling_problem

Layout = Sequence[Mask]
"""One placement for each loose piece, in the order of the stock's kinds. It is not yet verified."""

_NOTHING_OPEN = [0]


class Problem:
    """Searches see only what is left to do: the `loose` pieces and the `rest` of the region."""

    def __init__(self, region: Puzzle, pieces: Sequence[Piece], placed: Sequence[Cells] = ()) -> None:
        if region.groups:
            raise InputError(f"{region.name} has labels, but a region to pack has none")
        check_pieces(pieces, region.grid)
        self.region, self.pieces = replace(region, pieces=()), tuple(pieces)
        self._fixed: dict[int, Cells] = {}
        for cells in placed:
            self._fixed[self._owner(tuple(cells))] = tuple(cells)
        if len(self._fixed) == len(pieces) or not self._free_cells():
            self._fixed.popitem()  # Searches need something to do. This piece can only go back where it was.
        self.placed = tuple(self._fixed.values())
        self.rest = replace(self.region, cells=self._free_cells())
        self.board = board_of(self.rest)
        self._loose = [index for index in range(len(pieces)) if index not in self._fixed]
        self.loose = tuple(pieces[index] for index in self._loose)

    @cached_property
    def stock(self) -> Inventory:
        """Raises an input error unless the pieces have the area of the region."""
        self.region.check_area(self.pieces)
        return Inventory(self.rest, self.loose)

    def layouts(self, limit: int, budget: Budget) -> Sequence[Layout]:
        return self.stock.layouts(_NOTHING_OPEN, limit, budget)[0]

    def count(self, budget: Budget) -> int:
        return exact_count(self.stock.counts(_NOTHING_OPEN, budget)[0])

    def tiling(self, layout: Layout) -> Tiling:
        """The whole region with the loose pieces laid out, once the verifier has passed it."""
        cells = self._fixed | dict(
            zip(self._loose, read_tiling(self.rest, self.stock.tiling(list(layout))), strict=False)
        )
        return verified_tiling(self.region, self.pieces, [cells.get(index, ()) for index in range(len(self.pieces))])

    def describe(self) -> str:
        """The problem as a phrase, which is the scope of a `none`."""
        placed = f", {len(self.placed)} of them placed beforehand" if self.placed else ""
        return f"{these_pieces(self.pieces)} packing {self.region.name}{placed} ({self.region.flip_rule})"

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


def verified_tiling(region: Puzzle, pieces: Sequence[Piece], placements: Sequence[Cells]) -> Tiling:
    tiling = write_tiling(region, placements)
    if flaw := tiling_problem(region, pieces, WHOLE_BOARD, tiling):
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
