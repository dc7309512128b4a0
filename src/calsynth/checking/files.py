"""Tells what a file is, and gives it to the check for its kind."""

import os
from collections.abc import Callable, Iterable
from typing import Any

from calsynth.bounds.checking import check_proof, is_archive
from calsynth.checking import bounds, by_products, measurements, packings, sets
from calsynth.checking.options import Checking
from calsynth.jobs.runs import JobOptions
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, decompressing, is_database, located
from calsynth.model.progress import Progress, silent
from calsynth.model.records import Record, load_json
from calsynth.model.result_files import from_record, summary_problems
from calsynth.model.verdicts import Verdict

CHECKS: dict[str, Callable[[Any, Checking], Verdict]] = {
    "answer": sets.check_answer,
    "collection": sets.check_collection,
    "census": sets.check_census_record,
    "runs": sets.check_runs,
    "refusals": sets.check_refusals,
    "fewest": bounds.check_fewest,
    "largest": bounds.check_largest,
    "proofs": bounds.check_claims_alone,
    "cubes": bounds.check_cube_record,
    "counts": measurements.check_counts,
    "ranking": measurements.check_ranking,
    "comparison": measurements.check_comparison,
    "packings": packings.check_packings,
    "strips": packings.check_strips,
    "sweep": packings.check_sweep,
    "regions": packings.check_regions,
}
"""By the kind of result."""

_HISTORY = Verdict(unchecked=("which method ran, and the times and figures of its search",))


def verify_file(
    path: FilePath,
    *,
    budget: Budget = UNLIMITED,
    sample: int | None = None,
    seed: int | None = None,
    shards: Iterable[int] = (),
    prover: str | None = None,
    options: JobOptions | None = None,
    progress: Progress = silent,
) -> Verdict:
    """Checks any result, proof, export or ledger. The verdict lists what was checked, and what was not.

    Where a claim rests on a long search, `sample` random parts of it are repeated: by default 20, but all of a proof
    by cubes. `seed` fixes the sample, and `shards` adds to that of a census. `prover` writes the cubes' proofs.
    """
    options = options or JobOptions()
    if options.time_limit is not None:
        budget = Budget(min(options.time_limit, budget.remaining))
    how = Checking(budget, sample, seed, tuple(shards), prover, options, progress)
    container = container_of(path)
    if container == "proofs":
        first, *others = check_proof(path, budget=budget)
        return first.joined(*others)
    if container == "ledger":
        return by_products.check_ledger(path, how)
    if container == "export":
        return by_products.check_export(path, how)
    return load_json(path, lambda record: verify_record(record, how))


def verify_record(record: Record, how: Checking) -> Verdict:
    result = from_record(record)
    summary = Verdict(tuple(summary_problems(record, result)))
    try:
        return summary.joined(CHECKS[result.kind](result, how), _HISTORY)
    except InputError:
        if summary.valid:
            raise
        return summary


def container_of(path: FilePath) -> str | None:
    """`proofs`, `ledger` or `export`, by the first bytes. None for any other file, and for a pipe."""
    if not os.path.isfile(path):
        return None
    if is_database(path):
        return "ledger"
    with located(f"cannot read {path}"), decompressing(path) as file:
        start = file.read(128)
    return "proofs" if is_archive(path) else "export" if b" Written by calsynth" in start else None
