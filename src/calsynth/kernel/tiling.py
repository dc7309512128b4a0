"""Finding, listing and counting the tilings of a given set. Results here are not yet verified."""

from collections.abc import Iterable, Sequence

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.limits import MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece, canonical
from calsynth.model.tilings import Tiling, write_tiling

_NO_LIMIT = 2**63


class Stock:
    """A set as the kernel takes it: identical pieces are one kind, and larger kinds come first.

    With `fit`, monominoes are added for the cells that the pieces leave over.
    """

    def __init__(self, puzzle: Puzzle, pieces: Sequence[Piece], fit: bool = False) -> None:
        spare = puzzle.area - sum(piece.size for piece in pieces)
        if not fit or spare < 0:
            puzzle.check_area(pieces)
        self._puzzle, self._shown = puzzle, len(pieces)
        self._board = board_of(puzzle)
        pieces = [*pieces, *[Piece(puzzle.cells[:1])] * spare]
        members: dict[Piece, list[int]] = {}
        for index in sorted(range(len(pieces)), key=lambda index: -pieces[index].size):
            members.setdefault(canonical(pieces[index], puzzle.grid, puzzle.flip), []).append(index)
        check_limit(sum(len(indices).bit_length() for indices in members.values()), MAX_STOCK_BITS, "different pieces")
        self._owners = [index for indices in members.values() for index in indices]
        self.kinds = [(self._board.placements(shape, puzzle.flip), len(indices)) for shape, indices in members.items()]

    def tiling(self, layout: Sequence[Mask]) -> Tiling:
        """The written form of the kernel's placements, which come kind by kind."""
        in_order = [mask for _, mask in sorted(zip(self._owners, layout, strict=True))]
        return write_tiling(self._puzzle, map(self._board.cells_of, in_order[: self._shown]))


def find_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> dict[Target, Tiling]:
    """One tiling for each of the targets that has any."""
    stock, targets = Stock(puzzle, pieces, fit), list(targets)
    found = _layouts(puzzle, stock, targets, 1, budget)
    return {target: stock.tiling(layouts[0]) for target, layouts in zip(targets, found, strict=True) if layouts}


def solved_targets(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> list[Target]:
    """Those of the targets that have a tiling, in the order given."""
    targets = list(targets)
    found = _layouts(puzzle, Stock(puzzle, pieces, fit), targets, 1, budget)
    return [target for target, layouts in zip(targets, found, strict=True) if layouts]


def list_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = None, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """The tilings of one target, or the first `limit` of them."""
    stock = Stock(puzzle, pieces)
    (layouts,) = _layouts(puzzle, stock, [target], _NO_LIMIT if limit is None else limit, budget)
    return [stock.tiling(layout) for layout in layouts]


def count_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target] | None = None, *, budget: Budget = UNLIMITED
) -> dict[Target, int]:
    """How many tilings each target has, by default every real and impossible one. One search counts them all."""
    board = board_of(puzzle)
    opened = {target: puzzle.open_cells(target) for target in (puzzle.all_targets if targets is None else targets)}
    groups = [board.mask(set(cells)) for cells in zip(*opened.values(), strict=True)]
    counts = dict(_native.count_tilings(board.native, Stock(puzzle, pieces).kinds, board.full, groups, budget.check))
    return {target: counts.get(board.mask(cells), 0) for target, cells in opened.items()}


def _layouts(puzzle: Puzzle, stock: Stock, targets: list[Target], limit: int, budget: Budget) -> list[list[list[Mask]]]:
    board = board_of(puzzle)
    regions = [board.full - board.mask(puzzle.open_cells(target)) for target in targets]
    return _native.list_tilings(board.native, stock.kinds, regions, limit, budget.check)
