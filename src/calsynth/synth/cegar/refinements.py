"""What a formula can learn from a candidate. A set is *wanted* if it answers the question, or beats the best so far."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from calsynth.encodings.builder import Model
from calsynth.encodings.formula import Formula
from calsynth.model.puzzles import Target
from calsynth.model.shapes import Cells, Pieces
from calsynth.synth.cegar.candidates import Candidate


class Refinement(ABC):
    @abstractmethod
    def add_to(self, formula: Formula, model: Model) -> None: ...

    @abstractmethod
    def removes(self, candidate: Candidate) -> bool:
        """Whether the candidate's model is sure to be gone afterwards."""


@dataclass(frozen=True)
class AddDate(Refinement):
    """The set must solve this required target."""

    target: Target

    def add_to(self, formula: Formula, model: Model) -> None:
        formula.require(self.target)

    def removes(self, candidate: Candidate) -> bool:
        return self.target in candidate.missed

    def __str__(self) -> str:
        return f"date {self.target}"


@dataclass(frozen=True)
class Cut(Refinement):
    """No set that has all of these pieces is wanted, the candidate aside. With a target: no such set solves that."""

    pieces: Pieces
    """Some or all of the candidate's."""
    target: Target | None = None

    def add_to(self, formula: Formula, model: Model) -> None:
        formula.cut(model, self.pieces, self.target)

    def removes(self, candidate: Candidate) -> bool:
        if self.pieces is not candidate.pieces and Counter(self.pieces) - Counter(candidate.pieces):
            raise ValueError(f"{self} names a piece that the candidate lacks")
        return self.target is None or self.target in candidate.missed

    def __str__(self) -> str:
        return " ".join(["cut", *map(str, self.pieces), *([f"on {self.target}"] if self.target else [])])


@dataclass(frozen=True)
class Ban(Refinement):
    """No set with the candidate's sizes is wanted, if it has these of its pieces and, besides, one of the shapes."""

    pieces: Pieces
    shapes: Pieces
    """All of one size."""

    def add_to(self, formula: Formula, model: Model) -> None:
        formula.encoding.ban(model, self.pieces, self.shapes)

    def removes(self, candidate: Candidate) -> bool:
        return not (Counter(candidate.pieces) - Counter(self.pieces)).keys().isdisjoint(self.shapes)

    def __str__(self) -> str:
        others = f" or any of {len(self.shapes) - 1} other shapes" if len(self.shapes) > 1 else ""
        return f"ban {' '.join(map(str, (*self.pieces, self.shapes[0])))}{others}"


@dataclass(frozen=True)
class ForbidTiling(Refinement):
    """No set may admit this tiling of a forbidden target, in which the candidate's piece i lies on `placements[i]`."""

    target: Target
    placements: Sequence[Cells]

    def add_to(self, formula: Formula, model: Model) -> None:
        formula.refuse(model, self.target, self.placements)

    def removes(self, candidate: Candidate) -> bool:
        return self.target in candidate.unwanted

    def __str__(self) -> str:
        return f"tiling of {self.target}"


@dataclass(frozen=True)
class Beat(Refinement):
    """More than `value` of the soft targets must score."""

    value: int

    def add_to(self, formula: Formula, model: Model) -> None:
        formula.demand(self.value + 1)

    def removes(self, candidate: Candidate) -> bool:
        return not (candidate.missed or candidate.unwanted)

    def __str__(self) -> str:
        return f"more than {self.value}"


def exclusion(candidate: Candidate) -> Cut:
    """The weakest cut that removes a candidate. Where labels move, its set may yet do on another board."""
    may_do = candidate.question.movable_labels and candidate.missed
    return Cut(candidate.pieces, candidate.missed[0] if may_do else None)
