"""Finding, listing and counting the tilings of a given set. Results here are not yet verified."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import compress
from operator import or_

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.grids import Cell
from calsynth.model.limits import MAX_COUNT, MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece, canonical
from calsynth.model.tilings import LETTERS, OPEN, Tiling, write_tiling

_NO_LIMIT = 2**63
_FEWEST_TARGETS_FOR_A_SWEEP = 8
_SWEEP_NODES_PER_SEARCH_NODE = 8
"""The counter passes over about this many nodes in the time that the depth-first search takes for one."""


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
        members: dict[tuple[tuple[Mask, ...], bool], list[int]] = {}
        for index in sorted(range(len(pieces)), key=lambda index: -pieces[index].size):
            piece = pieces[index]
            two_sided = piece.two_sided and canonical(piece, puzzle.grid, puzzle.flip).two_sided
            members.setdefault((tuple(self._board.placements(piece, puzzle.flip)), two_sided), []).append(index)
        self._bits = sum(len(indices).bit_length() for indices in members.values())
        check_limit(self._bits, MAX_STOCK_BITS, "different pieces")
        self._owners = [index for indices in members.values() for index in indices]
        self._positions: dict[Mask, list[int]] = {}
        self.kinds = [(list(placements), len(indices)) for (placements, _), indices in members.items()]

    def tiling(self, layout: Sequence[Mask]) -> Tiling:
        """The written form of the kernel's placements, which come kind by kind."""
        marks = list(self._blank)
        for owner, mask in zip(self._owners, layout, strict=True):
            if owner < self._shown:
                if mask not in self._positions:
                    self._positions[mask] = [self._position_of[cell] for cell in self._board.cells_of(mask)]
                for position in self._positions[mask]:
                    marks[position] = LETTERS[owner]
        return tuple("".join(marks).split("\n"))

    def layouts(
        self, opens: Sequence[Mask], limit: int, budget: Budget, patience: float | None = None
    ) -> list[list[list[Mask]]]:
        """Up to `limit` layouts for each set of open cells; with `patience`, perhaps for the first few sets only."""
        regions = [self._board.full - cells for cells in opens]
        return _native.list_tilings(self._board.native, self.kinds, regions, limit, budget.check, patience)

    def counts(self, opens: Sequence[Mask], budget: Budget) -> list[int]:
        """The number of tilings for each target's open cells, or 2^128 - 1 if that is less."""
        groups = self._groups(opens)
        check_limit(self._bits + len(groups), MAX_STOCK_BITS, "different pieces and groups")
        counts = dict(_native.count_tilings(self._board.native, self.kinds, self._board.full, groups, budget.check))
        return [counts[cells] for cells in opens]

    def decide(self, opens: Sequence[Mask], budget: Budget) -> tuple[list[list[list[Mask]]], list[bool]]:
        """Searches target by target while that seems quicker than counting them all, and counts the rest.

        Returns a layout or none for each target searched, and for each of the rest whether it has a tiling.
        """
        groups, patience = self._groups(opens), None
        if len(opens) >= _FEWEST_TARGETS_FOR_A_SWEEP and self._bits + len(groups) <= MAX_STOCK_BITS:
            cost = _native.counting_cost(self._board.native, self.kinds, self._board.full, groups, budget.check)
            patience = cost / _SWEEP_NODES_PER_SEARCH_NODE
        found = self.layouts(opens, 1, budget, patience)
        rest = opens[len(found) :]
        return found, [count != 0 for count in self.counts(rest, budget)] if rest else []

    def _groups(self, opens: Sequence[Mask]) -> list[Mask]:
        used = reduce(or_, opens, 0)
        return [self._board.mask(group.cells) & used for group in self._puzzle.groups]

    @cached_property
    def _blank(self) -> str:
        return "\n".join(write_tiling(self._puzzle, ()))

    @cached_property
    def _position_of(self) -> dict[Cell, int]:
        positions = (position for position, mark in enumerate(self._blank) if mark == OPEN)
        return dict(zip(self._puzzle.cells, positions, strict=True))


def find_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> dict[Target, Tiling]:
    """One tiling for each of the targets that has any."""
    stock, targets = Stock(puzzle, pieces, fit), list(targets)
    opens = open_masks(puzzle, targets)
    found, solved = stock.decide(opens, budget)
    rest = list(compress(range(len(found), len(targets)), solved))
    layouts = dict(enumerate(found))
    layouts.update(zip(rest, stock.layouts([opens[index] for index in rest], 1, budget), strict=True))
    return {targets[index]: stock.tiling(own[0]) for index, own in layouts.items() if own}


def solved_targets(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> list[Target]:
    """Those of the targets that have a tiling, in the order given."""
    targets = list(targets)
    found, solved = Stock(puzzle, pieces, fit).decide(open_masks(puzzle, targets), budget)
    return list(compress(targets, [*found, *solved]))


def list_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = None, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """The tilings of one target, or the first `limit` of them."""
    stock = Stock(puzzle, pieces)
    (layouts,) = stock.layouts(open_masks(puzzle, [target]), _NO_LIMIT if limit is None else limit, budget)
    return [stock.tiling(layout) for layout in layouts]


def count_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target] | None = None, *, budget: Budget = UNLIMITED
) -> dict[Target, int]:
    """How many tilings each target has, by default every real and impossible one. One search counts them all."""
    targets = list(puzzle.all_targets if targets is None else targets)
    counts = Stock(puzzle, pieces).counts(open_masks(puzzle, targets), budget)
    return dict(zip(targets, map(exact_count, counts), strict=True))


def exact_count(count: int) -> int:
    """Refuses a count from the kernel that may be where its arithmetic stopped."""
    if count > MAX_COUNT:
        raise InputError("too many tilings to count: the limit is 10^38 for one target")
    return count
