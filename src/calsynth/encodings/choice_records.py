"""Choices as they stand in proofs, exports and answers, where they must give the same formula for good."""

from dataclasses import asdict, fields
from typing import Any

from calsynth.encodings.choices import Choices
from calsynth.encodings.encoding import pinned
from calsynth.model.errors import InputError, quote
from calsynth.model.plugins import bare_name, is_in_a_file
from calsynth.model.records import Record, optional, refuse_unknown_keys

_TYPES = {"encoding": str, "connectivity": str, "at_most_one": str, "symmetry_breaking": bool, "settings": dict}
_UNSAID: tuple[object, ...] = ("version", 1), ("settings", {}), ("beam", None)
"""Left out, so that a record that needs none of these is the same in every release."""


def choices_record(choices: Choices) -> dict[str, Any]:
    record = asdict(pinned(choices)) | {"encoding": bare_name(choices.encoding)}
    return {name: value for name, value in record.items() if (name, value) not in _UNSAID}


def choices_from_record(record: Record) -> Choices:
    refuse_unknown_keys(record, [field.name for field in fields(Choices)])
    given: dict[str, Any] = {name: optional(record, name, _TYPES.get(name, int)) for name in record}
    stated: dict[str, Any] = {"version": 1} | {name: value for name, value in given.items() if value is not None}
    if is_in_a_file(name := stated.get("encoding", "")):
        raise InputError(f"a stored encoding cannot be a file to run, as {quote(name)} is")
    return Choices(**stated)
