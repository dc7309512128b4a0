"""The table of commands."""

import pkgutil
from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperGroup, TyperOption

from calsynth import __version__
from calsynth.cli.commands import Command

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
    "shapes": "shapes:shapes_command",
    "explain": "arguments:explain_command",
    "pack": "packing:pack_command",
    "strips": "packing_studies:strips_command",
    "sweep": "packing_studies:sweep_command",
    "best-region": "packing_studies:best_region_command",
    "bound largest-piece": "bounds:largest_piece_command",
}
"""Where in this package each command's function is. A name of two words is a command within a group."""

GROUPS = {
    "bound": "Find the largest piece or the fewest pieces, or hunt for sets that refuse dates.",
    "draw": "Draw a set, a tiling or a heat map, or make cut files and booklets.",
}
"""The help for each group."""

JOBS = {
    "design a set": ("synth", "extreme", "generate", "survey"),
    "solve and measure a set": ("solve", "count", "difficulty", "explain"),
    "make a puzzle": ("draw", "play"),
    "settle what is possible": ("bound", "census", "shapes"),
    "check a result": ("verify",),
    "work with solvers": ("compare", "export", "decode", "suite"),
    "pack any region": ("pack", "strips", "sweep", "best-region"),
}
"""The sections of `calsynth --help`."""

_HELP = "Design polyomino calendar puzzles, and prove what cannot be designed."
_SETTINGS: dict[str, Any] = {
    "rich_markup_mode": None,
    "context_settings": {"help_option_names": ["-h", "--help"], "max_content_width": 110},
}


class _ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            rows = [(name.ljust(width), self.commands[name].short_help) for name in names if name in self.commands]
            if rows:
                formatter.write(f"\nCommands: {job}\n")
                with formatter.indentation():
                    formatter.write_dl(rows)


def build_app(arguments: Sequence[str]) -> TyperGroup:
    """Holds only the command that the arguments name, if they name one, so that nothing else is imported."""
    version = TyperOption(
        param_decls=["--version"], is_flag=True, is_eager=True, callback=_show_version, help="Show the version."
    )
    app = _ByJob(help=_HELP, params=[version], no_args_is_help=True, **_SETTINGS)
    groups = {
        name: TyperGroup(name=name, help=text, short_help=text, no_args_is_help=True, **_SETTINGS)
        for name, text in GROUPS.items()
    }
    named = [name for name in COMMANDS if name.split()[0] in arguments[:1]]
    for name in named or COMMANDS:
        group, _, word = name.rpartition(" ")
        function = pkgutil.resolve_name(f"calsynth.cli.{COMMANDS[name]}")
        groups.get(group, app).add_command(Command(word, function, **_SETTINGS))
        if group:
            app.add_command(groups[group])
    return app


def _show_version(context: Any, option: Any, wanted: bool) -> None:
    if wanted:
        print(f"calsynth {__version__}")
        raise typer.Exit
