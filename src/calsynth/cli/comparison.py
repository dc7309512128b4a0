"""`compare`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from calsynth.cli.comparison_flags import CaseFlags, ContestantFlags, whole_numbers
from calsynth.cli.flags import PieceCount
from calsynth.cli.output import Exit, Output, complain
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
from calsynth.model.errors import InputError
from calsynth.render.cactus import check_plottable, save_cactus
from calsynth.render.tables import table_lines, write_csv
from calsynth.studies.comparison import COLUMNS, Comparison, Contradiction, compare, mode_of

_HEADINGS = {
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
    pieces: PieceCount,
    cases: CaseFlags,
    contestants: ContestantFlags,
    where: JobOptions,
    output: Output,
    seed: Annotated[list[str] | None, Option(metavar="N,…", help="Seeds for the methods.  [default: 0]")] = None,
    run_time: Annotated[float, Option(metavar="SECONDS", help="The CPU time for each run.")] = 60.0,
    run_memory: Annotated[int, Option(metavar="MB", help="The memory limit for each run.")] = 4096,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Save the table as CSV.")] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Save a cactus plot as .png, .svg or .pdf.")] = None,
) -> Exit:
    """Compare encodings, back ends, modes and methods on the same questions."""
    if output.output and output.output.suffix.lower() == ".csv":
        raise InputError("-o saves JSON; for CSV use --csv")
    if plot:
        check_plottable(plot)
    try:
        with live_progress() as progress:
            comparison = compare(
                cases.questions(pieces),
                contestants.methods(),
                whole_numbers("--seed", seed) or [0],
                run_time=run_time,
                run_memory=run_memory,
                jobs=where,
                progress=progress,
            )
    except Contradiction as contradiction:
        comparison = contradiction.comparison
    _report(comparison, output, csv, plot)
    if comparison.interrupted:
        return Exit.INTERRUPTED
    return Exit.UNKNOWN if comparison.missing or comparison.error else Exit.DONE


def _report(comparison: Comparison, output: Output, csv: Path | None, plot: Path | None) -> None:
    output.report(comparison, *_lines(comparison))
    if comparison.error:
        complain(comparison.error)
    if csv:
        write_csv(csv, COLUMNS, [[record[key] for key in COLUMNS] for record in comparison.records()])
    if plot and comparison.rows:
        settled = [row for row in comparison.rows if row.trial.settled]
        ranking = comparison.ranking()
        seconds = {method: [row.par2 for row in settled if row.method == method] for method, *_ in ranking}
        save_cactus(plot, seconds, max(runs for _, runs, *_ in ranking), comparison.run_time)


def _lines(comparison: Comparison) -> Iterator[str]:
    records = comparison.records()
    if records:
        keys = [key for key in _HEADINGS if any(record[key] is not None for record in records)]
        yield from table_lines([_HEADINGS[key] for key in keys], [[record[key] for key in keys] for record in records])
        yield ""
        yield from table_lines(("method", "runs", "settled", "mean PAR-2"), comparison.ranking())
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
