"""Refutations, and the ZIP archive that holds them: `claims.json`, and `1.drat`, `2.drat` and so on."""

import lzma
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from calsynth import __version__
from calsynth.encodings.choice_records import choices_from_record, choices_record
from calsynth.encodings.choices import Choices
from calsynth.model.answer_files import question_from_record, question_record
from calsynth.model.answers import Evidence
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, located, replacing
from calsynth.model.formats import PROOF_FORMAT
from calsynth.model.limits import MAX_ANSWER_BYTES, MAX_PROOF_BYTES, check_limit
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.records import (
    Record,
    check_format,
    format_json,
    needed,
    parse_json,
    texts,
)

_CLAIMS = "claims.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Refutation:
    """The claim that the question has no answer, even on some of its targets, with an unchecked proof."""

    question: Question
    choices: Choices
    targets: tuple[Target, ...]
    formula_digest: str
    """Never trusted. It only tells a damaged proof from a proof of another formula."""
    proof: bytes = field(repr=False)


@dataclass(frozen=True)
class ProofVerdict:
    """Has the evidence that the question has no answer, or the reason why the proof is refused.

    It has neither if only a sample of the proof was checked.
    """

    question: Question
    evidence: Evidence | None = None
    problem: str | None = None
    unchecked: tuple[str, ...] = ()
    """What the file claims, and was not checked."""


def save_refutations(refutations: Sequence[Refutation], path: FilePath) -> None:
    claims = [
        {
            "question": question_record(refutation.question),
            "choices": choices_record(refutation.choices),
            "targets": list(refutation.targets),
            "formula_sha256": refutation.formula_digest,
        }
        for refutation in refutations
    ]
    members = {_CLAIMS: format_json({"format": PROOF_FORMAT, "calsynth": __version__, "claims": claims}).encode()}
    members |= {f"{number}.drat": refutation.proof for number, refutation in enumerate(refutations, 1)}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # Undated, so that files repeat.


def load_refutations(path: FilePath) -> list[Refutation]:
    with located(path):
        try:
            with zipfile.ZipFile(path) as archive:
                check_limit(sum(member.file_size for member in archive.infolist()), MAX_PROOF_BYTES, "bytes of proof")
                check_limit(archive.getinfo(_CLAIMS).file_size, MAX_ANSWER_BYTES, "bytes of claims")
                record = parse_json(archive.read(_CLAIMS).decode("utf-8-sig"))
                check_format(record, PROOF_FORMAT)
                claims = needed(record, "claims", list)
                if not claims or not all(isinstance(claim, dict) for claim in claims):
                    raise InputError("'claims' must list one or more tables")
                return [_refutation(claim, archive.read(f"{number}.drat")) for number, claim in enumerate(claims, 1)]
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(getattr(error, "strerror", None) or f"not a whole proof file ({error})") from error


def _refutation(claim: Record, proof: bytes) -> Refutation:
    return Refutation(
        question_from_record(needed(claim, "question", dict)),
        choices_from_record(needed(claim, "choices", dict)),
        texts(claim, "targets"),
        needed(claim, "formula_sha256", str),
        proof,
    )
