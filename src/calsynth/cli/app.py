"""The table of commands, and how a function becomes one."""

import dataclasses
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption
from typer.models import ArgumentInfo

from calsynth import __version__
from calsynth.cli.named_files import check_named_files
from calsynth.cli.option_flags import as_flag, field_value
from calsynth.cli.output import Exit, Output, abandon_stdout, complain
from calsynth.model.budget import OutOfTime
from calsynth.model.errors import InputError

COMMANDS = {
    "solve": "tilings:solve_command",
    "count": "counting:count_command",
    "verify": "verification:verify_command",
    "synth": "synthesis:synth_command",
    "survey": "synthesis:survey_command",
    "generate": "synthesis:generate_command",
    "difficulty": "difficulty:difficulty_command",
    "extreme": "difficulty:extreme_command",
    "draw set": "drawing:draw_set_command",
    "draw tiling": "drawing:draw_tiling_command",
    "draw year": "drawing:draw_year_command",
    "draw cut": "drawing:draw_cut_command",
    "draw booklet": "drawing:draw_booklet_command",
    "draw trace": "synthesis:trace_command",
    "play": "drawing:play_command",
    "export": "exporting:export_command",
    "decode": "exporting:decode_command",
    "suite": "suite:suite_command",
    "compare": "comparison:compare_command",
    "bound fewest-pieces": "fewest:fewest_pieces_command",
    "bound refusals": "refusals:refusals_command",
    "census": "census:census_command",
    "check-census": "census:check_census_command",
    "shapes": "shapes:shapes_command",
    "explain": "arguments:explain_command",
    "pack": "packing:pack_command",
    "strips": "packing_studies:strips_command",
    "sweep": "packing_studies:sweep_command",
    "best-region": "packing_studies:best_region_command",
    "bound largest-piece": "bounds:largest_piece_command",
    "check": "proofs:check_command",
}
"""Where in this package each command's function is. A name of two words is a command within a group."""

GROUPS = {
    "bound": "Settle how large a piece can be, how few will do, or how many dates they refuse.",
    "draw": "Draw a set, a tiling or a heat map, or make cut files and booklets.",
}
"""The help for each group."""

JOBS = {
    "design a set": ("synth", "extreme", "generate", "survey"),
    "solve and measure a set": ("solve", "count", "difficulty", "explain"),
    "make a puzzle": ("draw", "play"),
    "settle what is possible": ("bound", "census", "shapes"),
    "check a result": ("verify", "check", "check-census"),
    "work with solvers": ("compare", "export", "decode", "suite"),
    "pack any region": ("pack", "strips", "sweep", "best-region"),
}
"""The sections of `calsynth --help`."""

_HELP = "Design polyomino calendar puzzles, and prove what cannot be designed."


_SET = inspect.Parameter(
    "set_argument",
    inspect.Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[str | None, typer.Argument(metavar="[SET]", help="The same as --set.")],
)
"""Every command that has --set and no argument of its own takes this one."""
_NO_SET = object()


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            rows = [(name.ljust(width), self.commands[name].short_help) for name in names if name in self.commands]
            if rows:
                formatter.write(f"\nCommands: {job}\n")
                with formatter.indentation():
                    formatter.write_dl(rows)


class _CheckedCommand(TyperCommand):
    """The checks that every command gets before it does any work."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # Left to itself, Typer would keep the last of two values and drop the first in silence.
        *_, in_order = self.make_parser(ctx).parse_args(list(args))
        for option in self.params:
            takes_one_value = isinstance(option, TyperOption) and not (option.is_flag or option.multiple)
            if takes_one_value and (times := in_order.count(option)) > 1:
                raise InputError(f"{option.opts[0]} takes one value, but is given {times} times")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        check_named_files(ctx)
        return super().invoke(ctx)


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Holds only the command that the arguments name, if they name one, so that nothing else is imported."""
    app = _new_app(_HELP, _ByJob)
    app.callback()(_main_options)
    groups: dict[str, typer.Typer] = {}
    for name in [name for name in COMMANDS if name.split()[0] in arguments[:1]] or COMMANDS:
        group, _, word = name.rpartition(" ")
        if group and group not in groups:
            groups[group] = _new_app(GROUPS[group])
            app.add_typer(groups[group], name=group, short_help=GROUPS[group])
        function = pkgutil.resolve_name(f"calsynth.cli.{COMMANDS[name]}")
        summary = (function.__doc__ or "").partition("\n")[0]  # Left to itself, Typer would cut it short.
        groups.get(group, app).command(word, cls=_CheckedCommand, short_help=summary)(_flattened(function))
    return app


def _new_app(help_text: str, group: type[TyperGroup] = TyperGroup) -> typer.Typer:
    return typer.Typer(
        cls=group,
        help=help_text,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"calsynth {__version__}")
        raise typer.Exit


def _main_options(
    version: bool = typer.Option(False, "--version", callback=_show_version, is_eager=True, help="Show the version."),
) -> None:
    pass


def _run(function: Callable[..., int], values: dict[str, Any]) -> int:
    """Gives every command the same ending on a time limit, and on a closed pipe, for which Typer would exit with 1."""
    try:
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
    except BrokenPipeError:
        abandon_stdout()
        return Exit.CLOSED_PIPE


def _flattened(function: Callable[..., int]) -> Callable[..., None]:
    """Spreads each parameter that is a dataclass of flags into those flags, and exits with the function's result."""
    own = inspect.signature(function).parameters
    groups = {name: p.annotation for name, p in own.items() if isinstance(p.annotation, type)}
    groups = {name: group for name, group in groups.items() if dataclasses.is_dataclass(group)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    def command(**values: Any) -> None:
        if (named := values.pop(_SET.name, None)) is not None:
            if values["piece_set"] != default_set:
                raise InputError("name the set either as SET or with --set, not both")
            values["piece_set"] = named
        for name, group in groups.items():
            values[name] = group(**{flag: field_value(flag, values.pop(flag)) for flag in members[name]})
        raise typer.Exit(_run(function, values))

    flat = [p for name, p in own.items() if name not in groups] + [
        as_flag(p) for group in members.values() for p in group.values()
    ]
    default_set = next((p.default for p in flat if p.name == "piece_set"), _NO_SET)
    if default_set is not _NO_SET and not any(
        isinstance(m, ArgumentInfo) for p in flat for m in get_args(p.annotation)
    ):
        flat.append(_SET)
    command.__dict__["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])
    command.__annotations__ = {p.name: p.annotation for p in flat}
    command.__doc__ = function.__doc__
    return command
