"""An answer: what a method made of a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.model.tilings import Tiling

Status = Literal["found", "none", "unknown"]
EvidenceKind = Literal["argument", "checked proof", "exhaustive search", "solver's word"]


@dataclass(frozen=True)
class Evidence:
    """Why something does not exist. `scope` says exactly what, and `detail` how it was shown."""

    kind: EvidenceKind
    scope: str
    detail: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.detail}"


@dataclass(frozen=True)
class Answer:
    """`found` has passed the verifier, `none` has evidence, and `unknown` holds the best set seen, if any."""

    question: Question
    status: Status
    pieces: Pieces = ()
    tilings: Mapping[Target, Tiling] = field(default_factory=dict)
    """One for each required target that the set solves."""
    found_by: str | None = None
    rejected: tuple[Target, ...] = ()
    """The impossible and forbidden targets that have no tiling."""
    relabelled: Puzzle | None = None
    """The board that the tilings refer to, if labels may move."""
    value: int | None = None
    upper_bound: int | None = None
    """Holds for the whole question. A bound over part of the shapes belongs in `stats`."""
    evidence: Evidence | None = None
    seconds: float = 0.0
    interrupted: bool = False
    stats: Mapping[str, Any] = field(default_factory=dict)
    """Figures about the search, as JSON values. They are not verified, and their keys may change."""

    @property
    def puzzle(self) -> Puzzle:
        """The board and rules that the set is played with."""
        return self.relabelled or self.question.puzzle

    @property
    def unsolved(self) -> tuple[Target, ...]:
        return tuple(target for target in self.question.required if target not in self.tilings)

    @property
    def optimal(self) -> bool:
        return self.status == "found" and self.value is not None and self.value == self.upper_bound
