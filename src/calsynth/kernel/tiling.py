"""Finding, listing and counting the tilings of a given set. Results here are not yet verified."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress

from calsynth.kernel.boards import Mask, all_openings
from calsynth.kernel.deciding import decide
from calsynth.kernel.inventory import Inventory
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_COUNT
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece
from calsynth.model.tilings import Tiling

_NO_LIMIT = 2**63


def find_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> dict[Target, Tiling]:
    """One tiling for each of the targets that has any."""
    inventory = Inventory(puzzle, pieces, fit)
    targets, opens = all_openings(puzzle, targets)
    found = decide(inventory, opens, budget, keep_layouts=True)
    return {
        target: inventory.tiling(found[cells]) for target, cells in zip(targets, opens, strict=True) if cells in found
    }


def find_places(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], budget: Budget = UNLIMITED
) -> tuple[list[Target], list[Sequence[Mask]]]:
    """The targets that have a tiling and, for each piece, where it lies on each. Much quicker than drawing them."""
    inventory = Inventory(puzzle, pieces)
    targets, opens = all_openings(puzzle, targets)
    found = decide(inventory, opens, budget, keep_layouts=True)
    layouts = {target: found[cells] for target, cells in zip(targets, opens, strict=True) if cells in found}
    return list(layouts), inventory.places(layouts.values())


def solved_targets(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> list[Target]:
    """Those of the targets that have a tiling, in the order given."""
    targets, opens = all_openings(puzzle, targets)
    solved = decide(Inventory(puzzle, pieces, fit), opens, budget)
    return list(dict.fromkeys(compress(targets, map(solved.__contains__, opens))))


def list_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = None, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """The tilings of one target, or the first `limit` of them."""
    if limit is not None and limit < 0:
        raise InputError(f"the limit on the tilings must be zero or more, not {limit}")
    inventory, opens = Inventory(puzzle, pieces), all_openings(puzzle, [target])[1]
    if inventory.has_many_copies and not decide(inventory, opens, budget):
        return []
    layouts = chain(*inventory.layouts(opens, _NO_LIMIT if limit is None else limit, budget))
    return [inventory.tiling(layout) for layout in layouts][:limit]


def count_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target] | None = None, *, budget: Budget = UNLIMITED
) -> dict[Target, int]:
    """How many tilings each target has, by default every real and impossible one. One search counts them all."""
    targets, opens = all_openings(puzzle, puzzle.all_targets if targets is None else dict.fromkeys(targets))
    counts = dict.fromkeys(targets, 0)
    for target, count in zip(targets, Inventory(puzzle, pieces).counts(opens, budget), strict=True):
        counts[target] = exact_count(counts[target] + count)
    return counts


def exact_count(count: int) -> int:
    """Refuses a count from the kernel that may be where its arithmetic stopped."""
    if count > MAX_COUNT:
        raise InputError("too many tilings to count: the limit is 10^38 for one target")
    return count
