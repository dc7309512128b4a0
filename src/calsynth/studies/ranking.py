"""Many sets in order: of difficulty, or of their numbers of tilings."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal

from calsynth.jobs.runs import JobOptions, LedgerFile, Run, Scheduler, run_shards
from calsynth.kernel.effort import Effort
from calsynth.kernel.tiling import count_tilings
from calsynth.model.answers import Provenance
from calsynth.model.budget import Budget
from calsynth.model.files import located
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzle_files import puzzle_record
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.results import Stored
from calsynth.studies.difficulty import Difficulty, measure_difficulty

Targets = Sequence[Target] | None
"""None stands for all the real targets of each set's board."""
Figures = dict[str, Any]


@dataclass(frozen=True)
class Ranking:
    difficulties: Mapping[str, Difficulty]
    """By the sets' names, the lowest mean first. Sets that leave a target unsolved come last."""
    unmeasured: tuple[str, ...]
    """The sets that a time limit or Ctrl-C left out."""
    seconds: float
    interrupted: bool


@dataclass(frozen=True)
class SetTable(Stored):
    """A ranking as it is stored."""

    measure: Literal["difficulty", "tilings"]
    ranking: tuple[Figures, ...]
    """For each set its name, its pieces, the place of its board in `boards`, and its figures."""
    unmeasured: tuple[str, ...]
    boards: tuple[Puzzle, ...] = ()
    """Files of format 1 do not have them."""
    targets: tuple[Target, ...] | None = None
    ranked_by: str | None = None
    """The figure that orders the sets."""
    seconds: float = 0.0
    interrupted: bool = False
    provenance: Provenance | None = None

    kind: ClassVar[str] = "ranking"

    def summary(self) -> dict[str, Any]:
        return {"status": "unknown" if self.unmeasured else "found"}


def rank_sets(
    sets: Mapping[str, Puzzle],
    targets: Targets = None,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Ranking:
    """Measures the difficulty of each named puzzle's pieces on the targets, by default on all its real ones."""
    clock, names = Budget(), list(sets)
    options = JobOptions(jobs=jobs, ledger=ledger, scheduler=scheduler, time_limit=time_limit)
    run = _measure_each("difficulty", _efforts, sets, targets, options, progress)
    measured = {
        names[number]: Difficulty({target: Effort(*effort) for target, effort in shard.result.items()})
        for number, shard in run.finished.items()
    }
    ranked = sorted(measured.items(), key=lambda item: (len(item[1].unsolved), item[1].mean or 0))
    return Ranking(dict(ranked), tuple(names[number] for number in run.missing), clock.elapsed, run.interrupted)


def difficulty_table(sets: Mapping[str, Puzzle], targets: Targets, ranking: Ranking) -> SetTable:
    figures = {name: difficulty_figures(each) for name, each in ranking.difficulties.items()}
    if len(sets) == 1:
        figures = {name: figures[name] | {"by_target": each.by_target} for name, each in ranking.difficulties.items()}
    table = _table("difficulty", sets, targets, figures)
    return replace(table, ranked_by="mean", seconds=ranking.seconds, interrupted=ranking.interrupted)


def rank_by_tilings(
    sets: Mapping[str, Puzzle], targets: Targets, figure: str, options: JobOptions, progress: Progress = silent
) -> SetTable:
    """`figure` is a key of `tiling_figures`."""
    clock, names = Budget(), list(sets)
    run = _measure_each("tilings", tiling_figures, sets, targets, options, progress)
    ranked = sorted(run.finished.values(), key=lambda shard: place_of(shard.result, figure))
    table = _table("tilings", sets, targets, {names[shard.number]: shard.result for shard in ranked})
    return replace(table, ranked_by=figure, seconds=clock.elapsed, interrupted=run.interrupted)


def place_of(figures: Figures, figure: str) -> tuple[int, float]:
    """The lowest comes first, and sets that leave targets unsolved come last."""
    unsolved = figures["unsolved"] if isinstance(figures["unsolved"], int) else len(figures["unsolved"])
    return unsolved, math.inf if figures[figure] is None else figures[figure]


def difficulty_figures(difficulty: Difficulty) -> Figures:
    figures = {name: getattr(difficulty, name) for name in ("minimum", "mean", "maximum", "easiest", "hardest")}
    return figures | {"unsolved": list(difficulty.unsolved)}


def tiling_figures(puzzle: Puzzle, targets: Targets, budget: Budget) -> Figures:
    counts = count_tilings(puzzle, puzzle.pieces, puzzle.targets if targets is None else targets, budget=budget)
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


def _efforts(puzzle: Puzzle, targets: Targets, budget: Budget) -> Figures:
    return dict(measure_difficulty(puzzle, puzzle.pieces, targets, budget=budget).efforts)


def _measure_each(
    work: str,
    measure: Callable[[Puzzle, Targets, Budget], Figures],
    sets: Mapping[str, Puzzle],
    targets: Targets,
    options: JobOptions,
    progress: Progress,
) -> Run:
    for name, puzzle in sets.items():
        with located(name):
            puzzle.check_area(puzzle.pieces)
    puzzles = list(sets.values())
    identity = {"work": work, "targets": targets, "sets": list(map(puzzle_record, puzzles)) if options.ledger else None}
    task = partial(_measure_one, measure, puzzles, targets)
    run = run_shards(task, range(len(puzzles)), identity, options, progress=progress)
    run.check()
    return run


def _measure_one(
    measure: Callable[[Puzzle, Targets, Budget], Figures],
    puzzles: Sequence[Puzzle],
    targets: Targets,
    number: int,
    budget: Budget,
) -> Figures:
    return measure(puzzles[number], targets, budget)


def _table(measure: Any, sets: Mapping[str, Puzzle], targets: Targets, figures: Mapping[str, Figures]) -> SetTable:
    boards: dict[Puzzle, int] = {}
    rows = []
    for name, own in figures.items():
        board = boards.setdefault(replace(sets[name], pieces=()), len(boards))
        rows.append({"set": name, "pieces": list(map(str, sets[name].pieces)), "board": board} | own)
    unmeasured = tuple(name for name in sets if name not in figures)
    chosen = None if targets is None else tuple(targets)
    return SetTable(measure, tuple(rows), unmeasured, tuple(boards), chosen, provenance=Provenance(method="kernel"))
