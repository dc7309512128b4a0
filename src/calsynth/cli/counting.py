"""`count`."""

import enum
from typing import Annotated

from typer import Option

from calsynth.cli.flags import DateFlags, SetFlags
from calsynth.cli.output import Exit, Output, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.sets import SetFiles, named_sets, refuse_sharding_of_one_set, shared_targets
from calsynth.jobs.runs import JobOptions
from calsynth.model.budget import Budget
from calsynth.model.collections import size_profile
from calsynth.model.errors import counted, listing
from calsynth.model.puzzles import Puzzle
from calsynth.render.tables import table_lines
from calsynth.studies.counting import count_by_target
from calsynth.studies.ranking import rank_by_tilings


class Figure(enum.Enum):
    total = "total"
    fewest = "fewest"
    most = "most"
    spread = "spread"


def count_command(
    given: SetFlags,
    dates: DateFlags,
    where: JobOptions,
    output: Output,
    files: SetFiles = None,
    rank_by: Annotated[
        Figure, Option(help="What orders several sets, lowest first. The spread is most / fewest.")
    ] = Figure.total,
) -> Exit:
    """Count the tilings of every date, or rank several sets by them."""
    sets = named_sets(given, files)
    if len(sets) > 1:
        return _rank(sets, dates, rank_by.value, where, output)
    refuse_sharding_of_one_set(where)
    (puzzle,) = sets.values()
    targets = puzzle.all_targets if dates.dates is None else dates.targets(puzzle)
    result = count_by_target(puzzle, targets, Budget(where.time_limit))
    counts, width = result.counts, max(map(len, targets)) + 2
    lines = [f"{target:{width}}{count}" for target, count in counts.items()]
    lines += [f"{target:{width}}{count:<{width - 1}} impossible" for target, count in result.impossible.items()]
    summary = f"{counted(result.total, 'tiling')} of {counted(len(counts), 'real target')}"
    lines.append(f"{summary}, counted in {result.seconds:.3f} s; {puzzle.flip_rule}.")
    if len(counts) > 1:
        fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
        lines.append(f"{fewest} has the fewest, {counts[fewest]:,}, and {most} the most, {counts[most]:,}.")
    output.report(result, "\n".join(lines))
    return Exit.DONE


def _rank(sets: dict[str, Puzzle], dates: DateFlags, figure: str, where: JobOptions, output: Output) -> Exit:
    with live_progress() as progress:
        table = rank_by_tilings(sets, shared_targets(sets, dates), figure, where, progress)
    columns = ("total", "fewest", "fewest_on", "most", "most_on", "spread", "unsolved")
    rows = [
        (rank, entry["set"], size_profile(sets[entry["set"]].pieces), *map(entry.get, columns))
        for rank, entry in enumerate(table.ranking, 1)
    ]
    lines = table_lines(("rank", "set", "sizes", *(column.split("_")[-1] for column in columns)), rows)
    if table.unmeasured:
        lines.append(f"Not counted before the stop: {listing(table.unmeasured)}.")
    output.report(table, "\n".join(lines))
    return exit_code("unknown" if table.unmeasured else "found", table.interrupted)
