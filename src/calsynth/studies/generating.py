"""Where a generator's runs end, whether or not they reach an answer."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler, run_shards
from calsynth.model.answers import Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection, size_profiles
from calsynth.model.errors import CalsynthError, InputError, unknown_name
from calsynth.model.limits import MAX_GENERATOR_RUNS, check_limit, check_positive
from calsynth.model.piece_text import parse_pieces
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.results import Stored
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.certify import certify_in_time
from calsynth.synth.generators.restarts import GENERATORS, KEPT_DO_NOT_FIT
from calsynth.synth.generators.workbench import Workbench
from calsynth.synth.methods import refuse_all_but_tiling
from calsynth.synth.options import Options


@dataclass(frozen=True)
class Runs(Stored):
    endings: tuple[Pieces, ...]
    """The last set of each finished run. Each is verified to solve every target, with fillers if it lacks area."""
    seconds: float
    interrupted: bool
    question: Question | None = None
    status: Status = "found"
    """`unknown` if some runs were not made."""
    provenance: Provenance | None = None

    kind: ClassVar[str] = "runs"

    def summary(self) -> dict[str, Any]:
        return {"profiles": size_profiles(self.endings)}

    def sets_to_play(self) -> Collection:
        if not self.question:
            raise InputError("the key 'question' is missing")
        return Collection(self.question, "unknown", self.endings)


def generate(
    question: Question,
    runs: int,
    options: Options,
    *,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Runs:
    """Independent runs of `options.method`. A run depends on the seed and its number, but not on the jobs."""
    method, seed, clock = options.method, options.seed, Budget()
    if method not in GENERATORS:
        raise unknown_name("generator", method, GENERATORS)
    check_positive(runs, "--runs")
    check_limit(runs, MAX_GENERATOR_RUNS, "runs")
    refuse_all_but_tiling(method, question)
    where = JobOptions(jobs=options.jobs, ledger=ledger, scheduler=scheduler, time_limit=options.time_limit)
    identity = {"work": method, "question": question_record(question), "seed": seed}
    run = run_shards(partial(_ending, question, method, seed), range(runs), identity, where, progress=progress)
    run.check()
    endings = tuple(parse_pieces(shard.result, question.puzzle.grid) for shard in run.finished.values())
    status: Status = "unknown" if run.missing else "found"
    return Runs(endings, clock.elapsed, run.interrupted, question, status, Provenance(seed=seed, method=method))


def ending_question(question: Question, pieces: Pieces) -> Question:
    """What a set does wherever its run ends."""
    return Question(question.puzzle, len(pieces), required=question.required, fit=True, keep=question.keep)


def _ending(question: Question, method: str, seed: int, number: int, budget: Budget) -> list[str]:
    bench, puzzle = Workbench(question, (seed, number), budget), question.puzzle
    if not 0 < bench.count <= bench.area:
        raise InputError(f"{bench.count} free pieces cannot share {bench.area} cells")
    if not bench.solves(()):
        raise InputError(KEPT_DO_NOT_FIT)
    pieces = canonical_set(question.keep + GENERATORS[method](bench), puzzle.grid, puzzle.flip)
    if certify_in_time(ending_question(question, pieces), pieces, method).status != "found":
        raise CalsynthError(f"{method} ended at a set that fails a target: {' '.join(map(str, pieces))}")
    return list(map(str, pieces))
