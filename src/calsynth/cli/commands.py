"""How a function becomes a command.

Each parameter of the function is a flag or an argument. A parameter whose type is a dataclass stands for a group of
flags, one for each field, and the function is given the dataclass. So `Options` is declared once, for Python and for
the command line.
"""

import dataclasses
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption
from typer.main import get_click_param
from typer.models import ArgumentInfo, ParamMeta
from typer.utils import get_params_from_function

from calsynth.cli.named_files import check_named_files
from calsynth.cli.output import Exit, Output, abandon_stdout, complain
from calsynth.model.budget import OutOfTime
from calsynth.model.errors import InputError, quote
from calsynth.model.option_fields import Flag

_SET_ARGUMENT = ParamMeta(
    name="set_argument", default=typer.Argument(None, metavar="[SET]", help="The same as --set."), annotation=str | None
)
"""Every command that has --set and no argument of its own takes this one."""
_OTHER_FLAGS = "Options"


class Command(TyperCommand):
    def __init__(self, name: str, function: Callable[..., int], **settings: Any) -> None:
        self._function = function
        self._groups: dict[str, Any] = {}
        self._headings: dict[str, str] = {}
        self._converters: dict[str, Callable[[Any], Any] | None] = {}
        parameters = []
        for declared in self._declared_parameters():
            parameter, self._converters[declared.name] = get_click_param(declared)
            parameters.append(parameter)
        summary = (function.__doc__ or "").partition("\n")[0]  # Left to itself, Typer would cut it short.
        super().__init__(name, params=[*parameters], help=inspect.getdoc(function), short_help=summary, **settings)

    def _declared_parameters(self) -> list[ParamMeta]:
        parameters: list[ParamMeta] = []
        for parameter in _parameters_of(self._function):
            if dataclasses.is_dataclass(group := parameter.annotation):
                self._groups[parameter.name] = group
                parameters += _parameters_of(group)
                self._headings |= {field.name: _heading(group, field.name) for field in dataclasses.fields(group)}
            else:
                parameters.append(parameter)
        has_argument = any(isinstance(parameter.default, ArgumentInfo) for parameter in parameters)
        if any(parameter.name == "piece_set" for parameter in parameters) and not has_argument:
            parameters.append(_SET_ARGUMENT)
        return parameters

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Left to itself, Typer would keep the last of two values and drop the first in silence.
        *_, in_order = self.make_parser(ctx).parse_args(list(args))
        for option in self.params:
            takes_one_value = isinstance(option, TyperOption) and not (option.is_flag or option.multiple)
            if takes_one_value and (times := in_order.count(option)) > 1:
                raise InputError(f"{option.opts[0]} takes one value, but is given {times} times")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> None:
        check_named_files(ctx)
        values = {name: to(ctx.params[name]) if to else ctx.params[name] for name, to in self._converters.items()}
        if (named := values.pop(_SET_ARGUMENT.name, None)) is not None:
            if ctx.get_parameter_source("piece_set").name != "DEFAULT":
                raise InputError("name the set either as SET or with --set, not both")
            values["piece_set"] = named
        if "settings" in values:
            values["settings"] = parse_settings(values["settings"] or ())
        for name, group in self._groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
        try:
            code = _run(self._function, values)
        except BrokenPipeError:  # Typer would exit with 1, which here means `none`.
            abandon_stdout()
            code = Exit.CLOSED_PIPE
        raise typer.Exit(code)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = defaultdict(list, {"Arguments": [], _OTHER_FLAGS: []})
        for parameter in self.get_params(ctx):
            is_flag = parameter.param_type_name == "option"
            heading = self._headings.get(parameter.name or "", _OTHER_FLAGS) if is_flag else "Arguments"
            if row := parameter.get_help_record(ctx):
                sections[heading].append(row)
        for heading, rows in sections.items():
            if rows:
                with formatter.section(heading):
                    formatter.write_dl(rows)


def _parameters_of(function: Any) -> Iterator[ParamMeta]:
    """Each is annotated either for Typer or, so that the library need not import Typer, with a `Flag`."""
    signature = inspect.signature(function).parameters
    for name, parameter in get_params_from_function(function).items():
        notes = getattr(signature[name].annotation, "__metadata__", ())
        if flag := next((note for note in notes if isinstance(note, Flag)), None):
            names = [flag.name] if flag.name else []
            if parameter.default is False:  # A switch that is off needs no --no- form.
                names = [f"--{name.replace('_', '-')}"]
            option = typer.Option(
                None if flag.typed else parameter.default, *names, metavar=flag.metavar, help=flag.help
            )
            parameter = ParamMeta(name=name, default=option, annotation=flag.typed or parameter.annotation)
        yield parameter


def _heading(group: Any, field: str) -> str:
    """The `heading` of the class that first declares the field."""
    declaring = next(base for base in reversed(group.__mro__) if field in inspect.get_annotations(base))
    return str(vars(declaring).get("heading", _OTHER_FLAGS))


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


def _run(function: Callable[..., int], values: dict[str, Any]) -> int:
    """Gives every command the same ending at a time limit and on Ctrl-C."""
    try:
        return function(**values)
    except OutOfTime as error:  # There is no partial result, so an earlier one in the `-o` file stays.
        output = Output(json=any(getattr(flags, "json", False) for flags in values.values()))
        notes = getattr(error, "__notes__", [])
        output.report({"status": "unknown", "reason": str(error), "notes": notes}, f"unknown: {error}", *notes)
        return Exit.UNKNOWN
    except KeyboardInterrupt as stop:
        for note in getattr(stop, "__notes__", []):
            complain(f"interrupted. {note}")
        return Exit.INTERRUPTED
