"""What became of a packing problem."""

from dataclasses import dataclass, replace
from typing import Any

from calsynth.model.answer_files import answer_record
from calsynth.model.answers import Answer, Evidence, EvidenceKind, Status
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
        """The JSON of an answer, which `verify` and `draw` read, with the figures of packing added."""
        pieces, tilings = self.pieces, {WHOLE_BOARD: self.tilings[0]} if self.tilings else {}
        if self.spare and self.tilings:  # An answer's set is used in full.
            shown = "".join(self.tilings[0])
            pieces = tuple(piece for piece, letter in zip(pieces, LETTERS, strict=False) if letter in shown)
            tilings[WHOLE_BOARD] = write_tiling(self.region, read_tiling(self.region, self.tilings[0]))
        answer = Answer(
            Question(self.region, len(pieces), keep=pieces, fit=self.loose),
            self.status,
            pieces,
            tilings,
            self.found_by,
            evidence=self.evidence,
            seconds=self.seconds,
            interrupted=self.interrupted,
        )
        figures = {"total": self.total, "up_to_symmetry": self.up_to_symmetry, "symmetries": self.symmetries}
        extras: dict[str, Any] = {"picture": self.picture, "placed": self.placed, "packings": self.tilings}
        extras |= {"loose": self.loose, "spare": self.spare, "set": list(map(str, self.pieces))}
        return {"status": self.status} | figures | answer_record(answer) | extras
