"""`difficulty` and `extreme`."""

import enum
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.answers import report_answer
from calsynth.cli.flags import DateFlags, PieceCount, SetFlags, TilingFlags
from calsynth.cli.keeping import Extent, Reach
from calsynth.cli.output import Exit, Output, exit_code, safe_place
from calsynth.cli.progress import live_progress
from calsynth.cli.sets import SetFiles, named_sets, refuse_sharding_of_one_set, shared_targets
from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler
from calsynth.model.collections import size_profile
from calsynth.model.errors import listing
from calsynth.model.puzzles import Puzzle
from calsynth.render.tables import table_lines, write_csv
from calsynth.studies.difficulty import Difficulty
from calsynth.studies.extremes import find_extreme
from calsynth.studies.ranking import Ranking, difficulty_table, rank_sets
from calsynth.synth.options import Options

_DATE_COLUMNS = ("target", "nodes", "tilings", "difficulty")
_SET_COLUMNS = ("rank", "set", "sizes", "minimum", "mean", "maximum", "hardest date", "unsolved")


class Aim(enum.Enum):
    easiest = "easiest"
    hardest = "hardest"
    evenest = "evenest"
    narrowest = "narrowest"


def difficulty_command(
    given: SetFlags,
    dates: DateFlags,
    where: JobOptions,
    output: Output,
    files: SetFiles = None,
    csv: Annotated[Path | None, Option(metavar="FILE", help="Save a row for each set and date.")] = None,
) -> Exit:
    """Measure search nodes per tiling: date by date for one set, and as a ranking for several."""
    sets = named_sets(given, files)
    if len(sets) == 1:
        refuse_sharding_of_one_set(where)
    targets = shared_targets(sets, dates)
    with live_progress() as progress:
        ranking = rank_sets(sets, targets, progress=progress, **vars(where))
    measured = ranking.difficulties
    output.report(difficulty_table(sets, targets, ranking), "\n".join(_lines(sets, ranking)))
    if csv and measured:
        place = safe_place(csv, Extent(Reach.PART if ranking.unmeasured else Reach.SETTLED))
        write_csv(place, ("set", *_DATE_COLUMNS), [(name, *row) for name in measured for row in _rows(measured[name])])
    return exit_code("unknown" if ranking.unmeasured else "found", ranking.interrupted)


def extreme_command(
    aim: Annotated[
        Aim, Argument(metavar="AIM", help="easiest, hardest or evenest in difficulty; narrowest in tilings.")
    ],
    pieces: PieceCount,
    asked: TilingFlags,
    options: Options,
    output: Output,
    climbs: Annotated[int, Option(metavar="N", help="How many sets to climb from.")] = 8,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
) -> Exit:
    """Search for the easiest, the hardest or the most even set."""
    with live_progress() as progress:
        answer = find_extreme(
            asked.question(pieces),
            aim.value,
            options,
            climbs=climbs,
            ledger=ledger,
            scheduler=scheduler,
            progress=progress,
        )
    return report_answer(answer, output)


def _rows(difficulty: Difficulty) -> list[tuple[object, ...]]:
    return [(target, *effort, difficulty.by_target.get(target)) for target, effort in difficulty.efforts.items()]


def _lines(sets: dict[str, Puzzle], ranking: Ranking) -> Iterator[str]:
    measured = ranking.difficulties
    if len(sets) == len(measured) == 1:
        (only,) = measured.values()
        yield from table_lines(_DATE_COLUMNS, _rows(only))
        if only.by_target:
            ends = f"from {only.minimum:,.1f} on {only.easiest} to {only.maximum:,.1f} on {only.hardest}"
            yield f"Mean difficulty {only.mean:,.1f}, {ends}."
        if only.unsolved:
            yield f"Left out for having no tiling: {listing(only.unsolved)}."
    elif measured:
        rows = [
            (rank, name, size_profile(sets[name].pieces), d.minimum, d.mean, d.maximum, d.hardest, len(d.unsolved))
            for rank, (name, d) in enumerate(measured.items(), 1)
        ]
        yield from table_lines(_SET_COLUMNS, rows)
        if means := [d.mean for d in measured.values() if d.mean is not None]:
            spread = f"{min(means):,.1f} to {max(means):,.1f}, with a median of {statistics.median(means):,.1f}"
            yield f"Means run from {spread}; measured in {ranking.seconds:.1f} s."
    if ranking.unmeasured:
        yield f"Not measured in time: {listing(ranking.unmeasured)}."
