"""`bound refusals`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

from calsynth.cli.flags import PuzzleFlags, RefusalFlags, parse_range
from calsynth.cli.output import Exit, Output, exit_code
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
from calsynth.model.errors import InputError, listing
from calsynth.render.tables import table_lines
from calsynth.studies.hunt import SETS_PER_RUN, hunt_refusals
from calsynth.studies.hunt_runs import METHODS
from calsynth.studies.refusals import Refusals


def refusals_command(
    given: PuzzleFlags,
    jobs: JobOptions,
    output: Output,
    pieces: Annotated[str, Option(metavar="A-B", help="How many pieces a set may have.")] = "7-20",
    forbid: Annotated[
        str | None, Option(metavar="LIST", help="The dates to refuse.", show_default="the impossible ones")
    ] = None,
    runs: Annotated[int, Option(metavar="N", help="How many runs, each with its own seed.")] = 3,
    effort: Annotated[int, Option(metavar="SETS", help="How many sets each run scores.")] = SETS_PER_RUN,
    method: Annotated[str, Option(metavar="|".join(METHODS), help="The local search.")] = "climb",
) -> Exit:
    """Hunt for the sets that refuse the most dates, with any number of pieces."""
    puzzle = given.load()
    low, high = parse_range(pieces, "--pieces")
    if not 1 <= low <= puzzle.area:
        raise InputError(f"this board takes 1 to {puzzle.area} pieces, not {pieces}; give another range with --pieces")
    forbidden = RefusalFlags(forbid is None, forbid).forbidden(puzzle)
    counts = range(low, min(high or puzzle.area, puzzle.area) + 1)
    with live_progress() as progress:
        refusals = hunt_refusals(
            puzzle, counts, forbidden, runs, jobs, sets_per_run=effort, method=method, progress=progress
        )
    output.report(refusals, *_lines(refusals))
    return exit_code(refusals.status, refusals.interrupted)


def _lines(refusals: Refusals) -> Iterator[str]:
    question, counts = refusals.question, refusals.counts
    yield (
        f"{refusals.status}: {counts[0]} to {counts[-1]} pieces tiling {len(question.required)} targets of "
        f"{question.puzzle.name} and refusing {len(question.forbidden)} ({question.puzzle.flip_rule})"
    )
    rows = [
        (number, len(each.pieces), ", ".join(each.rejected), listing(each.unsolved), " ".join(map(str, each.pieces)))
        for number, each in enumerate(refusals.refusers + refusals.near_misses, 1)
    ]
    yield from table_lines(("set", "pieces", "refuses", "misses", "shapes"), rows) if rows else ()
    for search, effort in refusals.effort.items():
        yield f"{search}: {effort.sets_scored:,} sets scored in {effort.cpu_seconds:,.0f} CPU seconds."
    yield from filter(None, [refusals.note, not refusals.effort and "No run was finished."])
