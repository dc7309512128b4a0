"""What became of a packing problem."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from calsynth.model.answers import Answer, Evidence, EvidenceKind, Provenance, Status
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Pieces
from calsynth.model.tilings import LETTERS, Tiling, read_tiling, write_tiling
from calsynth.packing.problem import Problem


@dataclass(frozen=True)
class Packings:
    """`found` has done all that was asked, `none` has evidence, and `unknown` holds what was seen in the time."""

    region: Puzzle
    pieces: Pieces
    placed: tuple[Cells, ...] = ()
    status: Status = "unknown"
    tilings: tuple[Tiling, ...] = ()
    """Each has passed the verifier."""
    total: int | None = None
    """Not reduced by symmetry. None unless the packings were counted, or there are none."""
    up_to_symmetry: int | None = None
    symmetries: int | None = None
    """How many motions take every packing to a packing, the identity included."""
    found_by: str | None = None
    evidence: Evidence | None = None
    picture: str | None = None
    """Goes with an argument."""
    seconds: float = 0.0
    interrupted: bool = False
    loose: bool = False
    spare: bool = False

    def refuted(self, problem: Problem, kind: EvidenceKind, detail: str) -> "Packings":
        evidence = Evidence(kind, problem.describe(), detail)
        return replace(self, status="none", total=0, up_to_symmetry=0, evidence=evidence)

    def record(self) -> dict[str, Any]:
        """The content of its file."""
        return self.as_answer().record()

    def as_answer(self) -> "PackingAnswer":
        pieces, tilings = self.pieces, {WHOLE_BOARD: self.tilings[0]} if self.tilings else {}
        if self.spare and self.tilings:  # An answer's set is used in full.
            shown = "".join(self.tilings[0])
            pieces = tuple(piece for piece, letter in zip(pieces, LETTERS, strict=False) if letter in shown)
            tilings[WHOLE_BOARD] = write_tiling(self.region, read_tiling(self.region, self.tilings[0]))
        question = Question(self.region, len(pieces), keep=pieces, fit=self.loose)
        alike = {name: value for name, value in vars(self).items() if name not in ("region", "pieces", "tilings")}
        return PackingAnswer(
            question,
            pieces=pieces,
            tilings=tilings,
            set=self.pieces,
            packings=self.tilings,
            provenance=Provenance(method=self.found_by),
            **alike,
        )


@dataclass(frozen=True, kw_only=True)
class PackingAnswer(Answer):
    """`Packings` as they are stored: an answer, which `draw` and `play` read, with the figures of packing added."""

    set: Pieces
    """Spare pieces included."""
    packings: tuple[Tiling, ...]
    placed: tuple[Cells, ...]
    loose: bool = False
    spare: bool = False
    total: int | None
    up_to_symmetry: int | None
    symmetries: int | None
    picture: str | None

    kind: ClassVar[str] = "packings"
