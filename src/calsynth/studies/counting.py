"""How many tilings a set has on each target."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from calsynth.kernel.tiling import count_tilings
from calsynth.model.answers import Provenance
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.results import Stored


@dataclass(frozen=True)
class Counts(Stored):
    puzzle: Puzzle | None
    """With the set as its pieces. Files of format 1 do not have it."""
    counts: Mapping[Target, int]
    """Of the real targets."""
    impossible: Mapping[Target, int]
    seconds: float
    provenance: Provenance | None = None

    kind: ClassVar[str] = "counts"

    @property
    def total(self) -> int:
        return sum(self.counts.values())

    def summary(self) -> dict[str, Any]:
        return {"status": "found", "total": self.total}


def count_by_target(puzzle: Puzzle, targets: Sequence[Target], budget: Budget) -> Counts:
    counts = count_tilings(puzzle, puzzle.pieces, targets, budget=budget)
    impossible = {target: counts.pop(target) for target in targets if puzzle.is_impossible(target)}
    return Counts(puzzle, counts, impossible, budget.elapsed, Provenance(method="kernel"))
