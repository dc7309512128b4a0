"""A question: what a set of pieces must do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from calsynth.model.errors import InputError, listing, unknown_name
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Pieces

Objective = Literal["solved", "refused"]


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
            raise InputError(f"the greatest size, {self.max_size}, is below the least, {self.min_size}")
        if self.max_moved is not None and (self.max_moved < 0 or not self.relabel):
            raise InputError("a limit on moved labels must be zero or more, and needs --relabel")
        if len(self.keep) > self.pieces:
            raise InputError(f"there are {len(self.keep)} pieces to keep, but the set has only {self.pieces}")
        for piece in self.keep:
            if not self.min_size <= piece.size <= (self.max_size or piece.size):
                raise InputError(f"the piece to keep {piece} has {piece.size} cells, outside the size range")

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
    def sizes(self) -> range:
        """The sizes that a piece can have, given the size range and the area. Empty if the area rules all out."""
        area, others = self.puzzle.area, self.pieces - 1
        largest = min(self.max_size or area, area - others * self.min_size)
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
            self.keep and f"keeping {' '.join(map(str, self.keep))}",
            self.relabel and ("labels may move" if self.max_moved is None else f"{self.max_moved} labels may move"),
        ]
        return (
            f"{self.pieces} piece{'s' * (self.pieces > 1)} of {sizes} {'fitting on' if self.fit else 'tiling'} "
            f"{targets} of {self.puzzle.name} ({'; '.join(rule for rule in rules if isinstance(rule, str))})"
        )
