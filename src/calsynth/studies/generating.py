"""Where a generator's runs end, stalled or not."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from calsynth.jobs.processes import streams
from calsynth.model.answer_files import question_record
from calsynth.model.budget import Budget
from calsynth.model.collections import size_profiles
from calsynth.model.errors import CalsynthError, InputError, unknown_name
from calsynth.model.formats import RUNS_FORMAT
from calsynth.model.limits import MAX_GENERATOR_RUNS, check_limit, check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.certify import certify_in_time
from calsynth.synth.generators.restarts import GENERATORS, KEPT_DO_NOT_FIT
from calsynth.synth.generators.workbench import Workbench
from calsynth.synth.methods import refuse_all_but_tiling
from calsynth.synth.options import Options


@dataclass(frozen=True)
class Runs:
    endings: tuple[Pieces, ...]
    """The last set of each finished run. Each is verified to solve every target, with fillers if it lacks area."""
    seconds: float
    interrupted: bool


def generate(question: Question, runs: int, options: Options, *, progress: Progress = silent) -> Runs:
    """Independent runs of `options.method`. A run depends on the seed and its number, but not on the jobs."""
    if options.method not in GENERATORS:
        raise unknown_name("generator", options.method, GENERATORS)
    check_positive(runs, "--runs")
    check_limit(runs, MAX_GENERATOR_RUNS, "runs")
    refuse_all_but_tiling(options.method, question)
    budget, puzzle = Budget(options.time_limit), question.puzzle

    def work(number: int) -> Iterator[Pieces]:
        bench = Workbench(question, (options.seed, number), budget)
        if not 0 < bench.count <= bench.area:
            raise InputError(f"{bench.count} free pieces cannot share {bench.area} cells")
        if not bench.solves(()):
            raise InputError(KEPT_DO_NOT_FIT)
        pieces = canonical_set(question.keep + GENERATORS[options.method](bench), puzzle.grid, puzzle.flip)
        if certify_in_time(ending_question(question, pieces), pieces, options.method).status != "found":
            raise CalsynthError(f"{options.method} ended at a set that fails a target: {' '.join(map(str, pieces))}")
        yield pieces

    endings = {}
    with stoppable() as stop:
        for number, pieces in streams(work, range(runs), options.jobs, budget):
            endings[number] = pieces
            progress({"runs": f"{len(endings)}/{runs}"})
    return Runs(tuple(endings[number] for number in sorted(endings)), budget.elapsed, stop.interrupted)


def ending_question(question: Question, pieces: Pieces) -> Question:
    """What a set does wherever its run ends."""
    return Question(question.puzzle, len(pieces), required=question.required, fit=True, keep=question.keep)


def runs_record(question: Question, method: str, runs: Runs) -> dict[str, Any]:
    return {
        "format": RUNS_FORMAT,
        "method": method,
        "seconds": round(runs.seconds, 3),
        "interrupted": runs.interrupted,
        "profiles": size_profiles(runs.endings),
        "question": question_record(question),
        "endings": [list(map(str, ending)) for ending in runs.endings],
    }
