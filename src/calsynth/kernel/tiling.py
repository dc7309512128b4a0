"""Finding, listing and counting the tilings of a given set. Results here are not yet verified."""

from collections.abc import Iterable, Sequence
from itertools import chain, compress

from calsynth.kernel.boards import all_openings
from calsynth.kernel.deciding import decide, has_many_copies
from calsynth.kernel.stock import Stock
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
    stock = Stock(puzzle, pieces, fit)
    targets, opens = all_openings(puzzle, targets)
    found, solved = decide(stock, opens, budget, need_layouts=True)
    rest = list(compress(range(len(found), len(targets)), solved))
    layouts = dict(enumerate(found))
    layouts.update(zip(rest, stock.layouts([opens[index] for index in rest], 1, budget), strict=True))
    return {targets[index]: stock.tiling(own[0]) for index, own in layouts.items() if own}


def solved_targets(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target], *, fit: bool = False, budget: Budget = UNLIMITED
) -> list[Target]:
    """Those of the targets that have a tiling, in the order given."""
    targets, opens = all_openings(puzzle, targets)
    found, solved = decide(Stock(puzzle, pieces, fit), opens, budget)
    return list(dict.fromkeys(compress(targets, chain(found, solved))))


def list_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = None, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """The tilings of one target, or the first `limit` of them."""
    stock, opens = Stock(puzzle, pieces), all_openings(puzzle, [target])[1]
    if has_many_copies(stock) and not any(chain(*decide(stock, opens, budget))):
        return []
    layouts = chain(*stock.layouts(opens, _NO_LIMIT if limit is None else limit, budget))
    return [stock.tiling(layout) for layout in layouts][:limit]


def count_tilings(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target] | None = None, *, budget: Budget = UNLIMITED
) -> dict[Target, int]:
    """How many tilings each target has, by default every real and impossible one. One search counts them all."""
    targets, opens = all_openings(puzzle, puzzle.all_targets if targets is None else dict.fromkeys(targets))
    counts = dict.fromkeys(targets, 0)
    for target, count in zip(targets, Stock(puzzle, pieces).counts(opens, budget), strict=True):
        counts[target] = exact_count(counts[target] + count)
    return counts


def exact_count(count: int) -> int:
    """Refuses a count from the kernel that may be where its arithmetic stopped."""
    if count > MAX_COUNT:
        raise InputError("too many tilings to count: the limit is 10^38 for one target")
    return count
