"""Finding, listing and counting the tilings of a given set. Results here are not yet verified."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, reduce
from itertools import chain, compress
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
_SWEEP_NODES_PER_SEARCH_NODE = 12
"""The counter passes over about this many nodes in the time that the depth-first search takes for one."""
_MANY_COPIES = 4
_FIRST_TURN_SECONDS = 0.1

Layout = list[Mask]
"""A placement for each piece, kind by kind."""


class _TurnOver(Exception):
    pass


class _Turn(Budget):
    """A part of another budget."""

    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(seconds)
        self._whole = whole

    def check(self) -> None:
        self._whole.check()
        if not self.remaining:
            raise _TurnOver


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
        self.has_many_copies = any(copies >= _MANY_COPIES for _, copies in self.kinds)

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
        self, opens: Sequence[Mask], limit: int, budget: Budget, patience: float | None = None
    ) -> list[list[Layout]]:
        """Up to `limit` layouts for each set of open cells; with `patience`, perhaps for the first few sets only."""
        regions = [self._board.full - cells for cells in opens]
        found = _native.list_tilings(self._board.native, self._awkward_first, regions, limit, budget.check, patience)
        return [[[layout[place] for place in self._places_in_search] for layout in own] for own in found]

    def counts(self, opens: Sequence[Mask], budget: Budget) -> list[int]:
        """The number of tilings for each target's open cells, or 2^128 - 1 if that is less."""
        groups = self._groups(opens)
        check_limit(self._bits + len(groups), MAX_STOCK_BITS, "different pieces and groups")
        counts = dict(_native.count_tilings(self._board.native, self.kinds, self._board.full, groups, budget.check))
        return [counts[cells] for cells in opens]

    def decide(self, opens: Sequence[Mask], budget: Budget) -> tuple[list[list[Layout]], list[bool]]:
        """A layout or none for each of the first few targets, and for each of the rest whether it has a tiling."""
        if self._bits + len(self._puzzle.groups) > MAX_STOCK_BITS:
            return self.layouts(opens, 1, budget), []
        if not self.has_many_copies:
            return self._search_then_count(opens, budget)
        # Now either way can be exponentially slower than the other, and nothing tells which. So they take turns.
        seconds = _FIRST_TURN_SECONDS
        while True:
            with suppress(_TurnOver):
                return self._search_then_count(opens, _Turn(budget, seconds))
            with suppress(_TurnOver):
                return [], list(map(bool, self.counts(opens, _Turn(budget, seconds))))
            seconds *= 3

    def _search_then_count(self, opens: Sequence[Mask], budget: Budget) -> tuple[list[list[Layout]], list[bool]]:
        """Searches target by target while that seems quicker than counting them all, and counts the rest."""
        patience = None
        if len(opens) >= _FEWEST_TARGETS_FOR_A_SWEEP:
            groups = self._groups(opens)
            cost = _native.counting_cost(self._board.native, self.kinds, self._board.full, groups, budget.check)
            patience = cost / _SWEEP_NODES_PER_SEARCH_NODE
        found = self.layouts(opens, 1, budget, patience)
        rest = opens[len(found) :]
        return found, list(map(bool, self.counts(rest, budget))) if rest else []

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
    return list(compress(targets, chain(found, solved)))


def list_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = None, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """The tilings of one target, or the first `limit` of them."""
    stock, opens = Stock(puzzle, pieces), open_masks(puzzle, [target])
    if stock.has_many_copies and not any(chain(*stock.decide(opens, budget))):
        return []
    (layouts,) = stock.layouts(opens, _NO_LIMIT if limit is None else limit, budget)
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
