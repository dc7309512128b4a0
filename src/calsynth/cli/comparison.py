"""`compare`."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.comparison_flags import CaseFlags, ContestantFlags, whole_numbers
from calsynth.cli.keeping import Extent, Reach
from calsynth.cli.output import Exit, Output, complain, exit_code, safe_place
from calsynth.cli.progress import live_progress
from calsynth.cli.study_files import read_study
from calsynth.jobs.runs import JobOptions
from calsynth.model.errors import InputError
from calsynth.render.plots import check_plottable
from calsynth.render.tables import check_table_name, table_lines, write_csv
from calsynth.studies.comparison import COLUMNS, Comparison, Contradiction, check_scatter, compare, mode_of

_HEADINGS = {
    "puzzle": "board",
    "piece_count": "pieces",
    "question": "question",
    "method": "method",
    "seed": "seed",
    "status": "status",
    "found_by": "by",
    "value": "value",
    "upper_bound": "bound",
    "rounds": "rounds",
    "conflicts": "conflicts",
    "dates_used": "dates",
    "variables": "variables",
    "clauses": "clauses",
    "cpu_seconds": "CPU s",
    "peak_mb": "peak MB",
    "par2": "PAR-2",
}


def compare_command(
    pieces: Annotated[
        list[str], Option(metavar="K,…", help="Numbers of pieces. On the ladder, also fewest or fewest-1.")
    ],
    cases: CaseFlags,
    contestants: ContestantFlags,
    where: JobOptions,
    output: Output,
    study: Annotated[
        Path | None,
        Argument(metavar="[STUDY]", help="A TOML file with a key for each flag.", is_eager=True, callback=read_study),
    ] = None,
    seed: Annotated[list[str] | None, Option(metavar="N,…", help="Seeds for the methods.  [default: 0]")] = None,
    run_time: Annotated[float, Option(metavar="SECONDS", help="The CPU time for each run.")] = 60.0,
    run_memory: Annotated[int, Option(metavar="MB", help="The memory limit for each run.")] = 4096,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Save a row for each run as CSV.")] = None,
    table: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Save the scores as .tex, .md or .csv. May be repeated.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Save a cactus plot as .png, .svg or .pdf.")] = None,
    scatter: Annotated[Path | None, Option(metavar="FILE", help="Save a scatter plot of two methods.")] = None,
    versus: Annotated[
        list[str] | None, Option(metavar="METHOD", help="Given twice, those two.  [default: the best two]")
    ] = None,
) -> Exit:
    """Compare encodings, back ends, modes and methods on the same questions."""
    if output.output and output.output.suffix.lower() == ".csv":
        raise InputError("-o saves JSON; for CSV use --csv")
    questions, methods = cases.questions(pieces), contestants.methods()
    for path in filter(None, [plot, scatter]):
        check_plottable(path)
    for path in table or ():
        check_table_name(path)
    if versus and not scatter:
        raise InputError("--versus needs --scatter")
    if scatter:
        check_scatter(versus or list(methods)[:2], list(methods))
    try:
        with live_progress() as progress:
            comparison = compare(
                questions,
                methods,
                whole_numbers("--seed", seed) or [0],
                run_time=run_time,
                run_memory=run_memory,
                jobs=where,
                progress=progress,
            )
    except Contradiction as contradiction:
        comparison = contradiction.comparison
    output.report(comparison, _lines(comparison))
    if comparison.error:
        complain(comparison.error)
    if comparison.rows:
        place = partial(safe_place, extent=Extent(Reach.PART if comparison.missing else Reach.SETTLED))
        if csv:
            write_csv(place(csv), COLUMNS, [[record[key] for key in COLUMNS] for record in comparison.records()])
        for path in table or ():
            comparison.save_table(place(path))
        if plot:
            comparison.save_cactus(place(plot))
        if scatter and (versus or len(comparison.ranking()) > 1):
            comparison.save_scatter(place(scatter), versus or ())
    if comparison.interrupted:
        return Exit.INTERRUPTED
    return exit_code(comparison.status)


def _lines(comparison: Comparison) -> Iterator[str]:
    records = comparison.records()
    if records:
        keys = [key for key in _HEADINGS if any(record[key] is not None for record in records)]
        if all(record["puzzle"] in record["question"] for record in records):
            keys = [key for key in keys if key not in ("puzzle", "piece_count")]
        yield from table_lines([_HEADINGS[key] for key in keys], [[record[key] for key in keys] for record in records])
        yield ""
        yield comparison.caption()
        yield from table_lines(*comparison.score_table())
        yield from _by_mode(comparison)
    yield from dict.fromkeys(
        f"{row.method}, {row.trial.status}: {row.trial.note.splitlines()[-1]}"
        for row in comparison.rows
        if row.trial.note and row.trial.status in ("crash", "unsupported", "unknown")
    )
    if comparison.missing:
        yield f"Runs not done: {comparison.missing}."
    if comparison.note:
        yield comparison.note


def _by_mode(comparison: Comparison) -> Iterator[str]:
    """The mean PAR-2 again, with a column for each mode."""
    modes = {name: mode for name, options in comparison.methods.items() if (mode := mode_of(options))}
    table: dict[str, dict[str, float]] = {}
    for name, *_, par2 in comparison.ranking():
        if name in modes:
            parts, space, options = name.partition(" ")
            table.setdefault(parts.removesuffix(f"/{modes[name]}") + space + options, {})[modes[name]] = par2
    if any(len(line) > 1 for line in table.values()):
        columns = list(dict.fromkeys(modes.values()))
        yield ""
        yield from table_lines(
            ["mean PAR-2", *columns], [[name, *map(line.get, columns)] for name, line in table.items()]
        )
