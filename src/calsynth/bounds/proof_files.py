"""Refutations, and the ZIP archive that holds them: `claims.json`, and `1.drat`, `2.drat` and so on."""

import lzma
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from calsynth.encodings.choice_records import choices_from_record, choices_record
from calsynth.encodings.choices import Choices
from calsynth.model.answers import Provenance
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, located, replacing
from calsynth.model.limits import MAX_ANSWER_BYTES, MAX_PROOF_BYTES, check_limit
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.records import (
    format_json,
    parse_json,
)
from calsynth.model.results import Stored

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
    at_least: int = 0
    """With an objective, the claim is only that no set scores so much."""


@dataclass(frozen=True)
class Claim:
    question: Question
    choices: Mapping[str, Any]
    targets: tuple[Target, ...]
    formula_sha256: str
    at_least: int = 0


@dataclass(frozen=True)
class Claims(Stored):
    """The archive's table of contents."""

    claims: tuple[Claim, ...]
    provenance: Provenance | None = None

    kind: ClassVar[str] = "proofs"

    def summary(self) -> dict[str, Any]:
        return {"status": "none"}


def save_refutations(refutations: Sequence[Refutation], path: FilePath) -> None:
    claims = (
        Claim(each.question, choices_record(each.choices), each.targets, each.formula_digest, each.at_least)
        for each in refutations
    )
    members = {_CLAIMS: format_json(Claims(tuple(claims), Provenance()).record()).encode()}
    members |= {f"{number}.drat": refutation.proof for number, refutation in enumerate(refutations, 1)}
    with replacing(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)  # Undated, so that files repeat.


def load_refutations(path: FilePath) -> list[Refutation]:
    from calsynth.model.result_files import from_record  # Importing cattrs would slow the start of `synth`.

    with located(path):
        try:
            with zipfile.ZipFile(path) as archive:
                check_limit(sum(member.file_size for member in archive.infolist()), MAX_PROOF_BYTES, "bytes of proof")
                check_limit(archive.getinfo(_CLAIMS).file_size, MAX_ANSWER_BYTES, "bytes of claims")
                contents = from_record(parse_json(archive.read(_CLAIMS).decode("utf-8-sig")))
                if not isinstance(contents, Claims) or not contents.claims:
                    raise InputError("'claims' must list one or more tables")
                claims = enumerate(contents.claims, 1)
                return [_refutation(claim, archive.read(f"{number}.drat")) for number, claim in claims]
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(getattr(error, "strerror", None) or f"not a whole proof file ({error})") from error


def _refutation(claim: Claim, proof: bytes) -> Refutation:
    if claim.at_least and not (claim.at_least > 0 and claim.question.objective == "solved"):
        raise InputError("'at_least' must be positive, and needs a question about the most targets")
    choices = choices_from_record(claim.choices)
    return Refutation(claim.question, choices, claim.targets, claim.formula_sha256, proof, claim.at_least)
