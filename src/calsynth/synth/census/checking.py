"""Checks a stored census without repeating all of it."""

import random
from dataclasses import dataclass

from calsynth.jobs.runs import JobOptions
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, listing
from calsynth.model.progress import Progress, silent
from calsynth.synth.census.records import Census
from calsynth.synth.census.running import run_numbers, scope_of, set_problem, shard_problem
from calsynth.synth.census.shards import forget_plans, leader_sizes, plan_for


@dataclass(frozen=True)
class CensusVerdict:
    problems: tuple[str, ...]
    shards: int
    """How many it takes to cover the claim."""
    rerun: tuple[int, ...]

    @property
    def valid(self) -> bool:
        return not self.problems


def check_census(
    census: Census,
    sample: int = 20,
    seed: int | None = None,
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> CensusVerdict:
    """Lists the shapes afresh and checks that the shards cover them all, verifies each set, and reruns random shards.

    Without a seed the sample differs each time, so that no record can have been prepared for it.
    """
    if sample < 0:
        raise InputError(f"--sample must be zero or more, not {sample}")
    question, budget = census.question, Budget(time_limit)
    try:
        plan = plan_for(question)
        numbers = plan.numbers(leader_sizes(question, census.largest), budget)
        present = [number for number in numbers if number in census.shards]
        problems = _coverage_problems(census, numbers)
        for number in present:
            budget.check()
            shard = census.shards[number]
            problems += filter(None, [shard_problem(plan, number, shard), set_problem(question, number, shard, budget)])
        chosen = sorted(random.Random(seed).sample(present, min(sample, len(present))), reverse=True)
        again, run = run_numbers(question, chosen, JobOptions(jobs=jobs), budget, progress)
    finally:
        forget_plans()
    if run.interrupted:
        raise KeyboardInterrupt
    if run.missing:
        budget.check()
        raise CalsynthError(run.error)
    # Branch counts are not compared: tuning changes them, and they are no part of the claim.
    for number, shard in again.items():
        if set(shard.sets) != set(stored := census.shards[number].sets):
            problems.append(f"shard {number} gives other sets: {len(shard.sets)}, where {len(stored)} are recorded")
    return CensusVerdict(tuple(problems), len(numbers), tuple(again))


def _coverage_problems(census: Census, numbers: list[int]) -> list[str]:
    problems = []
    if missing := [str(number) for number in numbers if number not in census.shards]:
        problems.append(f"{len(missing):,} shards are missing: {listing(missing)}")
    elif census.status != ("found" if census.sets else "none"):
        problems.append(f"the status is {census.status}, with {len(census.sets)} sets")
    if strangers := sorted(set(census.shards).difference(numbers)):
        problems.append(f"some shards do not belong to this census: {listing(map(str, strangers))}")
    if len(set(census.sets)) < len(census.sets):
        problems.append("a set is listed twice")
    if census.evidence and census.evidence.kind == "exhaustive search" and census.evidence.scope != scope_of(census):
        problems.append(f"the evidence claims another scope than {scope_of(census)}")
    return problems
