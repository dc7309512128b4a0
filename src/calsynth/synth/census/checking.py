"""Checks a stored census without repeating all of it."""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from calsynth.jobs.runs import JobOptions
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError, listing
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.rules import rules_argument
from calsynth.synth.census.records import Census, Shard
from calsynth.synth.census.running import run_numbers, scope_of, search_evidence, set_problem, shard_problem
from calsynth.synth.census.shards import forget_plans, leader_sizes, plan_for


@dataclass(frozen=True)
class CensusVerdict:
    """`valid` means that nothing wrong was found. It covers the whole claim only if every shard is in `rerun`."""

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
    also: Iterable[int] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> CensusVerdict:
    """Lists the shapes afresh and checks that the shards cover them all, verifies each set, and reruns some shards.

    Those are every shard that holds a set, those in `also`, and `sample` others. Without a seed the sample differs each
    time, so that no record can have been prepared for it.
    """
    if sample < 0:
        raise InputError(f"--sample must be zero or more, not {sample}")
    if strangers := (also := set(also)).difference(census.shards):
        raise InputError(f"this census has no shard {listing(map(str, sorted(strangers)))}")
    question, budget = census.question, Budget(time_limit)
    problems = list(headline_problems(census))
    numbers: list[int] = []
    again: dict[int, Shard] = {}
    extent = "Nothing was checked but the headline."
    try:
        plan = plan_for(question)
        numbers = plan.numbers(leader_sizes(question, census.largest), budget)
        present = [number for number in numbers if number in census.shards]
        problems[:0] = _coverage_problems(census, numbers)
        for number in present:
            budget.check()
            shard = census.shards[number]
            problems += filter(None, [shard_problem(plan, number, shard), set_problem(question, number, shard, budget)])
        certain = [number for number in present if number in also or _held_a_set(census.shards[number], question)]
        others = sorted(set(present).difference(certain))
        chosen = certain + sorted(random.Random(seed).sample(others, min(sample, len(others))), reverse=True)
        again, run = run_numbers(question, chosen, JobOptions(jobs=jobs), budget, progress)
        problems += _other_results(census, again)
        extent = f"Checked: coverage, the sets, and {len(again):,} of the {len(chosen):,} shards to run again."
        if run.interrupted:
            raise KeyboardInterrupt
        if run.missing:
            budget.check()
            raise CalsynthError(run.error)
    except (OutOfTime, KeyboardInterrupt) as stop:
        if not problems:
            stop.add_note(extent)
            raise
    finally:
        forget_plans()
    return CensusVerdict(tuple(problems), len(numbers), tuple(again))


def headline_problems(census: Census) -> Iterator[str]:
    """Whether the status and the evidence are what the shards add up to."""
    evidence = census.evidence
    if census.status != "unknown" and census.status != ("found" if census.sets else "none"):
        yield f"the status is {census.status}, with {len(census.sets)} sets"
    if len(set(census.sets)) < len(census.sets):
        yield "a set is listed twice"
    if census.status == "unknown":
        if evidence:
            yield "the status is unknown, but there is evidence that no set is missing"
    elif census.missing:
        yield f"the status is {census.status}, but shards are listed as missing"
    elif not evidence:
        yield f"the status {census.status} has no evidence"
    elif evidence != search_evidence(census):
        argument = rules_argument(census.question)
        if not (argument and (evidence.kind, evidence.scope) == (argument.kind, argument.scope)):
            yield f"the evidence is not what the shards give: {search_evidence(census)}, for {scope_of(census)}"


def _held_a_set(shard: Shard, question: Question) -> bool:
    """By its own count of branches too, in case the set was taken out. Further rules may drop sets rightly."""
    plain = Question(question.puzzle, question.pieces, question.min_size, question.max_size, question.required)
    return bool(shard.sets) or (question == plain and any(shard.branches[question.pieces - 1 :]))


def _other_results(census: Census, again: Mapping[int, Shard]) -> Iterator[str]:
    # Branch counts are not compared: tuning changes them, and they are no part of the claim.
    for number, shard in again.items():
        if set(shard.sets) != set(stored := census.shards[number].sets):
            yield f"shard {number} gives other sets: {len(shard.sets)}, where {len(stored)} are recorded"


def _coverage_problems(census: Census, numbers: list[int]) -> Iterator[str]:
    if missing := [str(number) for number in numbers if number not in census.shards]:
        yield f"{len(missing):,} shards are missing: {listing(missing)}"
    elif census.status == "unknown":
        yield "the status is unknown, though every shard is there"
    if strangers := sorted(set(census.shards).difference(numbers)):
        yield f"some shards do not belong to this census: {listing(map(str, strangers))}"
