"""The table of commands, and how a function becomes one."""

import dataclasses
import inspect
import pkgutil
from collections.abc import Callable, Sequence
from typing import Any

import typer

from calsynth import __version__
from calsynth.cli.option_flags import as_flag, field_value
from calsynth.cli.output import Exit, Output, abandon_stdout, complain
from calsynth.model.budget import OutOfTime

COMMANDS = {
    "solve": "tilings:solve_command",
    "count": "tilings:count_command",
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
    "draw trace": "synthesis:trace_command",
    "play": "drawing:play_command",
    "export": "exporting:export_command",
    "decode": "exporting:decode_command",
    "suite": "suite:suite_command",
    "compare": "comparison:compare_command",
    "bound fewest-pieces": "fewest:fewest_pieces_command",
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
    "bound": "Settle how large a piece can be, or how few pieces will do.",
    "draw": "Draw a set, a tiling, a heat map of the year or a cut sheet, as SVG.",
}
"""The help for each group."""

_HELP = "Design polyomino calendar puzzles, and prove what cannot be designed."


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Holds only the command that the arguments name, if they name one, so that nothing else is imported."""
    app = _new_app(_HELP)
    app.callback()(_main_options)
    groups: dict[str, typer.Typer] = {}
    for name in [name for name in COMMANDS if name.split()[0] in arguments[:1]] or COMMANDS:
        group, _, word = name.rpartition(" ")
        if group and group not in groups:
            groups[group] = _new_app(GROUPS[group])
            app.add_typer(groups[group], name=group, short_help=GROUPS[group])
        function = pkgutil.resolve_name(f"calsynth.cli.{COMMANDS[name]}")
        summary = (function.__doc__ or "").partition("\n")[0]  # Left to itself, Typer would cut it short.
        groups.get(group, app).command(word, short_help=summary)(_flattened(function))
    return app


def _new_app(help_text: str) -> typer.Typer:
    return typer.Typer(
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
        for name, group in groups.items():
            values[name] = group(**{flag: field_value(flag, values.pop(flag)) for flag in members[name]})
        raise typer.Exit(_run(function, values))

    flat = [p for name, p in own.items() if name not in groups] + [
        as_flag(p) for group in members.values() for p in group.values()
    ]
    command.__dict__["__signature__"] = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])
    command.__annotations__ = {p.name: p.annotation for p in flat}
    command.__doc__ = function.__doc__
    return command
