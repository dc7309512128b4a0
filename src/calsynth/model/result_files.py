"""The one reader and writer of results.

A file is a JSON object that starts with the same six keys for every kind of result: `kind`, `format`, `question`,
`status`, `evidence` and `provenance`. The rest are the fields of the result's class, which cattrs converts by their
types. Unlike msgspec, it takes hooks for dataclasses, which lets a piece be stored as its drawing.
"""

import operator
import pkgutil
from collections.abc import Callable, Iterator
from dataclasses import fields
from functools import cache, partial
from typing import Any, NewType, get_args, get_origin

import cattrs
from cattrs import cols, gen
from cattrs.v import format_exception

from calsynth.model.collections import SetCounts
from calsynth.model.errors import InputError, listing, quote, unknown_name
from calsynth.model.files import located
from calsynth.model.formats import RESULT_FORMAT
from calsynth.model.grids import SQUARE
from calsynth.model.migrations import upgraded
from calsynth.model.piece_text import parse_piece, parse_pieces
from calsynth.model.puzzle_files import puzzle_from_record, puzzle_record
from calsynth.model.puzzles import Puzzle
from calsynth.model.question_files import question_from_record, question_record
from calsynth.model.questions import Question
from calsynth.model.records import Record, needed, optional, typed
from calsynth.model.results import Layout, Region, Stored
from calsynth.model.shapes import Piece, Pieces

KINDS = {
    "answer": "model.answers:Answer",
    "collection": "model.collections:Collection",
    "census": "synth.census.records:Census",
    "fewest": "bounds.fewest:Fewest",
    "largest": "bounds.largest:LargestPiece",
    "proofs": "bounds.proof_files:Claims",
    "cubes": "bounds.cube_proofs:CubeRecord",
    "refusals": "studies.refusals:Refusals",
    "runs": "studies.generating:Runs",
    "counts": "studies.counting:Counts",
    "ranking": "studies.ranking:SetTable",
    "comparison": "studies.comparison:Comparison",
    "packings": "packing.results:PackingAnswer",
    "strips": "packing.strips:StripStudy",
    "sweep": "packing.sweep:Sweep",
    "regions": "packing.region_search:RegionSearch",
}
"""Where the class of each kind of result is."""

_ENVELOPE = ("question", "status", "evidence", "provenance")
# A list of more items goes to the end of a file, so that the first lines say what the file holds.
_LONG = 20

_Digits = NewType("_Digits", int)
"""A number as the key of a table, where JSON allows only text."""


def to_record(result: Stored) -> dict[str, Any]:
    own = gen.make_dict_unstructure_fn(type(result), _writer(), **_renamed(type(result)))(result)
    content = result.to_file(as_json(result.summary()) | own)
    envelope = {"kind": result.kind, "format": RESULT_FORMAT} | {key: content.pop(key, None) for key in _ENVELOPE}
    return envelope | dict(sorted(content.items(), key=lambda item: _is_long(item[1])))


def from_record(record: Record) -> Stored:
    """The record may be of any format that a release has written."""
    record = upgraded(record)
    if (kind := needed(record, "kind", str)) not in KINDS:
        raise unknown_name("kind of result", kind, KINDS)
    result_type = pkgutil.resolve_name(f"calsynth.{KINDS[kind]}")
    structure = gen.make_dict_structure_fn(result_type, _reader(record), **_renamed(result_type))
    # A field that may be None and has no default is None if its key is left out.
    given = {key: value for key, value in result_type.from_file(dict(record)).items() if value is not None}
    blanks = {field.name: None for field in fields(result_type) if type(None) in get_args(field.type)}
    try:
        result: Stored = structure(blanks | given, result_type)
    except cattrs.BaseValidationError as error:
        fault, _, place = cattrs.transform_error(error, "", _in_words)[0].rpartition(" @ ")
        raise InputError(
            f"{quote(place.lstrip('.'))} {fault}" if place else fault.removeprefix("is wrong: ")
        ) from error
    return result


def summary_problems(record: Record, result: Stored) -> Iterator[str]:
    """The keys that only repeat or sum up others, and yet differ from what those imply."""
    record = upgraded(record)
    for key, implied in as_json(result.summary()).items():
        given = record.get(key, implied)
        if not _agree(given, implied):
            yield f"{key} is given as {quote(str(given))}, but the rest of the file makes it {quote(str(implied))}"


def _agree(given: Any, implied: Any) -> bool:
    """A stored figure may have been rounded to three decimals, and so may those that it sums up."""
    if isinstance(given, dict) and isinstance(implied, dict) and given.keys() == implied.keys():
        return all(_agree(given[key], implied[key]) for key in given)
    if isinstance(given, list) and isinstance(implied, list) and len(given) == len(implied):
        return all(map(_agree, given, implied))
    if isinstance(given, float) and isinstance(implied, float):
        return abs(given - implied) < 0.002
    return bool(given == implied)


def as_json(value: object) -> Any:
    return _writer().unstructure(value)


def _is_long(value: object) -> bool:
    return isinstance(value, dict | list) and len(value) > _LONG


def _renamed(result_type: type[Stored]) -> dict[str, Any]:
    return {field: gen.override(rename=key) for field, key in result_type.stored_as.items()}


def _is_sequence(kind: Any) -> bool:
    return get_args(kind)[1:] == (...,)


def _is_result(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Stored)


@cache
def _writer() -> cattrs.Converter:
    writer = cattrs.Converter()
    hooks: dict[Any, Callable[[Any], Any]] = {
        Piece: str,
        Question: question_record,
        Puzzle: puzzle_record,
        Layout: Puzzle.board_text,
        Region: lambda region: str(Piece(region.cells)),
        range: lambda counts: [counts[0], counts[-1]],
    }
    for kind, hook in hooks.items():
        writer.register_unstructure_hook_func(partial(operator.eq, kind), hook)
    writer.register_unstructure_hook_func(_is_result, to_record)
    writer.register_unstructure_hook(tuple, lambda items: list(map(writer.unstructure, items)))
    writer.register_unstructure_hook(SetCounts, SetCounts.row)
    writer.register_unstructure_hook_factory(
        _is_sequence,
        lambda kind: cols.iterable_unstructure_factory(kind, writer, list),
    )
    writer.register_unstructure_hook_factory(
        lambda kind: cols.is_mapping(kind) and get_args(kind)[:1] == (int,),
        lambda kind: (
            lambda table: {str(key): writer.unstructure(value, get_args(kind)[1]) for key, value in table.items()}
        ),
    )
    return writer


def _reader(record: Record) -> cattrs.Converter:
    """Drawings are read on the grid of the record's question."""
    with located("question"):
        stated = optional(record, "question", dict)
        question = question_from_record(stated) if stated else None
    grid, flip = question.puzzle.grid if question else SQUARE, bool(optional(record, "flip", bool))

    def layout(rows: object) -> Puzzle:
        if not question:
            raise InputError("there is no question")
        return puzzle_from_record(puzzle_record(question.puzzle) | {"board": typed(rows, str)})

    def counts(ends: object) -> range:
        first, last = reader.structure(ends, tuple[int, int])
        return range(first, last + 1)

    hooks: dict[Any, Callable[[Any], Any]] = {
        # Left to itself, cattrs would take the text "3" for a number, or "no" for true.
        **{kind: partial(typed, kind=kind) for kind in (bool, int, float, str)},
        bool | int | float | str: lambda setting: setting,
        _Digits: lambda digits: int(digits[:18]),
        Piece: lambda drawing: parse_piece(typed(drawing, str), grid, connected=False),
        Pieces: lambda drawings: parse_pieces([typed(each, str) for each in typed(drawings, list)], grid, False),
        Question: lambda table: question if table is stated else question_from_record(typed(table, dict)),
        Puzzle: lambda table: puzzle_from_record(typed(table, dict)),
        Layout: layout,
        Region: lambda drawing: Puzzle("the region", grid, flip, hooks[Piece](drawing).cells),
        range: counts,
        SetCounts: lambda row: SetCounts.from_row(typed(row, list)),
    }
    reader = cattrs.Converter()
    reader.register_structure_hook_factory(_is_sequence, lambda kind: _sequence(kind, reader))
    reader.register_structure_hook_factory(cols.is_mapping, lambda kind: _table(kind, reader))
    reader.register_structure_hook_func(_is_result, _nested_result)
    for kind, hook in hooks.items():
        if isinstance(kind, type):
            reader.register_structure_hook(kind, _of_value_alone(hook))
        else:
            reader.register_structure_hook_func(partial(operator.eq, kind), _of_value_alone(hook))
    return reader


def _of_value_alone(hook: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda value, _: hook(value)


def _sequence(kind: Any, reader: cattrs.Converter) -> Callable[[Any, Any], Any]:
    """Left to itself, cattrs would take a text for a list of its characters."""
    structure = cols.homogenous_tuple_structure_factory(kind, reader)
    return lambda value, _: structure(typed(value, list), kind)


def _table(kind: Any, reader: cattrs.Converter) -> Callable[[Any, Any], Any]:
    key, value = get_args(kind) or (Any, Any)
    structure = cols.mapping_structure_factory(kind, reader, dict, _Digits if key is int else key, value)
    return lambda table, _: structure(typed(table, dict), kind)


def _nested_result(record: object, expected: type[Stored]) -> Stored:
    result = from_record(table := typed(record, dict))
    if not isinstance(result, expected):
        raise InputError(f"must be of the kind {expected.kind!r}")
    for problem in summary_problems(table, result):
        raise InputError(problem)
    return result


def _in_words(error: BaseException, kind: Any) -> str:
    """Reads on from the name of the key."""
    if isinstance(error, KeyError):
        return "is missing"
    if isinstance(error, InputError):
        return str(error) if str(error).startswith("must be") else f"is wrong: {error}"
    if kind is _Digits:
        return "must be a whole number"
    if (origin := get_origin(kind)) and origin.__name__ == "Literal":
        return f"must be one of {listing(get_args(kind))}"
    return f"is wrong: {format_exception(error, kind)}"
