"""Typed access to the tables of TOML and JSON files, with errors that name the key."""

import gc
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.files import FilePath, located, read_text, write_text
from calsynth.model.limits import MAX_ANSWER_BYTES

T = TypeVar("T")
Record = Mapping[str, Any]

_TYPE_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", list: "a list"}


def typed(value: Any, kind: type[T], name: str = "") -> T:
    """The value, if it is of that kind. `name` is for the error."""
    if kind is float and type(value) is int and abs(value) < 1e300:
        value = float(value)
    if type(value) is not kind:
        raise InputError(f"{name} must be {_TYPE_NAMES.get(kind, 'a table')}".lstrip())
    return value


def optional(record: Record, key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else typed(record[key], kind, quote(key))


def needed(record: Record, key: str, kind: type[T]) -> T:
    if (value := optional(record, key, kind)) is None:
        raise InputError(f"the key {key!r} is missing")
    return value


def texts(record: Record, key: str) -> tuple[str, ...]:
    """A list of strings, empty if the key is absent."""
    values = optional(record, key, list) or []
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"{quote(key)} must be a list of texts")
    return tuple(values)


def whole_numbers(record: Record, key: str) -> tuple[int, ...]:
    """A list of numbers from zero up, empty if the key is absent."""
    values = optional(record, key, list) or []
    if not all(type(value) is int and 0 <= value < 2**63 for value in values):
        raise InputError(f"{quote(key)} must be a list of whole numbers")
    return tuple(values)


def refuse_unknown_keys(record: Record, known: Collection[str]) -> None:
    for key in record:
        if key not in known:
            raise unknown_name("key", key, known)


def check_format(record: Record, newest: int) -> None:
    """Refuses a record that a later release wrote."""
    if not 1 <= (version := needed(record, "format", int)) <= newest:
        raise InputError(f"format version {version} is not one that this calsynth reads (up to {newest})")


def parse_json(text: str) -> Record:
    try:
        with collector_paused():
            record = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: not valid JSON ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"not valid JSON ({error})") from error
    if not isinstance(record, dict):
        raise InputError("expected a JSON object")
    return record


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for key, value in pairs:
        if key in record:
            raise ValueError(f"the key {quote(key)} appears twice")
        record[key] = value
    return record


def format_json(value: Any, indent: str = "") -> str:
    """JSON with one key a line and flat lists on one line, which keeps a year of tilings readable."""
    inner = indent + " "
    if isinstance(value, Mapping) and value:
        items = [f"{json.dumps(str(key), ensure_ascii=False)}: {format_json(v, inner)}" for key, v in value.items()]
        brackets = "{}"
    elif isinstance(value, list | tuple) and any(isinstance(item, Mapping | list | tuple) for item in value):
        items, brackets = [format_json(item, inner) for item in value], "[]"
    else:
        return json.dumps(value, ensure_ascii=False)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{brackets[1]}"


def load_json(path: FilePath, from_record: Callable[[Record], T]) -> T:
    text = read_text(path, MAX_ANSWER_BYTES)
    with located(path):
        return from_record(parse_json(text))


@contextmanager
def collector_paused() -> Iterator[None]:
    """For building long lists that have no cycles. Looking for those as a census piles up would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def save_json(record: Record, path: FilePath) -> None:
    write_text(path, format_json(record) + "\n")
