"""Checks a stored census without repeating all of it."""

import hashlib
import random
from collections.abc import Iterable, Iterator
from functools import partial

from calsynth.jobs.processes import in_child
from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler, run_shards
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import InputError, listing
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.synth.census.counting import count_problem
from calsynth.synth.census.records import Census, Shard
from calsynth.synth.census.running import scope_of, search_evidence, set_problem, shard_problem
from calsynth.synth.census.shards import leader_sizes, plan_for


def check_census(
    census: Census,
    sample: int = 20,
    seed: int | None = None,
    *,
    also: Iterable[int] = (),
    jobs: int | None = None,
    time_limit: float | None = None,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Verdict:
    """Lists the shapes afresh and checks that the shards cover them all, verifies each set, and reruns some shards.

    Those are the shards in `also`, `sample` of those that hold a set, and `sample` of the others. Without a seed the
    sample differs each time, so that no record can have been prepared for it. Their sets are also counted again.
    """
    if sample < 0:
        raise InputError(f"--sample must be zero or more, not {sample}")
    if strangers := (also := set(also)).difference(census.shards):
        raise InputError(f"this census has no shard {listing(map(str, sorted(strangers)))}")
    question, budget = census.question, Budget(time_limit)
    subject, problems = f"the census of {scope_of(census)}", list(headline_problems(census))
    extent = "Nothing was checked but the headline."
    try:
        numbers = in_child(partial(_shard_numbers, question, census.largest, budget), budget)
        problems[:0] = _coverage_problems(census, numbers)
        present = [number for number in numbers if number in census.shards]
        again = sorted(also.intersection(present).union(_sample(census, present, sample, random.Random(seed))))
        # Job N checks what the record says of shard N, and job −N searches that shard again.
        run = run_shards(
            partial(_shard_problems, census),
            [*present, *(-number for number in again)],
            {"work": "check of a census", "question": question_record(question), "record": _digest(census)},
            JobOptions(jobs=jobs, ledger=ledger, scheduler=scheduler),
            budget=budget,
            progress=progress,
        )
        problems += [problem for _, problem in run.items()]
        extent = f"Checked: coverage, and {len(run.finished):,} of {len(present) + len(again):,} tests of shards."
        if run.interrupted:
            raise KeyboardInterrupt
        if run.missing:
            budget.check()
            run.check()
    except (OutOfTime, KeyboardInterrupt) as stop:
        if problems:
            return Verdict(tuple(problems), subject=subject, checked=(extent,))
        stop.add_note(extent)
        raise
    checked = (
        f"{'that' if present == numbers else 'whether'} its {len(present):,} shards cover every shape that could be "
        "the largest piece",
        f"its {len(census.sets):,} sets, by the verifier",
        f"{len(again):,} of {len(numbers):,} shards, by searching them again"
        + (" and counting" if census.counts else ""),
    )
    verdict = Verdict(tuple(problems), subject=subject, checked=checked)
    if left := len(present) - len(again):
        counts = ", and that the counts of their sets are right" if census.counts else ""
        return verdict.joined(taken_on_trust(f"that no set is missing from the other {left:,} shards{counts}"))
    return verdict if problems else verdict.joined(Verdict(evidence=census.evidence))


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


def _shard_numbers(question: Question, largest: tuple[int, int] | None, budget: Budget) -> list[int]:
    """Listing the shapes takes seconds, so it is done in a worker, which then has them for the shards."""
    return plan_for(question).numbers(leader_sizes(question, largest), budget)


def _shard_problems(census: Census, job: int, budget: Budget) -> Iterator[str]:
    question, number = census.question, abs(job)
    plan, shard = plan_for(question), census.shards[number]
    if job > 0:
        yield from filter(None, [shard_problem(plan, number, shard), set_problem(question, number, shard, budget)])
        return
    # Branch counts are not compared: tuning changes them, and they are no part of the claim.
    sets, _ = plan.sets(plan.leaders(number, budget), budget)
    if differing := set(sets).symmetric_difference(shard.sets):
        example = min(differing)
        cause = "is not recorded in this form" if example in sets else "is recorded, but is not among them"
        yield f"shard {number} gives other sets: {' '.join(map(str, example))} {cause}"
    elif census.counts:
        own = set(shard.sets)
        stated = (each for each in zip(census.sets, census.counts, strict=True) if each[0] in own)
        yield from filter(None, [count_problem(question, stated, budget)])


def _sample(census: Census, numbers: list[int], size: int, generator: random.Random) -> Iterator[int]:
    with_sets = {number for number in numbers if _held_a_set(census.shards[number], census.question)}
    for kind in sorted(with_sets), sorted(set(numbers) - with_sets):
        yield from generator.sample(kind, min(size, len(kind)))


def _held_a_set(shard: Shard, question: Question) -> bool:
    """By its own count of branches too, in case the set was taken out. Further rules may drop sets rightly."""
    plain = Question(question.puzzle, question.pieces, question.min_size, question.max_size, question.required)
    return bool(shard.sets) or (question == plain and any(shard.branches[question.pieces - 1 :]))


def _digest(census: Census) -> str:
    """Keeps the ledger of one record's check from vouching for another."""
    digest = hashlib.sha256()
    names = {piece: str(piece) for piece in {piece for pieces in census.sets for piece in pieces}}
    for number, shard in census.shards.items():
        sets = [[names.get(piece) or str(piece) for piece in pieces] for pieces in shard.sets]
        digest.update(repr((number, shard.leaders, shard.checksum, sets)).encode())
    if census.counts:
        digest.update(repr(census.counts).encode())
    return digest.hexdigest()


def _coverage_problems(census: Census, numbers: list[int]) -> Iterator[str]:
    if missing := [str(number) for number in numbers if number not in census.shards]:
        yield f"it is not finished: {len(missing):,} shards are missing: {listing(missing)}"
    elif census.status == "unknown":
        yield "the status is unknown, though every shard is there"
    if strangers := sorted(set(census.shards).difference(numbers)):
        yield f"some shards do not belong to this census: {listing(map(str, strangers))}"
