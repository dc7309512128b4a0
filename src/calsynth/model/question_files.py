"""A question as a table. Exports and ledgers are tied to its exact form, so that never changes for a question."""

from typing import Any

from calsynth.model.errors import InputError
from calsynth.model.files import located
from calsynth.model.piece_text import parse_pieces
from calsynth.model.puzzle_files import puzzle_from_record, puzzle_record
from calsynth.model.questions import TINY_SIZE, Question
from calsynth.model.records import Record, needed, optional, refuse_unknown_keys, texts, typed, whole_numbers
from calsynth.model.rules import Rule

_SWITCHES = ("fit", "maximize", "relabel", "distinct", "no_holes")
_LATER_RULES = ("tilings", "max_box", "max_arm", "no_necks", "banned", "max_tiny", "tiny_size", "rules")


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
        "rules": [{"name": each.name, "options": dict(each.options), "digest": each.digest} for each in question.rules]
        or None,
    }
    return {name: value for name, value in rules.items() if value is not None}


def question_from_record(record: Record) -> Question:
    plain = ("puzzle", "pieces", "min_size", "max_size", "required", "forbidden", "keep", "max_moved")
    refuse_unknown_keys(record, (*plain, *_SWITCHES, *_LATER_RULES))
    counts = optional(record, "tilings", dict)
    switches: dict[str, Any] = {switch: bool(optional(record, switch, bool)) for switch in _SWITCHES}
    with located("puzzle"):
        puzzle = puzzle_from_record(needed(record, "puzzle", dict))
    return Question(
        puzzle,
        needed(record, "pieces", int),
        needed(record, "min_size", int),
        optional(record, "max_size", int),
        () if record.get("required") == "all" else texts(record, "required"),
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
        rules=tuple(map(_rule, optional(record, "rules", list) or ())),
        **switches,
    )


def _rule(entry: object) -> Rule:
    record = typed(entry, dict, "a rule")
    options = optional(record, "options", dict) or {}
    if not all(isinstance(value, bool | int | float | str) for value in options.values()):
        raise InputError("the options of a rule must be numbers, switches or texts")
    return Rule.stored(needed(record, "name", str), options, optional(record, "digest", str) or "")
