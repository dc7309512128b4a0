"""A set of pieces, ready for the kernel's two searches."""

from collections.abc import Sequence
from functools import cached_property

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, products
from calsynth.model.budget import Budget
from calsynth.model.grids import Cell
from calsynth.model.limits import MAX_STOCK_BITS, check_limit
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, canonical
from calsynth.model.tilings import LETTERS, OPEN, Tiling, write_tiling

_SWEEP_NODES_PER_SEARCH_NODE = 8
"""The counter passes over about this many nodes in the time that the depth-first search takes for one."""

Layout = list[Mask]
"""A placement for each piece, kind by kind."""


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
        self._positions: dict[Mask, list[int]] = {}
        self.kinds = [(list(placements), len(indices)) for (placements, _), indices in members.items()]
        # A first tiling comes sooner if the pieces that are easy to place are left for last.
        ranks = [(-pieces[indices[0]].size, len(placements)) for (placements, _), indices in members.items()]
        ranked = sorted(zip(ranks, members.values(), self.kinds, strict=True))
        self._owners = [index for indices in members.values() for index in indices]
        searched = [index for _, indices, _ in ranked for index in indices]
        self._places_in_search = list(map(searched.index, self._owners))
        self._awkward_first = [kind for _, _, kind in ranked]

    def tiling(self, layout: Layout) -> Tiling:
        marks = list(self._blank)
        for owner, mask in zip(self._owners, layout, strict=True):
            if owner < self._shown:
                if mask not in self._positions:
                    self._positions[mask] = [self._position_of[cell] for cell in self._board.cells_of(mask)]
                for position in self._positions[mask]:
                    marks[position] = LETTERS[owner]
        return tuple("".join(marks).split("\n"))

    def layouts(
        self, opens: Sequence[Mask], limit: int, budget: Budget, patience: tuple[float, bool] | None = None
    ) -> list[list[Layout]]:
        """Up to `limit` layouts for each set of open cells; with `patience`, perhaps for the first few sets only."""
        regions = [self._board.full - cells for cells in opens]
        found = _native.list_tilings(self._board.native, self._awkward_first, regions, limit, budget.check, patience)
        return [[[layout[place] for place in self._places_in_search] for layout in own] for own in found]

    def counts(self, opens: Sequence[Mask], budget: Budget) -> list[int]:
        """The number of tilings for each target's open cells, or 2^128 - 1 if that is less."""
        check_limit(self._bits + len(self._puzzle.groups), MAX_STOCK_BITS, "different pieces and groups")
        counts: dict[Mask, int] = {}
        for groups in products(self._puzzle, opens):
            budget.check()
            counts.update(_native.count_tilings(self._board.native, self.kinds, self._board.full, groups, budget.check))
        return [counts[cells] for cells in opens]

    @property
    def can_count(self) -> bool:
        return self._bits + len(self._puzzle.groups) <= MAX_STOCK_BITS

    def counting_cost(self, opens: Sequence[Mask], budget: Budget) -> float:
        """Roughly what `counts` would cost, in nodes of the search that `layouts` makes."""
        parts = products(self._puzzle, opens)
        nodes = _native.counting_cost(self._board.native, self.kinds, self._board.full, parts[0], budget.check)
        return len(parts) * nodes / _SWEEP_NODES_PER_SEARCH_NODE

    @cached_property
    def _blank(self) -> str:
        return "\n".join(write_tiling(self._puzzle, ()))

    @cached_property
    def _position_of(self) -> dict[Cell, int]:
        positions = (position for position, mark in enumerate(self._blank) if mark == OPEN)
        return dict(zip(self._puzzle.cells, positions, strict=True))
