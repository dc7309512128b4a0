"""The result of a hunt: the sets that refuse the most, and the nearest misses."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from calsynth.model.answers import Answer, Provenance, Status
from calsynth.model.collections import Collection
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.results import Stored
from calsynth.model.shapes import Pieces

# They are only leads, and each takes a moment to verify.
_NEAR_MISSES = 10


@dataclass(frozen=True)
class Refuser:
    pieces: Pieces
    unsolved: tuple[Target, ...]
    rejected: tuple[Target, ...]
    found_by: str

    def claim(self, question: Question) -> Answer:
        """That it tiles all but its unsolved targets, and neither those nor the rejected ones."""
        required = tuple(target for target in question.required if target not in self.unsolved)
        own = replace(question, pieces=len(self.pieces), required=required, forbidden=self.unsolved + self.rejected)
        return Answer(own, "unknown", self.pieces)


@dataclass(frozen=True)
class Effort:
    runs: int
    sets_scored: int
    cpu_seconds: float


@dataclass(frozen=True)
class Refusals(Stored):
    """Every set in it has passed the verifier."""

    question: Question
    counts: range
    refusers: tuple[Refuser, ...]
    """Those that solve every required target, and that no other matches in both pieces and refusals."""
    near_misses: tuple[Refuser, ...]
    """Those that refuse every forbidden target, and miss the fewest required ones. Only `rigid` meets them."""
    effort: Mapping[str, Effort]
    interrupted: bool = False
    note: str | None = None
    provenance: Provenance | None = None

    kind: ClassVar[str] = "refusals"

    @property
    def status(self) -> Status:
        return status_of(self.question, self.refusers)

    def summary(self) -> dict[str, Any]:
        return {"status": self.status}

    def sets_to_play(self) -> Collection:
        return Collection(self.question, "unknown", tuple(each.pieces for each in self.refusers + self.near_misses))


def status_of(question: Question, sets: Iterable[Refuser]) -> Status:
    whole = (not each.unsolved and set(each.rejected) == set(question.forbidden) for each in sets)
    return "found" if any(whole) else "unknown"


def best_refusers(question: Question, met: Iterable[Refuser]) -> list[Refuser]:
    """For each pattern of refusals the fewest pieces, unless as few refuse more; then the nearest misses."""
    kept: list[Refuser] = []
    near: dict[tuple[Target, ...], Refuser] = {}
    for each in sorted(met, key=lambda each: (len(each.unsolved), len(each.pieces), -len(each.rejected))):
        if len(each.unsolved) == len(question.required):
            break  # A set that solves nothing is not near, and the rest are no better.
        if each.unsolved:
            near.setdefault(each.unsolved, each)
        elif each.rejected and not any(set(each.rejected) <= set(other.rejected) for other in kept):
            kept.append(each)
    return kept + ([] if status_of(question, kept) == "found" else list(near.values())[:_NEAR_MISSES])
