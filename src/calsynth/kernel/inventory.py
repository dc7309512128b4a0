"""A set of pieces, ready for the kernel's search and its counter."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import compress, repeat

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, products
from calsynth.model.budget import Budget
from calsynth.model.grids import Cell
from calsynth.model.limits import MAX_INVENTORY_BITS, check_limit
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Piece, canonical
from calsynth.model.tilings import LETTERS, OPEN, Tiling, write_tiling

_SWEEP_NODES_PER_WORK = 2.5
"""The counter passes over about this many nodes in the time that the search takes for a unit of its work."""
_MANY_COPIES = 4

Layout = list[Mask]
"""A placement for each piece, kind by kind. That of a piece left over is zero."""


class Inventory:
    """A set as the kernel takes it: identical pieces are one kind, and larger kinds come first.

    With `fit`, monominoes fill the cells that the pieces leave over. They are the last kind, and are not drawn.
    With `spare`, it is pieces that may be left over, and `gaps` says how many such monominoes there are.
    """

    def __init__(
        self, puzzle: Puzzle, pieces: Sequence[Piece], fit: bool = False, spare: bool = False, gaps: int = 0
    ) -> None:
        pieces = tuple(pieces)
        if not spare:
            gaps = puzzle.area - sum(piece.size for piece in pieces)
            if not (fit and gaps > 0):
                puzzle.check_area(pieces)
        self._puzzle, self._shown, self._spare = puzzle, len(pieces), spare
        self._board = board_of(puzzle)
        members: dict[object, tuple[_native.Shape, list[int]]] = {}
        for index, piece in sorted(enumerate(pieces), key=lambda entry: -entry[1].size):
            shape = self._board.shape(piece, puzzle.flip)
            two_sided = piece.two_sided and canonical(piece, puzzle.grid, puzzle.flip).two_sided
            members.setdefault((shape.identity, two_sided), (shape, []))[1].append(index)
        if gaps > 0:
            members[OPEN] = self._board.shape(Piece(puzzle.cells[:1]), puzzle.flip), [len(pieces)] * gaps
        self._shapes = [(shape, len(indices)) for shape, indices in members.values()]
        self._owners = [index for _, indices in members.values() for index in indices]
        self._bits = sum(copies.bit_length() for _, copies in self._shapes)
        check_limit(self._bits, MAX_INVENTORY_BITS, "different pieces")
        self._positions: dict[Mask, list[int]] = {}

    @cached_property
    def kinds(self) -> list[tuple[list[Mask], int]]:
        """For each kind, its placements and its number of copies."""
        return [(shape.placements, copies) for shape, copies in self._shapes]

    @property
    def has_many_copies(self) -> bool:
        return any(copies >= _MANY_COPIES for _, copies in self._shapes)

    def tiling(self, layout: Layout) -> Tiling:
        marks = list(self._blank)
        for owner, mask in zip(self._owners, layout, strict=True):
            if owner < self._shown:
                if mask not in self._positions:
                    self._positions[mask] = [self._position_of[cell] for cell in self._board.cells_of(mask)]
                for position in self._positions[mask]:
                    marks[position] = LETTERS[owner]
        return tuple("".join(marks).split("\n"))

    def places(self, layouts: Iterable[Layout]) -> list[Sequence[Mask]]:
        """For each piece in the order given, its placement in each layout."""
        columns = dict(zip(self._owners, zip(*layouts, strict=True), strict=False))
        return [columns.get(owner, ()) for owner in range(self._shown)]

    def layouts(self, opens: Sequence[Mask], limit: int, budget: Budget) -> list[list[Layout]]:
        """Up to `limit` layouts for each set of open cells."""
        return _native.list_tilings(self._board.tiling, self._shapes, opens, limit, budget.check, self._spare)

    def search(
        self, opens: Sequence[Mask], keep_layouts: bool, work: int, budget: Budget
    ) -> tuple[dict[Mask, Layout], list[Mask]]:
        """The sets of open cells found to have a tiling, and those that so much work left unsettled."""
        solved, layouts = _native.decide(self._board.tiling, self._shapes, opens, keep_layouts, work, budget.check)
        found = dict(compress(zip(opens, layouts or repeat([]), strict=False), solved))
        return found, [cells for cells, own in zip(opens, solved, strict=True) if own is None] if None in solved else []

    def counts(self, opens: Sequence[Mask], budget: Budget) -> list[int]:
        """The number of tilings for each target's open cells, or 2^128 - 1 if that is less."""
        check_limit(self._bits + len(self._puzzle.groups), MAX_INVENTORY_BITS, "different pieces and groups")
        counts: dict[Mask, int] = {}
        for groups in products(self._puzzle, opens):
            budget.check()
            board = self._board
            counts.update(
                _native.count_tilings(board.native, self.kinds, board.full, groups, budget.check, spare=self._spare)
            )
        return [counts[cells] for cells in opens]

    @property
    def can_count(self) -> bool:
        return self._bits + len(self._puzzle.groups) <= MAX_INVENTORY_BITS

    def counting_cost(self, opens: Sequence[Mask], budget: Budget) -> float:
        """Roughly what `counts` would cost, in the search's units of work."""
        parts = products(self._puzzle, opens)
        nodes = _native.counting_cost(self._board.native, self.kinds, self._board.full, parts[0], budget.check)
        return len(parts) * nodes / _SWEEP_NODES_PER_WORK

    @cached_property
    def _blank(self) -> str:
        return "\n".join(write_tiling(self._puzzle, ()))

    @cached_property
    def _position_of(self) -> dict[Cell, int]:
        positions = (position for position, mark in enumerate(self._blank) if mark == OPEN)
        return dict(zip(self._puzzle.cells, positions, strict=True))
