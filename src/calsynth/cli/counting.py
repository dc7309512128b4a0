"""`count`."""

import enum
import math
from collections.abc import Mapping
from typing import Annotated, Any

from typer import Option

from calsynth.cli.flags import DateFlags, SetFlags, TimeLimit
from calsynth.cli.output import Exit, Output, counted, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.sets import SetFiles, named_sets
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.collections import size_profile
from calsynth.model.errors import listing
from calsynth.model.files import located
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.stopping import stoppable
from calsynth.render.tables import table_lines


class Figure(enum.Enum):
    total = "total"
    fewest = "fewest"
    most = "most"
    spread = "spread"


def count_command(
    given: SetFlags,
    dates: DateFlags,
    output: Output,
    files: SetFiles = None,
    rank_by: Annotated[
        Figure, Option(help="What orders several sets, lowest first. The spread is most / fewest.")
    ] = Figure.total,
    time_limit: TimeLimit = None,
) -> Exit:
    """Count the tilings of every date, or rank several sets by them."""
    sets, budget = named_sets(given, files), Budget(time_limit)
    if len(sets) > 1:
        return _rank(sets, dates, rank_by.value, budget, output)
    (puzzle,) = sets.values()
    targets = puzzle.all_targets if dates.dates is None else dates.targets(puzzle)
    counts = count_tilings(puzzle, puzzle.pieces, targets, budget=budget)
    seconds = budget.elapsed
    impossible = {target: counts.pop(target) for target in targets if puzzle.is_impossible(target)}
    total, width = sum(counts.values()), max(map(len, targets)) + 2
    lines = [f"{target:{width}}{count}" for target, count in counts.items()]
    lines += [f"{target:{width}}{count:<{width - 1}} impossible" for target, count in impossible.items()]
    summary = f"{counted(total, 'tiling')} of {counted(len(counts), 'real target')}"
    lines.append(f"{summary}, counted in {seconds:.3f} s; {puzzle.flip_rule}.")
    if len(counts) > 1:
        fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
        lines.append(f"{fewest} has the fewest, {counts[fewest]:,}, and {most} the most, {counts[most]:,}.")
    output.report({"total": total, "seconds": seconds, "counts": counts, "impossible": impossible}, "\n".join(lines))
    return Exit.DONE


def _rank(sets: Mapping[str, Puzzle], dates: DateFlags, figure: str, budget: Budget, output: Output) -> Exit:
    """Sets that leave targets unsolved come last."""
    for name, puzzle in sets.items():
        with located(name):
            puzzle.check_area(puzzle.pieces)
    ranking: list[dict[str, Any]] = []
    with stoppable() as stop, live_progress() as progress:
        for name, puzzle in sets.items():
            budget.check()
            counts = count_tilings(puzzle, puzzle.pieces, dates.targets(puzzle), budget=budget)
            ranking.append({"set": name, "pieces": list(map(str, puzzle.pieces))} | _figures(counts))
            progress({"counted": f"{len(ranking)}/{len(sets)}"})
    uncounted = list(sets)[len(ranking) :]
    ranking.sort(key=lambda entry: (entry["unsolved"], math.inf if entry[figure] is None else entry[figure]))
    columns = ("total", "fewest", "fewest_on", "most", "most_on", "spread", "unsolved")
    rows = [
        (rank, entry["set"], size_profile(sets[entry["set"]].pieces), *map(entry.get, columns))
        for rank, entry in enumerate(ranking, 1)
    ]
    lines = table_lines(("rank", "set", "sizes", *(column.split("_")[-1] for column in columns)), rows)
    lines += [f"Not counted before the stop: {listing(uncounted)}."] * bool(uncounted)
    record = {"ranking": ranking, "uncounted": uncounted, "seconds": budget.elapsed, "interrupted": stop.interrupted}
    output.report(record, "\n".join(lines))
    return exit_code("unknown" if uncounted else "found", stop.interrupted)


def _figures(counts: Mapping[Target, int]) -> dict[str, Any]:
    fewest, most = min(counts, key=counts.__getitem__), max(counts, key=counts.__getitem__)
    return {
        "total": sum(counts.values()),
        "fewest": counts[fewest],
        "fewest_on": fewest,
        "most": counts[most],
        "most_on": most,
        "spread": counts[most] / counts[fewest] if counts[fewest] else None,
        "unsolved": sum(not count for count in counts.values()),
    }
