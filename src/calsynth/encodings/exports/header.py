"""The comments at the top of an export: what the formula means, and all that decoding needs."""

import codecs
import hashlib
import json
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from calsynth.encodings.choice_records import choices_from_record, choices_record
from calsynth.encodings.choices import Choices
from calsynth.encodings.dimacs import line_chunks
from calsynth.encodings.whole import assumption
from calsynth.model.errors import InputError
from calsynth.model.formats import EXPORT_FORMAT
from calsynth.model.limits import MAX_ANSWER_BYTES
from calsynth.model.question_files import question_from_record, question_record
from calsynth.model.questions import Question
from calsynth.model.records import check_format, needed, optional, parse_json

_FIELD = re.compile(rb"[c#*]\s+calsynth-(\w+)\s+(.*)")


@dataclass(frozen=True)
class Export:
    """What an exported file holds."""

    format: str
    question: Question
    choices: Choices
    restriction: str | None
    """None if every set that the question allows has a model. Otherwise which have, as a phrase."""
    variables: int
    clauses: int
    """Soft ones included. In OPB and CP-SAT, constraints."""
    design: str
    """A digest of what the design variables stand for."""

    def unsat_means(self) -> str:
        if self.restriction:
            return (
                f"UNSAT would rule out only sets within these limits: {self.restriction}. "
                "It would NOT mean that the question has no answer."
            )
        assumed = assumption(self.question, self.choices)
        return (
            "The formula is over all shapes, so UNSAT would mean that the question has no answer"
            f"{f', provided that {assumed}' if assumed else ''}. "
            "It would say nothing of other sizes, other rules or fewer targets."
        )


def header_text(export: Export, legend: Sequence[str], body: Iterable[bytes]) -> str:
    record = {
        "format": EXPORT_FORMAT,
        "kind": export.format,
        "question": question_record(export.question),
        "choices": choices_record(export.choices),
        **{name: getattr(export, name) for name in ("restriction", "variables", "clauses", "design")},
    }
    record["checksum"] = _checksum(record, body)
    lines = [line for sentence in _explanation(export) for line in textwrap.wrap(_plain(sentence), 110)]
    lines += [f"calsynth-{key} {json.dumps(value)}" for key, value in record.items()]
    lines += map(_plain, legend)
    if export.format == "opb":  # Solvers read the counts from the first comment.
        lines.insert(0, f"#variable= {export.variables} #constraint= {export.clauses}")
    mark = {"cpsat": "#", "opb": "*"}.get(export.format, "c")
    return "".join(f"{mark} {line}\n" for line in lines)


def _explanation(export: Export) -> Iterator[str]:
    question = export.question
    yield f"Written by calsynth, in the {export.choices.encoding} encoding."
    yield f"Question: is there a set of {question.describe()}?"
    if question.maximize:
        cost = "minus the number that it solves" if export.format == "opb" else "the number that it leaves unsolved"
        yield f"The targets are soft: the cost of a model is {cost}."
        yield f"An optimum would hold for {export.restriction or 'all shapes'}."
    if export.format == "icnf":
        yield "The cubes cover all assignments. The formula is UNSAT only if it is so under every cube."
    yield export.unsat_means()
    yield "To turn a solver's output into a verified set: calsynth decode THIS_FILE SOLVER_OUTPUT"


def _plain(text: str) -> str:
    """A puzzle's name or labels must not end the comment, or pass for one of the fields."""
    return text.encode("unicode_escape").decode().replace("calsynth-", "calsynth\\x2d")


def read_header(file: IO[bytes]) -> Export:
    """Checks the whole file against its checksum, and leaves it at the first line after the comments."""
    found, start = [], 0
    while True:
        line = file.readline(MAX_ANSWER_BYTES)
        text = line.removeprefix(codecs.BOM_UTF8).strip()
        if not line or (text and text.split()[0] not in (b"c", b"#", b"*")):
            break
        start += len(line)
        if field := _FIELD.fullmatch(text):
            found.append(b'"%b": %b' % field.groups())
    if not found:
        raise InputError("it is not a formula from calsynth export, or it has lost its comments")
    try:
        record = dict(parse_json("{" + b",".join(found).decode(errors="replace") + "}"))
    except InputError as error:
        raise InputError("its comments are truncated or damaged") from error
    check_format(record, EXPORT_FORMAT)
    file.seek(start)
    if record.pop("checksum", None) != _checksum(record, line_chunks(file)):
        raise InputError("it is truncated, or was changed after its export: the checksum does not match")
    file.seek(start)
    return Export(
        needed(record, "kind", str),
        question_from_record(needed(record, "question", dict)),
        choices_from_record(needed(record, "choices", dict)),
        optional(record, "restriction", str),
        needed(record, "variables", int),
        needed(record, "clauses", int),
        needed(record, "design", str),
    )


def _checksum(record: dict[str, Any], body: Iterable[bytes]) -> str:
    """Ties the question to the clauses."""
    return words_digest(body, json.dumps(record).encode())


def words_digest(chunks: Iterable[bytes], start: bytes = b"") -> str:
    """The kind and amount of white space do not count. No chunk ends inside a word."""
    digest = hashlib.sha256(start)
    for chunk in chunks:
        digest.update(b" ".join([*chunk.split(), b""]))
    return digest.hexdigest()
