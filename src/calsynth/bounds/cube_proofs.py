"""Runs cube-and-conquer, keeps its record, and checks one. The record has hashes in place of the proofs."""

import random
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from calsynth.backends.provers import prover_command
from calsynth.bounds.cubes import HasASet, Shard, cubes_of, forget_cubes, run_shard
from calsynth.jobs.ledger import stored_identity
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.model.answers import Evidence, Provenance
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.files import FilePath
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.results import Stored
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.synth.census.records import Census
from calsynth.synth.census.running import scope_of


@dataclass(frozen=True)
class CubeRecord(Stored):
    question: Question
    largest: tuple[int, int] | None
    shards: Mapping[int, Shard]
    detail: str
    """That of the evidence."""
    cpu_seconds: int
    provenance: Provenance | None = None

    kind: ClassVar[str] = "cubes"

    @property
    def evidence(self) -> Evidence:
        scope = scope_of(Census(self.question, "none", largest=self.largest))
        has_cubes = any(shard.cubes for shard in self.shards.values())
        return Evidence("checked proof" if has_cubes else "exhaustive search", scope, self.detail)

    def summary(self) -> dict[str, Any]:
        return {"status": "none", "evidence": self.evidence, "shard_columns": Shard._fields}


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
    record = _record(question, largest, run)
    record.save(path)
    return record.evidence


def check_cubes(
    record: CubeRecord,
    sample: int | None,
    prover: str | None,
    options: JobOptions,
    budget: Budget,
    progress: Progress,
    seed: int | None = None,
) -> Verdict:
    """Derives every cube again, and refutes all or those of a random sample of the shards."""
    if sample is not None and sample < 0:
        raise InputError("--sample must be zero or more")
    question, stored, subject = record.question, record.shards, f"no {record.evidence.scope}"
    try:
        numbers = cubes_of(question).shard_numbers(budget, record.largest)
        if stray := min(set(numbers).symmetric_difference(stored), default=None):
            return Verdict((f"shard {stray} is {'not its own' if stray in stored else 'missing'}",), subject=subject)
        busy = [number for number in numbers if stored[number].cubes]
        chosen = _sample(busy, sample, seed, options.ledger)
        # Under the same name, the ledger of the proof would stand in for the check.
        run = _conquered("check of cubes", question, numbers, chosen, prover, options, budget, progress)
    except HasASet as error:
        return Verdict((str(error),), subject=subject)
    finally:
        forget_cubes()
    fresh = _shards(run)
    for number, shard in fresh.items():
        if (shard.shapes, shard.cubes) != (stored[number].shapes, stored[number].cubes):
            problem = f"shard {number} has {shard.shapes:,} shapes and {shard.cubes:,} cubes, which its record has not"
            return Verdict((problem,), subject=subject)
    rerun, unchecked = numbers if chosen is None else chosen, ["the record's detail, prover and CPU time"]
    if record.largest:
        unchecked.insert(0, "sets whose largest piece does not have {} to {} cells".format(*record.largest))
    if unlike := sum(fresh[number] != stored[number] for number in rerun):
        unchecked.append(f"the steps and hashes of {unlike:,} of the shards, which only the same prover would repeat")
    verdict = Verdict(subject=subject, checked=("that the cubes cover every set",), unchecked=tuple(unchecked))
    quoted = f" ({run.quoted:,} of {len(numbers):,} shards from the ledger)" if run.quoted else ""
    how = f"by {_provers(run)}{quoted}"
    if chosen is None:
        evidence = _record(question, record.largest, run).evidence
        return verdict.joined(Verdict(checked=(f"every cube, afresh, {how}: {evidence.detail}",), evidence=evidence))
    done, every = (sum(fresh[number].cubes for number in some) for some in (chosen, numbers))
    sampled = Verdict(checked=(f"a fresh proof of {done:,} cubes, {how}",))
    return taken_on_trust(f"the proofs of {every - done:,} of the {every:,} cubes").joined(verdict, sampled)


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


def _provers(run: Run) -> str:
    """Those that wrote the proofs, which for shards from a ledger may not be the one that was asked for."""
    results = [done.result for done in run.finished.values()]
    proving = [result for result in results if result["verdicts"]] or results
    return " and ".join(sorted({result.get("prover", "a prover that the ledger does not name") for result in proving}))


def _sample(busy: list[int], size: int | None, seed: int | None, ledger: FilePath | None) -> list[int] | None:
    """None for all. Without a seed, a ledger goes on with the sample that it began."""
    if size is None or size >= len(busy):
        return None
    begun = stored_identity(ledger).get("sample")
    if seed is None and isinstance(begun, list) and len(begun) == size:
        return begun
    return sorted(random.Random(seed).sample(busy, size))


def _record(question: Question, largest: tuple[int, int] | None, run: Run) -> CubeRecord:
    shards = _shards(run).values()
    shapes, cubes, steps = (sum(getattr(shard, name) for shard in shards) for name in ("shapes", "cubes", "steps"))
    verdicts = sorted({verdict for done in run.finished.values() for verdict in done.result["verdicts"]})
    proofs = f"{' or '.join(verdicts)}, {steps:,} steps in all" if cubes else "no formula was needed"
    detail = (
        f"{shapes:,} shapes could be the largest piece, and the areas of what they leave allow {cubes:,} cubes; "
        f"{proofs}. This rests on the list of shapes, that count of areas and the cubes' encoding"
    )
    provenance = Provenance(method="cubes", solver=_provers(run))
    return CubeRecord(question, largest, _shards(run), detail, round(run.cpu_seconds), provenance)
