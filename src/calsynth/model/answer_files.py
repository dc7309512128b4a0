"""Questions and answers to and from JSON."""

from dataclasses import asdict
from typing import Any, get_args

from calsynth.model.answers import Answer, Evidence, EvidenceKind, Provenance, RefutedFormula, Status
from calsynth.model.errors import unknown_name
from calsynth.model.files import FilePath, located
from calsynth.model.formats import ANSWER_FORMAT
from calsynth.model.limits import MAX_DRAWING_BOX, check_limit
from calsynth.model.piece_text import parse_pieces
from calsynth.model.puzzle_files import puzzle_from_record, puzzle_record
from calsynth.model.questions import TINY_SIZE, Question
from calsynth.model.records import (
    Record,
    check_format,
    load_json,
    needed,
    optional,
    refuse_unknown_keys,
    save_json,
    texts,
    whole_numbers,
)

_SWITCHES = ("fit", "maximize", "relabel", "distinct", "no_holes")
_LATER_RULES = ("tilings", "max_box", "max_arm", "no_necks", "banned", "max_tiny", "tiny_size")


def question_record(question: Question) -> dict[str, Any]:
    """A JSON value that is equal for equal questions."""
    return {
        "puzzle": puzzle_record(question.puzzle),
        "pieces": question.pieces,
        "min_size": question.min_size,
        "max_size": question.max_size,
        "required": "all" if question.required == question.puzzle.targets else list(question.required),
        "forbidden": list(question.forbidden),
        **{switch: getattr(question, switch) for switch in _SWITCHES},
        "keep": [str(piece) for piece in question.keep],
        "max_moved": question.max_moved,
    } | _later_rules(question)


def _later_rules(question: Question) -> dict[str, Any]:
    """Written only when asked for, so that any other question is stored as the first release stored it."""
    rules = {
        "tilings": question.tilings and {"fewest": question.tilings[0], "most": question.tilings[1]},
        "max_box": list(question.max_box) or None,
        "max_arm": question.max_arm,
        "no_necks": question.no_necks or None,
        "banned": list(map(str, question.banned)) or None,
        "max_tiny": question.max_tiny,
        "tiny_size": None if question.max_tiny is None else question.tiny_size,
    }
    return {name: value for name, value in rules.items() if value is not None}


def question_from_record(record: Record) -> Question:
    plain = ("puzzle", "pieces", "min_size", "max_size", "required", "forbidden", "keep", "max_moved")
    refuse_unknown_keys(record, (*plain, *_SWITCHES, *_LATER_RULES))
    counts = optional(record, "tilings", dict)
    with located("puzzle"):
        puzzle = puzzle_from_record(needed(record, "puzzle", dict))
    return Question(
        puzzle,
        needed(record, "pieces", int),
        needed(record, "min_size", int),
        optional(record, "max_size", int),
        puzzle.targets if record.get("required") == "all" else texts(record, "required"),
        texts(record, "forbidden"),
        keep=parse_pieces(texts(record, "keep"), puzzle.grid),
        max_moved=optional(record, "max_moved", int),
        tilings=(needed(counts, "fewest", int), optional(counts, "most", int)) if counts else None,
        max_box=whole_numbers(record, "max_box"),
        max_arm=optional(record, "max_arm", int),
        no_necks=bool(optional(record, "no_necks", bool)),
        banned=parse_pieces(texts(record, "banned"), puzzle.grid),
        max_tiny=optional(record, "max_tiny", int),
        tiny_size=optional(record, "tiny_size", int) or TINY_SIZE,
        **{switch: bool(optional(record, switch, bool)) for switch in _SWITCHES},
    )


def answer_record(answer: Answer) -> dict[str, Any]:
    record: dict[str, Any] = {
        "format": ANSWER_FORMAT,
        "status": answer.status,
        "pieces": [str(piece) for piece in answer.pieces],
        "found_by": answer.found_by,
        "rejected": list(answer.rejected),
        "unsolved": list(answer.unsolved) if answer.pieces else [],
        "seconds": round(answer.seconds, 3),
        "interrupted": answer.interrupted,
        "evidence": answer.evidence and asdict(answer.evidence),
    }
    if answer.question.maximize:
        record |= {"value": answer.value, "upper_bound": answer.upper_bound, "optimal": answer.optimal}
    if answer.relabelled:
        record["board"] = answer.relabelled.board_text()
    if answer.provenance:
        record["provenance"] = asdict(answer.provenance)
    remarks = {"note": answer.note, "error": answer.error, "unverified": answer.unverified}
    record |= {name: remark for name, remark in remarks.items() if remark}
    if answer.refuted:
        record["refuted"] = asdict(answer.refuted)
    return record | {
        "stats": dict(answer.stats),
        "question": question_record(answer.question),
        "tilings": {target: list(tiling) for target, tiling in answer.tilings.items()},
    }


def answer_from_record(record: Record) -> Answer:
    """Reads what the record claims. Only the verifier says whether it is true."""
    check_format(record, ANSWER_FORMAT)
    with located("question"):
        question = question_from_record(needed(record, "question", dict))
    relabelled = None
    if board := optional(record, "board", str):
        with located("board"):
            relabelled = puzzle_from_record(puzzle_record(question.puzzle) | {"board": board})
    tilings = optional(record, "tilings", dict) or {}
    # Tools that sort a file's keys would put April first.
    targets = dict.fromkeys([*(target for target in question.required if target in tilings), *tilings])
    evidence = optional(record, "evidence", dict)
    stats = optional(record, "stats", dict) or {}
    # The first releases kept these in `stats`.
    record = {"note": stats.get("note"), "error": stats.get("error"), "unverified": stats.get("unchecked"), **record}
    refuted = optional(record, "refuted", dict) or (stats if "positions" in stats else None)
    return Answer(
        question,
        one_of(record, "status", get_args(Status)),
        parse_pieces(texts(record, "pieces"), question.puzzle.grid, connected=False),
        {target: _tiling(tilings, target) for target in targets},
        optional(record, "found_by", str),
        texts(record, "rejected"),
        relabelled,
        optional(record, "value", int),
        optional(record, "upper_bound", int),
        evidence_from_record(evidence) if evidence else None,
        optional(record, "seconds", float) or 0.0,
        bool(optional(record, "interrupted", bool)),
        stats,
        optional(record, "note", str),
        optional(record, "error", str),
        RefutedFormula(needed(refuted, "choices", dict), texts(refuted, "positions")) if refuted else None,
        _provenance(origin) if (origin := optional(record, "provenance", dict)) else None,
        optional(record, "unverified", int) or 0,
    )


def _provenance(record: Record) -> Provenance:
    return Provenance(
        needed(record, "version", str),
        optional(record, "seed", int),
        optional(record, "options", dict) or {},
        optional(record, "solver", str),
        optional(record, "solver_version", str),
        optional(record, "method", str),
        optional(record, "dates", int),
        optional(record, "bound_by", str),
        texts(record, "unused"),
    )


def _tiling(tilings: Record, target: str) -> tuple[str, ...]:
    rows = texts(tilings, target)
    check_limit(len("/".join(rows)), MAX_DRAWING_BOX, "characters in a tiling")
    return rows


def evidence_from_record(record: Record) -> Evidence:
    kind = one_of(record, "kind", get_args(EvidenceKind))
    return Evidence(kind, needed(record, "scope", str), needed(record, "detail", str))


def one_of(record: Record, key: str, choices: tuple[str, ...]) -> Any:
    if (value := needed(record, key, str)) not in choices:
        raise unknown_name(key, value, choices)
    return value


def load_answer(path: FilePath) -> Answer:
    return load_json(path, answer_from_record)


def save_answer(answer: Answer, path: FilePath) -> None:
    save_json(answer_record(answer), path)
