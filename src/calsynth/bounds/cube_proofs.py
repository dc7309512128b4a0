"""Runs cube-and-conquer, keeps its record, and checks one. The record has hashes in place of the proofs."""

import random
import zlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass, fields
from functools import partial

from calsynth import __version__
from calsynth.backends.provers import prover_command
from calsynth.bounds.cubes import HasASet, Shard, cubes_of, forget_cubes, run_shard
from calsynth.bounds.proof_files import ProofVerdict
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.model.answer_files import question_from_record, question_record
from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError, listing
from calsynth.model.files import FilePath
from calsynth.model.formats import CUBES_FORMAT
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.records import Record, check_format, needed, save_json, whole_numbers
from calsynth.synth.census.records import Census
from calsynth.synth.census.running import scope_of

_COLUMNS = [field.name for field in fields(Shard)]


@dataclass(frozen=True)
class CubeRecord:
    question: Question
    largest: tuple[int, int] | None
    shards: Mapping[int, Shard]


def prove_by_cubes(
    question: Question,
    path: FilePath,
    options: JobOptions | None = None,
    *,
    largest: tuple[int, int] | None = None,
    prover: str | None = None,
    progress: Progress = silent,
) -> Evidence:
    """Refutes every cube, checks each proof, and saves the record. Raises `CalsynthError` if that is not done.

    `prover` is a program with its arguments, such as `cadical --lrat`. By default PySAT's CaDiCaL writes the proofs.
    `largest` limits the claim to sets whose largest piece has a size in that range.
    """
    options = options or JobOptions()
    budget = Budget(options.time_limit)
    try:
        numbers = cubes_of(question).shard_numbers(budget, largest)
        run = _conquered("cubes", question, numbers, None, prover, options, budget, progress)
    finally:
        forget_cubes()
    evidence = _evidence(question, largest, run)
    record = {
        "format": CUBES_FORMAT,
        "calsynth": __version__,
        "question": question_record(question),
        "largest": largest,
        "detail": evidence.detail,
        "prover": prover or "PySAT",
        "cpu_seconds": round(run.cpu_seconds),
        "shard_columns": _COLUMNS,
        "shards": {number: astuple(shard) for number, shard in _shards(run).items()},
    }
    save_json(record, path)
    return evidence


def cubes_from_record(record: Record) -> CubeRecord:
    if "prover" not in record:
        raise InputError("it is not a proof; `verify` checks an answer, and `check-census` a census")
    check_format(record, CUBES_FORMAT)
    if needed(record, "shard_columns", list) != _COLUMNS:
        raise InputError(f"'shard_columns' must be {listing(_COLUMNS)}")
    shards = {}
    for number, row in needed(record, "shards", dict).items():
        if not number.isdecimal() or not isinstance(row, list) or list(map(type, row)) != [int, int, int, str]:
            raise InputError("each shard must have a number, three whole numbers and a hash")
        shards[int(number[:18])] = Shard(*row)
    largest = None if record.get("largest") is None else whole_numbers(record, "largest")
    if largest is not None and len(largest) != 2:
        raise InputError("'largest' must be two sizes")
    question = question_from_record(needed(record, "question", dict))
    return CubeRecord(question, (largest[0], largest[1]) if largest else None, shards)


def check_cubes(
    record: CubeRecord, sample: int | None, prover: str | None, options: JobOptions, budget: Budget, progress: Progress
) -> ProofVerdict:
    """Derives every cube again, and refutes all or those of a random sample of the shards."""
    if sample is not None and sample < 0:
        raise InputError("--sample must be zero or more")
    question, stored = record.question, record.shards
    try:
        numbers = cubes_of(question).shard_numbers(budget, record.largest)
        if stray := min(set(numbers).symmetric_difference(stored), default=None):
            return ProofVerdict(question, problem=f"shard {stray} is {'not its own' if stray in stored else 'missing'}")
        busy = [number for number in numbers if stored[number].cubes]
        chosen = None if sample is None or sample >= len(busy) else sorted(random.sample(busy, sample))
        # Under the same name, the ledger of the proof would stand in for the check.
        run = _conquered("check of cubes", question, numbers, chosen, prover, options, budget, progress)
    except HasASet as error:
        return ProofVerdict(question, problem=str(error))
    finally:
        forget_cubes()
    fresh = _shards(run)
    for number, shard in fresh.items():
        if (shard.shapes, shard.cubes) != (stored[number].shapes, stored[number].cubes):
            problem = f"shard {number} has {shard.shapes:,} shapes and {shard.cubes:,} cubes, which its record has not"
            return ProofVerdict(question, problem=problem)
    rerun, unchecked = numbers if chosen is None else chosen, ["the record's detail, prover and CPU time"]
    if record.largest:
        unchecked.insert(0, "sets whose largest piece does not have {} to {} cells".format(*record.largest))
    if unlike := sum(fresh[number] != stored[number] for number in rerun):
        unchecked.append(f"the steps and hashes of {unlike:,} of the shards, which only the same prover would repeat")
    if chosen is None:
        return ProofVerdict(question, _evidence(question, record.largest, run), unchecked=tuple(unchecked))
    done, every = (sum(fresh[number].cubes for number in some) for some in (chosen, numbers))
    return ProofVerdict(question, unchecked=(f"the proofs of {every - done:,} of the {every:,} cubes", *unchecked))


def _conquered(
    work: str,
    question: Question,
    numbers: list[int],
    sample: list[int] | None,
    prover: str | None,
    options: JobOptions,
    budget: Budget,
    progress: Progress,
) -> Run:
    if prover and not options.scheduler:
        prover_command(prover)
    identity = {"work": work, "question": question_record(question), "sample": sample}
    # Costs differ widely between sizes. Mixed, the shards that have run predict the time left.
    mixed = sorted(numbers, key=lambda number: zlib.crc32(b"%d" % number))
    task = partial(run_shard, question, sample, prover)
    run = run_shards(task, mixed, identity, options, quote_others=False, budget=budget, progress=progress)
    if run.interrupted:
        raise KeyboardInterrupt
    if run.missing:
        done = f"{len(run.finished):,} of {len(numbers):,} shards of cubes are done"
        raise CalsynthError(f"{run.error}; {done}") if run.error else OutOfTime(f"the time limit has passed; {done}")
    return run


def _shards(run: Run) -> dict[int, Shard]:
    return {number: Shard(*done.result["shard"]) for number, done in run.finished.items()}


def _evidence(question: Question, largest: tuple[int, int] | None, run: Run) -> Evidence:
    shards = _shards(run).values()
    shapes, cubes, steps = (sum(getattr(shard, name) for shard in shards) for name in ("shapes", "cubes", "steps"))
    verdicts = sorted({verdict for done in run.finished.values() for verdict in done.result["verdicts"]})
    proofs = f"{' or '.join(verdicts)}, {steps:,} steps in all" if cubes else "no formula was needed"
    detail = (
        f"{shapes:,} shapes could be the largest piece, and the areas of what they leave allow {cubes:,} cubes; "
        f"{proofs}. This rests on the list of shapes, that count of areas and the cubes' encoding"
    )
    scope = scope_of(Census(question, "none", largest=largest))
    return Evidence("checked proof" if cubes else "exhaustive search", scope, detail)
