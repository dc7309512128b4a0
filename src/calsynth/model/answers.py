"""An answer: what a method made of a question."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

from calsynth import __version__
from calsynth.model.display import drawn_by
from calsynth.model.files import FilePath
from calsynth.model.limits import MAX_DRAWING_BOX, check_limit
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.records import optional
from calsynth.model.results import Layout, Stored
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

    def other_than(self, listed: int) -> "Evidence":
        """For a collection, of which it says that no set is missing."""
        return replace(self, scope=f"{self.scope}, other than the {listed} listed") if listed else self


@dataclass(frozen=True)
class RefutedFormula:
    """What it takes to build an unsatisfiable formula afresh."""

    choices: Mapping[str, Any]
    """As `choices_record` writes them."""
    positions: tuple[Target, ...]


@dataclass(frozen=True)
class Provenance:
    """What produced a result, and what it takes to repeat the search."""

    version: str = __version__
    seed: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    """As they were given."""
    solver: str | None = None
    solver_version: str | None = None
    method: str | None = None
    """The one that gave the set or the refutation. A `none` without a search is by `argument` or from the `record`."""
    dates: int | None = None
    """How many targets that method's formula held, if it had a formula."""
    encoding: str | None = None
    """That of the formula."""
    bound_by: str | None = None
    """The method that gave the upper bound."""
    unused: tuple[str, ...] = ()
    """The options that were chosen but played no part in the result, as flags."""


@dataclass(frozen=True)
class Answer(Stored):
    """`found` has passed the verifier, `none` has evidence, and `unknown` holds the best set seen, if any."""

    question: Question
    status: Status
    pieces: Pieces = ()
    tilings: Mapping[Target, Tiling] = field(default_factory=dict)
    """One for each required target that the set solves."""
    found_by: str | None = None
    rejected: tuple[Target, ...] = ()
    """The impossible and forbidden targets that have no tiling."""
    relabelled: Layout | None = None
    """The board that the tilings refer to, if labels may move."""
    value: int | None = None
    upper_bound: int | None = None
    """Holds for the whole question. A bound over part of the shapes belongs in `stats`."""
    evidence: Evidence | None = None
    seconds: float = 0.0
    interrupted: bool = False
    stats: Mapping[str, Any] = field(default_factory=dict)
    """Figures of the method that produced the answer, as JSON values. They are not verified, and may change."""
    note: str | None = None
    """What a reader should know besides the status."""
    error: str | None = None
    """Why a part of the search failed."""
    refuted: RefutedFormula | None = None
    provenance: Provenance | None = None
    unverified: int = 0
    """How many targets were left when the verifier was stopped. If any were, the status is `unknown`."""

    kind: ClassVar[str] = "answer"
    stored_as: ClassVar = {"relabelled": "board"}

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", PieceSet(self.pieces, self.question.puzzle.grid))
        if self.tilings:
            # Tools that sort a file's keys would put April first.
            in_order = {target: self.tilings[target] for target in self.question.required if target in self.tilings}
            object.__setattr__(self, "tilings", in_order | dict(self.tilings))

    _repr_html_ = drawn_by("answer_html")

    @cached_property
    def puzzle(self) -> Puzzle:
        """The board and rules that the set is played with, and the set as its pieces."""
        puzzle = copy.copy(self.relabelled or self.question.puzzle)  # Unlike `replace`, this keeps its tables.
        object.__setattr__(puzzle, "pieces", self.pieces)
        return puzzle

    def as_puzzle(self) -> Puzzle:
        """Its board and set, to ask other questions of."""
        return replace(self.puzzle, pieces=self.pieces).named_against(self.question.puzzle)

    @property
    def unsolved(self) -> tuple[Target, ...]:
        return tuple(target for target in self.question.required if target not in self.tilings)

    @property
    def optimal(self) -> bool:
        return self.status == "found" and self.value is not None and self.value == self.upper_bound

    def summary(self) -> dict[str, Any]:
        return {"unsolved": self.unsolved if self.pieces else (), "optimal": self.optimal}

    def sets_to_play(self) -> "Answer":
        return self

    @staticmethod
    def from_file(record: dict[str, Any]) -> dict[str, Any]:
        for tiling in (optional(record, "tilings", dict) or {}).values():
            check_limit(len(str(tiling)), 5 * MAX_DRAWING_BOX, "characters in a tiling")
        return record


def load_answer(path: FilePath) -> Answer:
    """Reads what the file claims. Only the verifier says whether it is true."""
    return Answer.load(path)


def save_answer(answer: Answer, path: FilePath) -> None:
    answer.save(path)
