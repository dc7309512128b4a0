"""Counts the tilings of each set of a census once, so that questions about them need no search."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from calsynth.jobs.runs import JobOptions, run_shards
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.collections import SetCounts
from calsynth.model.progress import Progress
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.census.records import Census


def with_counts(
    census: Census, identity: Mapping[str, Any], options: JobOptions, budget: Budget, progress: Progress
) -> Census:
    """The census with the counts of all its sets or, if it is stopped, with a note.

    Job −N counts the sets of shard N, so the ledger of the search, whose `identity` is given, serves for this too.
    """
    # In a fixed order, since the ledger may have been written beside another listing of the same sets.
    jobs = {-number: sorted(shard.sets) for number, shard in census.shards.items() if shard.sets}
    task = partial(_count_job, census.question, jobs)
    run = run_shards(
        task, jobs, identity, options, search=census.search, quote_others=False, budget=budget, progress=progress
    )
    census = replace(census, interrupted=run.interrupted, error=run.error or census.error)
    if run.missing:
        state = "keep their earlier counts" if census.counts else "have no counts"
        return replace(census, note=f"The sets {state}: {len(run.missing):,} shards are still to be counted.")
    counts = {
        pieces: SetCounts.from_row(row)
        for job, sets in jobs.items()
        for pieces, row in zip(sets, run.finished[job].result, strict=True)
    }
    return replace(census, counts=tuple(map(counts.__getitem__, census.sets)))


def counts_of(question: Question, pieces: Pieces, budget: Budget) -> SetCounts:
    puzzle = question.puzzle
    counts = count_tilings(puzzle, pieces, question.required + puzzle.impossible, budget=budget)
    required = [counts[target] for target in question.required]
    refused = tuple(target for target in puzzle.impossible if not counts[target])
    return SetCounts(sum(required), min(required), max(required), refused)


def count_problem(question: Question, stated: Iterable[tuple[Pieces, SetCounts]], budget: Budget) -> str | None:
    """The first set whose stated counts are not the kernel's."""
    for pieces, counts in stated:
        if (right := counts_of(question, pieces, budget)) != counts:
            return f"the counts of {' '.join(map(str, pieces))} are given as {counts.row()}, but are {right.row()}"
    return None


def _count_job(question: Question, jobs: Mapping[int, list[Pieces]], job: int, budget: Budget) -> list[list[Any]]:
    return [counts_of(question, pieces, budget).row() for pieces in jobs[job]]
