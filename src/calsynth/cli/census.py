"""`census` and `check-census`."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from calsynth.cli.flags import Jobs, PieceCount, QuestionFlags, TimeLimit, parse_range
from calsynth.cli.job_flags import JobFlags
from calsynth.cli.output import Exit, Output, complain, counted, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.proofs import Prover, census_proof
from calsynth.model.errors import InputError, listing
from calsynth.model.limits import MAX_CELLS
from calsynth.synth.census.checking import check_census
from calsynth.synth.census.records import Census, census_record, load_census
from calsynth.synth.census.running import scope_of, take_census

_MOST_SETS_SHOWN = 50


def census_command(
    pieces: PieceCount,
    asked: QuestionFlags,
    jobs: JobFlags,
    output: Output,
    largest: Annotated[str | None, Option(metavar="A-B", help="Restrict the size of the largest piece.")] = None,
    shard: Annotated[list[int] | None, Option(metavar="N", help="Run only this shard. May be repeated.")] = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Go on from an unfinished census's JSON.")] = None,
    proof: Annotated[
        Path | None, Option(metavar="FILE", help="Prove a `none` by cube-and-conquer, and save the record.")
    ] = None,
    prover: Prover = None,
) -> Exit:
    """List every set, by exhaustive search."""
    if prover and not proof:
        raise InputError("--prover needs --proof")
    with live_progress() as progress:
        census = take_census(
            asked.question(pieces),
            jobs.options(),
            largest=None if largest is None else _size_range(largest),
            only=shard,
            resume=load_census(resume) if resume else None,
            progress=progress,
        )
    if error := census.stats.get("error"):
        complain(error)
    output.report(census_record(census), *census_lines(census))
    stopped = census.interrupted or bool(proof and census_proof(census, proof, prover, jobs.options(), output))
    return exit_code(census.status, stopped)


def check_census_command(
    file: Annotated[Path, Argument(help="What `census -o` wrote.")],
    output: Output,
    sample: Annotated[
        int, Option(metavar="N", help="How many random shards to run again, besides those with sets.")
    ] = 20,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the sample.")] = None,
    shard: Annotated[list[int] | None, Option(metavar="N", help="Run this shard again too. May be repeated.")] = None,
    jobs: Jobs = None,
    time_limit: TimeLimit = None,
) -> Exit:
    """Check that a census's shards cover everything, verify its sets, and rerun a sample."""
    census = load_census(file)
    with live_progress() as progress:
        verdict = check_census(
            census, sample, seed, also=shard or (), jobs=jobs, time_limit=time_limit, progress=progress
        )
    left = verdict.shards - len(verdict.rerun)
    unchecked = [f"that the other {counted(left, 'shard')} hold no set"] * (left > 0) + ["the times and branch counts"]
    word = "not valid" if verdict.problems else "valid in part" if left else "valid"
    title = (
        f"{word}, with {len(verdict.rerun):,} of {verdict.shards:,} shards run again: the census of {scope_of(census)}"
    )
    summary = (
        f"Every shard is there, and the verifier passes {counted(len(census.sets), 'set')}. "
        f"Run again, with the same result: {listing(map(str, verdict.rerun), most=20) or 'none'}."
    )
    record = {"valid": verdict.valid, "in_part": left > 0, **asdict(verdict), "unchecked": unchecked}
    output.report(record, title, *(verdict.problems or [summary]), *(f"Not checked: {claim}." for claim in unchecked))
    return Exit.DONE if verdict.valid else Exit.NONE


def census_lines(census: Census) -> Iterator[str]:
    yield f"{census.status}: {scope_of(census)}"
    if census.evidence:
        yield f"Evidence, from {census.cpu_seconds:,.0f} CPU seconds: {census.evidence}"
    elif census.missing:
        total = len(census.shards) + len(census.missing)
        yield f"{len(census.shards):,} of {total:,} shards have run, and gave {counted(len(census.sets), 'set')}."
    else:
        yield "It was stopped before any shard ran."
    yield from filter(None, [census.stats.get("note")])
    yield from (" ".join(map(str, pieces)) for pieces in census.sets[:_MOST_SETS_SHOWN])
    if len(census.sets) > _MOST_SETS_SHOWN:
        yield f"… and {len(census.sets) - _MOST_SETS_SHOWN:,} more, which --json or -o gives."


def _size_range(text: str) -> tuple[int, int]:
    low, high = parse_range(text, "--largest")
    return low, MAX_CELLS if high is None else high
