"""A question: what a set of pieces must do."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from calsynth.model.errors import InputError, listing, unknown_name
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Pieces

Objective = Literal["solved", "refused"]

TINY_SIZE = 3


@dataclass(frozen=True)
class Question:
    """Is there a set of `pieces` connected pieces that solves every required target and no forbidden one?

    The flip rule is the puzzle's. Targets are kept in calendar order, so equal questions compare equal.
    """

    puzzle: Puzzle
    pieces: int
    min_size: int = 1
    max_size: int | None = None
    required: tuple[Target, ...] = ()
    """Left empty: every real target that is not forbidden."""
    forbidden: tuple[Target, ...] = ()
    fit: bool = False
    """The pieces need only fit on a target without overlap, rather than tile it."""
    maximize: bool = False
    """Makes the forbidden targets soft or, if there are none, the required ones."""
    relabel: bool = False
    """Labels may move within their groups."""
    distinct: bool = False
    """No two pieces alike under the flip rule."""
    no_holes: bool = False
    keep: Pieces = ()
    """Pieces that the set must contain. They count towards `pieces`, and obey the other constraints."""
    max_moved: int | None = None
    """With `relabel`, how many labels may leave their cells."""
    tilings: tuple[int, int | None] | None = None
    """The fewest and the most tilings that each required target may have. The most may be None."""
    max_box: tuple[int, ...] = ()
    """The sides of a box in which every piece fits. One number stands for all sides."""
    max_arm: int | None = None
    no_necks: bool = False
    """model/rules.py says what an arm and a neck are."""
    banned: Pieces = ()
    max_tiny: int | None = None
    """How many pieces may have `tiny_size` cells or fewer."""
    tiny_size: int = TINY_SIZE

    def __post_init__(self) -> None:
        forbidden = self._in_order(self.forbidden)
        required = self._in_order(self.required or set(self.puzzle.targets).difference(forbidden))
        object.__setattr__(self, "forbidden", forbidden)
        object.__setattr__(self, "required", required)
        object.__setattr__(self, "keep", tuple(self.keep))
        if not required:
            raise InputError("the question requires no target")
        if both := self._in_order(set(required).intersection(forbidden)):
            raise InputError(f"both required and forbidden: {listing(both)}")
        if self.pieces < 1 or self.min_size < 1:
            raise InputError("the number of pieces and their least size must be at least 1")
        check_limit(self.pieces, MAX_CELLS, "pieces")
        if self.max_size is not None and self.max_size < self.min_size:
            raise InputError(f"--max-size {self.max_size} is below --min-size {self.min_size}")
        if self.max_moved is not None and (self.max_moved < 0 or not self.relabel):
            raise InputError("a limit on moved labels must be zero or more, and needs --relabel")
        if self.relabel and len(set(self.puzzle.labels.values())) < len(self.puzzle.labels):
            raise InputError("--relabel cannot take a board with repeated labels")
        if self.relabel and any(group.open > 1 for group in self.puzzle.groups):
            raise InputError("--relabel cannot take a board whose targets leave several cells of a group open")
        if len(self.keep) > self.pieces:
            raise InputError(f"there are {len(self.keep)} pieces to --keep, but --pieces is {self.pieces}")
        for piece in self.keep:
            if not self.min_size <= piece.size <= (self.max_size or piece.size):
                bound = f"--min-size {self.min_size}" if piece.size < self.min_size else f"--max-size {self.max_size}"
                raise InputError(f"the piece to --keep {piece} has {piece.size} cells, against {bound}")
        self._settle_shape_rules()
        self._settle_tilings()

    def _settle_shape_rules(self) -> None:
        dimension = self.puzzle.grid.dimension
        box = tuple(sorted(self.max_box, reverse=True)) * (dimension if len(self.max_box) == 1 else 1)
        object.__setattr__(self, "max_box", box)
        object.__setattr__(self, "banned", tuple(self.banned))
        if box and (len(box) != dimension or box[-1] < 1):
            raise InputError(f"--max-box takes one side or {dimension}, each of at least one cell")
        if box and math.prod(box) < self.min_size:
            raise InputError(f"--max-box {'×'.join(map(str, box))} has fewer cells than --min-size {self.min_size}")
        if min(self.max_arm or 0, self.max_tiny or 0) < 0:
            raise InputError("--max-arm and --max-tiny must be zero or more")
        if not 1 <= self.tiny_size <= MAX_CELLS or (self.max_tiny is None and self.tiny_size != TINY_SIZE):
            raise InputError(f"--tiny-size must be 1 to {MAX_CELLS}, and needs --max-tiny")

    def _settle_tilings(self) -> None:
        low, high = self.tilings or (1, None)
        if low < 1:
            raise InputError("--tilings cannot start below 1, since every required date needs a tiling")
        if high is not None and high < low:
            raise InputError(f"--tilings {low}-{high} ends below its start")
        object.__setattr__(self, "tilings", None if (low, high) == (1, None) else (low, high))
        for flag in ("fit", "maximize", "relabel"):
            if self.tilings and getattr(self, flag):
                raise InputError(f"--tilings cannot go with --{flag}")

    def allows_count(self, tilings: int) -> bool:
        low, high = self.tilings or (1, None)
        return low <= tilings <= (high or tilings)

    def _in_order(self, targets: Iterable[Target]) -> tuple[Target, ...]:
        wanted = set(targets)
        if strangers := wanted.difference(self.puzzle.all_targets):
            raise unknown_name("target", min(strangers), self.puzzle.all_targets)
        return tuple(target for target in self.puzzle.all_targets if target in wanted)

    @property
    def objective(self) -> Objective | None:
        """What is counted: required targets solved, or forbidden targets refused."""
        if not self.maximize:
            return None
        return "refused" if self.forbidden else "solved"

    @property
    def movable_labels(self) -> int:
        """How many labels may leave their cells."""
        labels = len(self.puzzle.labels) if self.relabel else 0
        return labels if self.max_moved is None else min(labels, self.max_moved)

    @property
    def size_cap(self) -> int | None:
        """The most cells that the size range and the box allow a piece."""
        volume = math.prod(self.max_box) if self.max_box else None
        return min(filter(None, [self.max_size, volume]), default=None)

    @property
    def sizes(self) -> range:
        """The sizes that a piece can have, given the size range and the area. Empty if the area rules all out."""
        area, others = self.puzzle.area, self.pieces - 1
        largest = min(self.size_cap or area, area - others * self.min_size)
        smallest = self.min_size if self.fit else max(self.min_size, area - others * largest)
        return range(smallest, largest + 1)

    def describe(self) -> str:
        """The question as a phrase, which is the scope of a `none`."""
        sizes = f"{self.min_size} to {self.max_size} cells" if self.max_size else f"{self.min_size} or more cells"
        if self.min_size == self.max_size:
            sizes = f"{self.min_size} cells"
        elif (self.min_size, self.max_size) == (1, None):
            sizes = "any size"
        everything = self.required == self.puzzle.targets
        targets = f"all {len(self.required)} targets" if everything else listing(self.required)
        most = "as many as possible of "
        if self.objective == "solved":
            targets = most + targets.removeprefix("all ")
        rules = [
            self.puzzle.flip_rule,
            self.forbidden and f"refusing {most * self.maximize}{listing(self.forbidden)}",
            self.distinct and "no two pieces alike",
            self.no_holes and "no holes",
            self.max_box and f"each within {'×'.join(map(str, self.max_box))}",
            self.max_arm is not None and f"no arm longer than {self.max_arm}",
            self.no_necks and "no necks",
            self.banned and f"without {' '.join(map(str, self.banned))}",
            self.max_tiny is not None and f"at most {self.max_tiny} of up to {self.tiny_size} cells",
            self.tilings and f"{range_phrase(*self.tilings)} tilings for each target",
            self.keep and f"keeping {' '.join(map(str, self.keep))}",
            self.relabel and ("labels may move" if self.max_moved is None else f"{self.max_moved} labels may move"),
        ]
        return (
            f"{self.pieces} piece{'s' * (self.pieces > 1)} of {sizes} {'fitting on' if self.fit else 'tiling'} "
            f"{targets} of {self.puzzle.name} ({'; '.join(rule for rule in rules if isinstance(rule, str))})"
        )


def range_phrase(low: int, high: int | None) -> str:
    return f"at least {low:,}" if high is None else f"exactly {low:,}" if low == high else f"{low:,} to {high:,}"
