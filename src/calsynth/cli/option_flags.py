"""Flags made from the fields of `Options` and its like."""

from collections.abc import Iterable
from inspect import Parameter
from typing import Annotated, Any, get_args

from typer import Option

from calsynth.model.errors import InputError, quote
from calsynth.model.option_fields import Flag

_SETTINGS = "settings"


def as_flag(parameter: Parameter) -> Parameter:
    """The parameter as Typer wants it, if it is annotated with a `Flag`."""
    kind, flag = [*get_args(parameter.annotation), None, None][:2]
    if not isinstance(flag, Flag):
        return parameter
    names: list[Any] = [f"--{parameter.name.replace('_', '-')}"] if parameter.default is False else []
    if parameter.name == _SETTINGS:
        kind, names, parameter = list[str] | None, ["--option"], parameter.replace(default=None)
    return parameter.replace(annotation=Annotated[kind, Option(*names, metavar=flag.metavar, help=flag.help)])


def field_value(name: str, typed: Any) -> Any:
    """What a field takes, from what Typer read for its flag."""
    return parse_settings(typed or ()) if name == _SETTINGS else typed


def parse_settings(texts: Iterable[str]) -> dict[str, str]:
    settings = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not (name.strip() and equals):
            raise InputError(f"--option takes NAME=VALUE, not {quote(text)}")
        if (key := name.strip().replace("-", "_")) in settings:
            raise InputError(f"--option {quote(name.strip())} takes one value, but is given twice")
        settings[key] = value.strip()
    return settings
