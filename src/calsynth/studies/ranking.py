"""Many sets in order of difficulty."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from calsynth.jobs.processes import streams
from calsynth.model.budget import Budget
from calsynth.model.files import located
from calsynth.model.formats import RANKING_FORMAT
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.stopping import stoppable
from calsynth.studies.difficulty import Difficulty, measure_difficulty


@dataclass(frozen=True)
class Ranking:
    difficulties: Mapping[str, Difficulty]
    """By the sets' names, the lowest mean first. Sets that leave a target unsolved come last."""
    unmeasured: tuple[str, ...]
    """The sets that a time limit or Ctrl-C left out."""
    seconds: float
    interrupted: bool


def rank_sets(
    sets: Mapping[str, Puzzle],
    targets: Sequence[Target] | None = None,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> Ranking:
    """Measures the pieces of each named puzzle on the targets, by default on all its real ones."""
    budget, names = Budget(time_limit), list(sets)
    for name, puzzle in sets.items():
        with located(name):
            puzzle.check_area(puzzle.pieces)

    def work(name: str) -> Iterator[Difficulty]:
        yield measure_difficulty(sets[name], sets[name].pieces, targets)

    measured: dict[int, Difficulty] = {}
    with stoppable() as stop:
        for index, difficulty in streams(work, names, jobs, budget):
            measured[index] = difficulty
            progress({"measured": f"{len(measured)}/{len(names)}"})
    order = sorted(measured, key=lambda index: (len(measured[index].unsolved), measured[index].mean or 0, index))
    unmeasured = tuple(name for index, name in enumerate(names) if index not in measured)
    return Ranking({names[index]: measured[index] for index in order}, unmeasured, budget.elapsed, stop.interrupted)


def ranking_record(sets: Mapping[str, Puzzle], ranking: Ranking) -> dict[str, Any]:
    figures = ("minimum", "mean", "maximum", "easiest", "hardest", "unsolved", *["by_target"] * (len(sets) == 1))
    return {
        "format": RANKING_FORMAT,
        "interrupted": ranking.interrupted,
        "seconds": round(ranking.seconds, 3),
        "unmeasured": ranking.unmeasured,
        "ranking": [
            {"set": name, "pieces": list(map(str, sets[name].pieces))} | {key: getattr(each, key) for key in figures}
            for name, each in ranking.difficulties.items()
        ],
    }
