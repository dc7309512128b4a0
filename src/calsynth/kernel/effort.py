"""How much searching it takes to list all tilings of a target. docs/difficulty.md defines the search."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from calsynth import _native
from calsynth.kernel.boards import board_of, open_mask
from calsynth.kernel.inventory import Inventory
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece, canonical_set


class Effort(NamedTuple):
    nodes: int
    tilings: int


def search_effort(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], budget: Budget = UNLIMITED
) -> dict[Target, Effort]:
    """Ties go by canonical order and reading order, so neither the set's drawing nor the kernel's numbering counts."""
    board, targets = board_of(puzzle), list(targets)
    inventory = Inventory(puzzle, canonical_set(pieces, puzzle.grid, puzzle.flip))
    regions = [board.full - open_mask(puzzle, target) for target in targets]
    reading_order = [board.cells.index(cell) for cell in puzzle.cells]
    efforts = _native.search_effort(board.native, inventory.kinds, regions, reading_order, budget.check)
    return {target: Effort(*effort) for target, effort in zip(targets, efforts, strict=True)}
