"""The files of `bound`: how they are written, and what in them must agree."""

from dataclasses import asdict, replace
from typing import Any

from calsynth.bounds.fewest import Fewest, possible_counts
from calsynth.bounds.largest import LargestPiece
from calsynth.model.answer_files import answer_record, evidence_from_record
from calsynth.model.answers import Answer, Evidence
from calsynth.model.formats import FEWEST_FORMAT, LARGEST_FORMAT
from calsynth.model.questions import Question
from calsynth.model.records import Record, check_format, disagreements, needed, optional
from calsynth.model.rules import rules_argument
from calsynth.synth.headlines import evidence_problems

Claims = tuple[list[str], list[str]]
"""The problems, and what was not checked."""


def fewest_record(fewest: Fewest) -> dict[str, Any]:
    witness = fewest.witness
    return {
        "format": FEWEST_FORMAT,
        "status": fewest.status,
        "at_least": fewest.at_least,
        "at_most": witness and len(witness.pieces),
        "pieces": [str(piece) for piece in witness.pieces] if witness else [],
        "evidence": {count: asdict(evidence) for count, evidence in fewest.evidence.items()},
        "note": fewest.note,
        "seconds": round(fewest.seconds, 3),
        "interrupted": fewest.interrupted,
        "witness": witness and answer_record(witness),
    }


def largest_record(largest: LargestPiece) -> dict[str, Any]:
    evidence = largest.refuted.evidence if largest.refuted else None
    return {
        "format": LARGEST_FORMAT,
        "status": largest.status,
        "size": largest.size,
        "upper_bound": largest.upper_bound,
        "pieces": list(map(str, largest.pieces)),
        "evidence": evidence and asdict(evidence),
        "seconds": round(largest.seconds, 3),
        "interrupted": largest.interrupted,
        "witness": largest.fitting and answer_record(largest.fitting),
    }


def fewest_claims(record: Record, witness: Answer) -> Claims:
    check_format(record, FEWEST_FORMAT)
    at_least, at_most, stored = needed(record, "at_least", int), len(witness.pieces), needed(record, "evidence", dict)
    implied = {"status": "found" if at_least == at_most else "unknown", "at_most": at_most}
    problems = list(disagreements(record, implied | {"pieces": list(map(str, witness.pieces))}))
    if at_least > at_most:
        problems.append(f"the minimum is given as at least {at_least}, but the set has {at_most} pieces")
    if str(at_most) in stored:
        problems.append(f"there is evidence that no set has {at_most} pieces, but this one has")
    unchecked = []
    for count in (count for count in possible_counts(witness.question) if count < min(at_least, at_most)):
        question, evidence = replace(witness.question, pieces=count), _evidence(stored, str(count))
        problems += evidence_problems(evidence, question, f"ruling out {count} pieces")
        if evidence and not rules_argument(question):
            unchecked = [f"that no set has fewer than {at_least} pieces (for {count}, {evidence})"]
    return problems, unchecked


def largest_claims(record: Record, witness: Answer) -> Claims:
    check_format(record, LARGEST_FORMAT)
    size, bound = sum(piece.size for piece in witness.pieces), optional(record, "upper_bound", int)
    problems = list(disagreements(record, {"status": "found" if size == bound else "unknown", "size": size}))
    if witness.question != _fitting(witness, size):
        problems.append(f"the witness is for another question than whether a piece of {size} cells fits")
    if bound is None:
        return problems, []
    if bound < size:
        return [*problems, f"the upper bound {bound} is below the size {size}"], []
    larger, evidence = _fitting(witness, bound + 1), _evidence(record, "evidence")
    problems += evidence_problems(evidence, larger, f"the upper bound {bound}")
    return problems, [] if rules_argument(larger) else [f"that no piece has more than {bound} cells ({evidence})"]


def _fitting(witness: Answer, size: int) -> Question:
    return Question(witness.question.puzzle, 1, max(1, size), max(1, size), witness.question.required, fit=True)


def _evidence(record: Record, key: str) -> Evidence | None:
    stored = optional(record, key, dict)
    return evidence_from_record(stored) if stored else None
