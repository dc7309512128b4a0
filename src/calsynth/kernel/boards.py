"""A puzzle's board as the kernel sees it: numbered cells, and sets of them as bit masks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from operator import itemgetter

from calsynth import _native
from calsynth.model.errors import InputError
from calsynth.model.grids import Cell, Grid, Matrix
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells, Piece

Mask = int
"""Bit i stands for `Board.cells[i]`."""


class Board:
    """Cells are numbered along the longest axis last, which keeps the front of a first-free-cell search short."""

    def __init__(self, grid: Grid, cells: Cells) -> None:
        extents = [max(axis) - min(axis) for axis in zip(*cells, strict=True)]
        axes = sorted(range(grid.dimension), key=lambda axis: -extents[axis])
        self.grid = grid
        self.cells: Cells = tuple(sorted(cells, key=itemgetter(*axes)))
        self.full: Mask = (1 << len(cells)) - 1
        self._bit = {cell: 1 << number for number, cell in enumerate(self.cells)}
        try:
            self.native = _native.Board(_points(self.cells), *_geometry(grid))
        except ValueError as error:
            raise InputError(str(error)) from error

    @cached_property
    def tiling(self) -> _native.TilingBoard:
        """With the tables that the tiling search needs."""
        return _native.TilingBoard(self.native)

    def mask(self, cells: Iterable[Cell]) -> Mask:
        return sum(map(self._bit.__getitem__, cells))

    def cells_of(self, mask: Mask) -> Cells:
        cells = []
        while mask:
            cells.append(self.cells[(mask & -mask).bit_length() - 1])
            mask &= mask - 1
        return tuple(sorted(cells))

    def piece(self, mask: Mask) -> Piece:
        return Piece(self.cells_of(mask))

    def placements(self, piece: Piece, flip: bool) -> list[Mask]:
        """Every distinct position of the piece, in increasing order."""
        return self.native.placements(_points(piece.cells), flip or piece.two_sided)

    def symmetries(self) -> list[dict[Cell, Cell]]:
        """The distinct motions that map the board onto itself, the identity first."""
        numberings = dict.fromkeys(map(tuple, _native.symmetries(self.native)))
        return [dict(zip(self.cells, map(self.cells.__getitem__, numbers), strict=True)) for numbers in numberings]

    def mover(self, motion: Mapping[Cell, Cell]) -> Callable[[Sequence[Mask]], list[Mask]]:
        """Applies a motion that keeps the board to masks."""
        numbering = [self._bit[motion[cell]].bit_length() - 1 for cell in self.cells]
        return lambda masks: _native.renumbered(masks, numbering)

    def shape(self, piece: Piece, flip: bool) -> _native.Shape:
        return _native.Shape(self.tiling, _points(piece.cells), flip or piece.two_sided)


def board_of(puzzle: Puzzle) -> Board:
    return _board(puzzle.grid, puzzle.cells)


def open_mask(puzzle: Puzzle, target: Target) -> Mask:
    """The cells that a target leaves open."""
    return board_of(puzzle).mask(puzzle.open_cells(target))


def open_masks(puzzle: Puzzle, targets: Iterable[Target]) -> list[Mask]:
    return list(map(board_of(puzzle).mask, map(puzzle.open_cells, targets)))


def all_openings(puzzle: Puzzle, targets: Iterable[Target]) -> tuple[Sequence[Target], Sequence[Mask]]:
    """Every way to leave the targets open, and beside it the target that it shows."""
    return _all_openings(puzzle, tuple(targets))


@lru_cache(maxsize=8)
def _all_openings(puzzle: Puzzle, targets: tuple[Target, ...]) -> tuple[Sequence[Target], Sequence[Mask]]:
    """Searches ask about the same targets again and again, and deciding them takes less time than this."""
    pairs = [(target, cells) for target in targets for cells in puzzle.openings(target)]
    board = board_of(puzzle)
    return tuple(target for target, _ in pairs), tuple(board.mask(cells) for _, cells in pairs)


def group_masks(puzzle: Puzzle) -> list[Mask]:
    """The groups of which every target leaves exactly one cell open."""
    return [board_of(puzzle).mask(group.cells) for group in puzzle.groups if group.open == 1]


def products(puzzle: Puzzle, opens: Iterable[Mask]) -> list[list[Mask]]:
    """Lists of disjoint masks, such that each set of open cells is one cell from every mask of some list.

    Where a group leaves several cells open, all but the last of them are fixed in a list, as masks of one cell.
    """
    board = board_of(puzzle)
    groups = [board.mask(group.cells) for group in puzzle.groups]
    several = [mask for mask, group in zip(groups, puzzle.groups, strict=True) if group.open > 1]
    varying: dict[Mask, Mask] = {}
    for cells in opens:
        fixed = 0
        for mask in several:
            fixed |= (cells & mask) - (1 << (cells & mask).bit_length() - 1)
        varying[fixed] = varying.get(fixed, 0) | cells - fixed
    return [
        [*(board.mask([cell]) for cell in board.cells_of(fixed)), *(mask & used for mask in groups)]
        for fixed, used in varying.items()
    ]


_board = lru_cache(maxsize=32)(Board)


def _points(cells: Sequence[Cell]) -> list[Cell]:
    """The kernel works in three dimensions."""
    return [(0, *cell) if len(cell) == 2 else cell for cell in cells]


@cache
def _geometry(grid: Grid) -> tuple[list[Cell], list[Matrix], list[Matrix]]:
    def matrices(own: Iterable[Matrix]) -> list[Matrix]:
        return [matrix if len(matrix) == 3 else ((1, 0, 0), *_points(matrix)) for matrix in own]

    return _points(grid.steps), matrices(grid.rotations), matrices(grid.reflections)
