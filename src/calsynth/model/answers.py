"""An answer: what a method made of a question."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from calsynth.model.display import drawn_by
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, PieceSet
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
class RefutedFormula:
    """What it takes to build an unsatisfiable formula afresh."""

    choices: Mapping[str, Any]
    """As `choices_record` writes them."""
    positions: tuple[Target, ...]


@dataclass(frozen=True)
class Provenance:
    """What it takes to repeat a search."""

    version: str
    seed: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    solver: str | None = None
    solver_version: str | None = None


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
    note: str | None = None
    """What a reader should know besides the status."""
    error: str | None = None
    """Why a part of the search failed."""
    refuted: RefutedFormula | None = None
    provenance: Provenance | None = None

    def __post_init__(self) -> None:
        """`note`, `error` and `refuted` also stand in `stats`, where files and older programs have them."""
        stats = dict(self.stats)
        for name in ("note", "error"):
            old = stats.pop(name, None)
            text = old if getattr(self, name) is None and isinstance(old, str) else getattr(self, name)
            object.__setattr__(self, name, text or None)
            stats |= {name: text} if text else {}
        if self.refuted:
            stats |= {"choices": dict(self.refuted.choices), "positions": list(self.refuted.positions)}
        elif isinstance(stats.get("choices"), dict) and isinstance(stats.get("positions"), list):
            object.__setattr__(self, "refuted", RefutedFormula(stats["choices"], tuple(stats["positions"])))
        object.__setattr__(self, "stats", stats)
        object.__setattr__(self, "pieces", PieceSet(self.pieces, self.question.puzzle.grid))

    _repr_html_ = drawn_by("answer_html")

    @cached_property
    def puzzle(self) -> Puzzle:
        """The board and rules that the set is played with, and the set as its pieces."""
        puzzle = copy.copy(self.relabelled or self.question.puzzle)  # Unlike `replace`, this keeps its tables.
        object.__setattr__(puzzle, "pieces", self.pieces)
        return puzzle

    @property
    def unsolved(self) -> tuple[Target, ...]:
        return tuple(target for target in self.question.required if target not in self.tilings)

    @property
    def optimal(self) -> bool:
        return self.status == "found" and self.value is not None and self.value == self.upper_bound
