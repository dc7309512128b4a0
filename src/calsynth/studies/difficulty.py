"""How hard a set is: search nodes per tiling."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from calsynth.kernel.effort import Effort, search_effort
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Piece


@dataclass(frozen=True)
class Difficulty:
    """A target without a tiling has no difficulty. The minimum, mean and maximum are None if no target has one."""

    efforts: Mapping[Target, Effort]
    """The `nodes` and `tilings` of each target."""

    @cached_property
    def by_target(self) -> dict[Target, float]:
        return {target: nodes / tilings for target, (nodes, tilings) in self.efforts.items() if tilings}

    @property
    def unsolved(self) -> tuple[Target, ...]:
        return tuple(target for target in self.efforts if target not in self.by_target)

    @property
    def minimum(self) -> float | None:
        return min(self.by_target.values(), default=None)

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self.by_target.values()) if self.by_target else None

    @property
    def maximum(self) -> float | None:
        return max(self.by_target.values(), default=None)

    @property
    def easiest(self) -> Target | None:
        return min(self.by_target, key=self.by_target.__getitem__, default=None)

    @property
    def hardest(self) -> Target | None:
        return max(self.by_target, key=self.by_target.__getitem__, default=None)


def measure_difficulty(
    puzzle: Puzzle, pieces: Sequence[Piece], targets: Iterable[Target] | None = None, *, budget: Budget = UNLIMITED
) -> Difficulty:
    """Searches each target, by default every real one, to exhaustion."""
    return Difficulty(search_effort(puzzle, pieces, puzzle.targets if targets is None else targets, budget))
