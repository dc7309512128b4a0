"""`census`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from calsynth.checking.files import container_of
from calsynth.cli.flags import PieceCount, TilingOrRefusalFlags, parse_range
from calsynth.cli.output import Exit, Output, complain, exit_code
from calsynth.cli.progress import live_progress
from calsynth.cli.proofs import Prover, census_proof
from calsynth.jobs.runs import JobOptions
from calsynth.model.errors import InputError, counted
from calsynth.model.limits import MAX_CELLS
from calsynth.synth.census.records import Census, load_census
from calsynth.synth.census.running import scope_of, take_census

_MOST_SETS_SHOWN = 50


def census_command(
    pieces: PieceCount,
    asked: TilingOrRefusalFlags,
    jobs: JobOptions,
    output: Output,
    largest: Annotated[str | None, Option(metavar="A-B", help="Restrict the size of the largest piece.")] = None,
    shard: Annotated[list[int] | None, Option(metavar="N", help="Run only this shard. May be repeated.")] = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Go on from an unfinished census's JSON.")] = None,
    count_tilings: Annotated[
        bool, Option("--count-tilings", help="Store each set's numbers of tilings, and the dates that it refuses.")
    ] = False,
    proof: Annotated[
        Path | None, Option(metavar="FILE", help="Prove a `none` by cube-and-conquer, and save the record.")
    ] = None,
    prover: Prover = None,
) -> Exit:
    """List every set, by exhaustive search."""
    if prover and not proof:
        raise InputError("--prover needs --proof")
    if resume and container_of(resume) == "ledger":
        raise InputError(f"{resume} is a ledger: give it with --ledger, or give --resume the JSON of a census")
    with live_progress() as progress:
        census = take_census(
            asked.question(pieces),
            jobs,
            largest=None if largest is None else _size_range(largest),
            only=shard,
            resume=load_census(resume) if resume else None,
            count_tilings=count_tilings,
            progress=progress,
        )
    if census.error:
        complain(census.error)
    output.report(census, *census_lines(census))
    stopped = census.interrupted or bool(proof and census_proof(census, proof, prover, jobs, output))
    lacks_counts = count_tilings and census.sets and not census.counts
    return exit_code("unknown" if lacks_counts else census.status, stopped)


def census_lines(census: Census) -> Iterator[str]:
    yield f"{census.status}: {scope_of(census)}"
    if census.evidence:
        yield f"Evidence, from {census.cpu_seconds:,.0f} CPU seconds: {census.evidence}"
    elif census.missing:
        total = len(census.shards) + len(census.missing)
        yield f"{len(census.shards):,} of {total:,} shards have run, and gave {counted(len(census.sets), 'set')}."
    elif census.shards:
        yield f"It was stopped while it checked the {counted(len(census.shards), 'shard')} to resume."
    else:
        yield "It was stopped before any shard ran."
    yield from filter(None, [census.note])
    yield from (" ".join(map(str, pieces)) for pieces in census.sets[:_MOST_SETS_SHOWN])
    if len(census.sets) > _MOST_SETS_SHOWN:
        yield f"… and {len(census.sets) - _MOST_SETS_SHOWN:,} more, which --json or -o gives."


def _size_range(text: str) -> tuple[int, int]:
    low, high = parse_range(text, "--largest")
    return low, MAX_CELLS if high is None else high
