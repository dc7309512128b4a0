"""A question: what a set of pieces must do."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from calsynth.model import built_in_rules
from calsynth.model.errors import InputError, counted, listing, unknown_name
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.rules import Rule
from calsynth.model.shapes import Piece, Pieces

Objective = Literal["solved", "refused"]

TINY_SIZE = 3
_MOST = "as many as possible of "


class _Implied(NamedTuple):
    """What an empty `required` stood for, on a puzzle with these real targets."""

    real: tuple[Target, ...]
    required: tuple[Target, ...]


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
    """built_in_rules.py says what an arm and a neck are."""
    banned: Pieces = ()
    max_tiny: int | None = None
    """How many pieces may have `tiny_size` cells or fewer."""
    tiny_size: int = TINY_SIZE
    rules: tuple[Rule, ...] = ()
    """Your own rules. Each may be given as anything that `Rule.of` takes, such as a function."""
    _implied: _Implied | None = field(default=None, compare=False, repr=False)
    """So that `replace(question, puzzle=…)` asks for all of the new puzzle's targets, if it did for the old one's."""

    def __post_init__(self) -> None:
        self._settle_types()
        self._settle_targets()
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
            if not self.allows_size(piece.size):
                bound = f"--min-size {self.min_size}" if piece.size < self.min_size else f"--max-size {self.max_size}"
                raise InputError(f"the piece to --keep {piece} has {piece.size} cells, against {bound}")
        self._settle_shape_rules()
        self._settle_tilings()

    def _settle_types(self) -> None:
        """numpy's integers cannot be saved as JSON, which would show only after the search."""
        for name in ("pieces", "min_size", "max_size", "max_moved", "max_arm", "max_tiny", "tiny_size"):
            if (number := getattr(self, name)) is not None:
                object.__setattr__(self, name, operator.index(number))
        for name in ("keep", "banned"):
            object.__setattr__(self, name, pieces := tuple(getattr(self, name)))
            if not all(isinstance(piece, Piece) for piece in pieces):
                raise InputError(f"`{name}` takes pieces, as `load_set` gives them")

    def _settle_targets(self) -> None:
        real, implied, forbidden = self.puzzle.targets, self._implied, self._in_order(self.forbidden)
        implied = implied if implied and implied.required == self.required else None
        if not self.required or (implied and implied.real != real):
            implied = _Implied(real, self._in_order(set(real).difference(forbidden)))
        required = implied.required if implied else self._in_order(self.required)
        object.__setattr__(self, "_implied", implied)
        object.__setattr__(self, "forbidden", forbidden)
        object.__setattr__(self, "required", required)
        if not required:
            raise InputError("the question requires no target")
        if both := self._in_order(set(required).intersection(forbidden)):
            raise InputError(f"both required and forbidden: {listing(both)}")

    def _settle_shape_rules(self) -> None:
        dimension = self.puzzle.grid.dimension
        sides = sorted(map(operator.index, self.max_box), reverse=True)
        box = tuple(sides) * (dimension if len(sides) == 1 else 1)
        object.__setattr__(self, "max_box", box)
        object.__setattr__(self, "rules", tuple(map(Rule.of, self.rules)))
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
        low, high = operator.index(low), None if high is None or high == math.inf else operator.index(high)
        if low < 1:
            raise InputError("--tilings cannot start below 1, since every required date needs a tiling")
        if high is not None and high < low:
            raise InputError(f"--tilings {low}-{high} ends below its start")
        object.__setattr__(self, "tilings", None if (low, high) == (1, None) else (low, high))
        for flag in ("fit", "maximize", "relabel"):
            if self.tilings and getattr(self, flag):
                raise InputError(f"--tilings cannot go with --{flag}")

    @cached_property
    def all_rules(self) -> tuple[Rule, ...]:
        """The built-in rules that the fields ask for, and then the user's own."""
        asked: list[tuple[object, str, dict[str, Any], str]] = [
            (self.no_holes, "no_holes", {}, "no holes"),
            (self.max_box, "max_box", {"sides": self.max_box}, f"each within {'×'.join(map(str, self.max_box))}"),
            (self.max_arm is not None, "max_arm", {"cells": self.max_arm}, f"no arm longer than {self.max_arm}"),
            (self.no_necks, "no_necks", {}, "no necks"),
            (self.banned, "banned", {"shapes": self.banned}, f"without {' '.join(map(str, self.banned))}"),
            (
                self.max_tiny is not None,
                "max_tiny",
                {"most": self.max_tiny, "size": self.tiny_size},
                f"at most {self.max_tiny} of up to {self.tiny_size} cells",
            ),
        ]
        built_in = (
            Rule(name, tuple(options.items()), getattr(built_in_rules, name), phrase=phrase)
            for is_asked, name, options, phrase in asked
            if is_asked
        )
        return (*built_in, *self.rules)

    @cached_property
    def piece_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.all_rules if rule.predicate and not rule.is_on_sets)

    @cached_property
    def set_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.all_rules if rule.is_on_sets)

    @property
    def missing_rules(self) -> tuple[Rule, ...]:
        """Those that a stored question names, and that are not loaded."""
        return tuple(rule for rule in self.rules if not rule.predicate)

    def require_rules(self) -> None:
        for rule in self.missing_rules:
            raise InputError(f"{rule} is not loaded; name its file, as in --rule FILE.py:{rule.name}")

    def broken_by(self, subject: Piece | Pieces) -> Rule | None:
        """The first rule on pieces that a connected piece breaks, or the first rule on sets that a whole set does."""
        rules = self.piece_rules if isinstance(subject, Piece) else self.set_rules
        return next((rule for rule in rules if not rule.allows(subject, self.puzzle)), None)

    def excess_tiny(self, pieces: Iterable[Piece], more: int = 0) -> int:
        """How many tiny pieces there are too many, if `more` of them join the pieces."""
        if self.max_tiny is None:
            return 0
        return max(0, sum(piece.size <= self.tiny_size for piece in pieces) + more - self.max_tiny)

    def allows_size(self, size: int) -> bool:
        """By the size range alone. `sizes` heeds the area too."""
        return self.min_size <= size <= (self.max_size or size)

    def allows_piece(self, piece: Piece) -> bool:
        return self.allows_size(piece.size) and not self.broken_by(piece)

    def allows_count(self, tilings: int) -> bool:
        low, high = self.tilings or (1, None)
        return low <= tilings <= (high or tilings)

    def _in_order(self, targets: Iterable[Target]) -> tuple[Target, ...]:
        wanted = {targets} if isinstance(targets, str) else set(targets)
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

    @property
    def size_phrase(self) -> str:
        if self.min_size == self.max_size:
            return f"{self.min_size} cells"
        if self.max_size:
            return f"{self.min_size} to {self.max_size} cells"
        return "any size" if self.min_size == 1 else f"{self.min_size} or more cells"

    @property
    def rule_phrases(self) -> list[str]:
        """For all that it asks besides sizes, required targets and the flip rule."""
        phrases = [
            self.forbidden and f"refusing {_MOST if self.maximize else ''}{listing(self.forbidden)}",
            self.distinct and "no two pieces alike",
            *map(str, self.all_rules),
            self.tilings and f"{range_phrase(*self.tilings)} tilings for each target",
            self.keep and f"keeping {' '.join(map(str, self.keep))}",
            self.relabel and ("labels may move" if self.max_moved is None else f"{self.max_moved} labels may move"),
        ]
        return [phrase for phrase in phrases if isinstance(phrase, str)]

    def describe(self) -> str:
        """The question as a phrase, which is the scope of a `none`."""
        return f"{counted(self.pieces, 'piece')} of {self.demands}"

    @property
    def demands(self) -> str:
        """All of its description but the number of pieces."""
        everything = self.required == self.puzzle.targets
        targets = f"all {len(self.required)} targets" if everything else listing(self.required)
        if self.objective == "solved":
            targets = _MOST + targets.removeprefix("all ")
        return (
            f"{self.size_phrase} {'fitting on' if self.fit else 'tiling'} "
            f"{targets} of {self.puzzle.name} ({'; '.join([self.puzzle.flip_rule, *self.rule_phrases])})"
        )


def range_phrase(low: int, high: int | None) -> str:
    return f"at least {low:,}" if high is None else f"exactly {low:,}" if low == high else f"{low:,} to {high:,}"
