"""A study: the flags of `compare` as a TOML file, so that a reader can run it again."""

import tomllib
from pathlib import Path
from typing import Any

import typer

from calsynth.model.errors import InputError, quote, unknown_name
from calsynth.model.files import located, read_text


def read_study(context: typer.Context, path: Path | None) -> Path | None:
    """Makes each key the default of the flag of that name, so that the command line can still change it."""
    if path is None:
        return None
    text = read_text(path)
    with located(path):
        try:
            study = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid TOML: {error}") from error
        flags = {name[2:]: each for each in context.command.params for name in each.opts if name.startswith("--")}
        defaults = {}
        for key, value in study.items():
            if (flag := flags.get(key.replace("_", "-"))) is None or key == "help":
                raise unknown_name("key", key, flags)
            defaults[str(flag.name)] = _as_typed(key, value, flag)
    context.default_map = defaults
    return path


def _as_typed(key: str, value: object, flag: Any) -> object:
    """As the command line would give it."""
    if flag.is_flag:
        if not isinstance(value, bool):
            raise InputError(f"{quote(key)} must be true or false")
        return value
    values = value if isinstance(value, list) else [value]
    if not all(type(each) in (str, int, float) for each in values):
        raise InputError(f"{quote(key)} must be a number or a text, or a list of those")
    if not values or not all(str(each).strip() for each in values):
        raise InputError(f"{quote(key)} is empty; give it a value, or leave it out")
    if not flag.multiple and len(values) != 1:
        raise InputError(f"{quote(key)} takes one value, but is given {len(values)}")
    return list(map(str, values)) if flag.multiple else str(values[0])
