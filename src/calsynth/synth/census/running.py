"""Takes a census."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from calsynth import __version__
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.model.answers import Evidence, Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError, listing
from calsynth.model.piece_text import parse_pieces
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.stopping import stoppable
from calsynth.synth.census.counting import with_counts
from calsynth.synth.census.records import Census, Shard
from calsynth.synth.census.shards import (
    METHOD,
    SEARCH_VERSION,
    Plan,
    checksum,
    forget_plans,
    leader_sizes,
    plan_for,
    run_shard,
)
from calsynth.synth.certify import verified_misses


def take_census(
    question: Question,
    options: JobOptions | None = None,
    *,
    largest: tuple[int, int] | None = None,
    only: Iterable[int] | None = None,
    resume: Census | None = None,
    count_tilings: bool = False,
    progress: Progress = silent,
) -> Census:
    """Every set that answers the question and, if `largest` is given, whose largest piece has a size in that range.

    `only` runs just the shards with those numbers. `resume` spares those that an earlier census has. `count_tilings`
    gives the sets their `counts`, once all shards have run. A time limit or Ctrl-C gives what is finished.
    """
    options = options or JobOptions()
    if largest and not 1 <= largest[0] <= largest[1]:
        raise InputError(f"{largest[0]}-{largest[1]} is not a range of sizes")
    if resume and question_record(resume.question) != question_record(question):
        theirs = resume.question.describe()
        cause = "a rule or the board has been edited since" if theirs == question.describe() else theirs
        raise InputError(f"the census to resume is of another question: {cause}")
    budget = Budget(options.time_limit)
    # Until the earlier shards have been checked they are only carried along, so that being stopped loses none.
    census = Census(question, "unknown", largest=largest, version=__version__, search=SEARCH_VERSION)
    census = replace(census, provenance=Provenance(method=METHOD))
    if resume and resume.search != SEARCH_VERSION and resume.status == "unknown":
        note = f"The {len(resume.shards):,} shards to resume are from another version of the search, and were not used."
        census = replace(census, note=note)
    elif resume:
        missing = resume.missing if resume.largest == largest else ()
        census = replace(census, search=resume.search, sets=resume.sets, counts=resume.counts, missing=missing)
        census = _with_shards(census, resume.shards)
    try:
        with stoppable() as stop:
            plan = plan_for(question)
            numbers = plan.numbers(leader_sizes(question, largest), budget)
            census = _searched(census, plan, numbers, only, options, budget, progress)
            wants_counts = count_tilings or bool(resume and resume.counts and not census.counts)
            if wants_counts and census.status == "found" and not census.interrupted:
                census = with_counts(census, _identity(question), options, budget, progress)
    finally:
        forget_plans()
    return replace(census, seconds=budget.elapsed, interrupted=census.interrupted or stop.interrupted)


def scope_of(census: Census) -> str:
    restriction = " whose largest piece has {} to {} cells".format(*census.largest) if census.largest else ""
    return census.question.describe() + (f", among sets{restriction}" if restriction else "")


def _identity(question: Question) -> dict[str, Any]:
    return {"work": METHOD, "question": question_record(question)}


def _run_numbers(
    question: Question,
    numbers: Iterable[int],
    options: JobOptions,
    budget: Budget,
    progress: Progress,
    quote: bool,
) -> tuple[dict[int, Shard], Run]:
    task, identity = partial(run_shard, question), _identity(question)
    run = run_shards(
        task, numbers, identity, options, search=SEARCH_VERSION, quote_others=quote, budget=budget, progress=progress
    )
    shards = {
        number: Shard(
            done.result["leaders"],
            done.result["checksum"],
            tuple(parse_pieces(drawings, question.puzzle.grid) for drawings in done.result["sets"]),
            round(done.cpu_seconds * 1000),
            tuple(done.result["branches"]),
        )
        for number, done in run.finished.items()
    }
    return shards, run


def shard_problem(plan: Plan, number: int, shard: Shard) -> str | None:
    """Whether a stored shard searched the shapes that its number stands for."""
    leaders = plan.leaders(number)
    if (shard.leaders, shard.checksum) != (len(leaders), checksum(leaders)):
        return f"shard {number} searched other shapes than the {len(leaders):,} that belong to it"
    return None


def set_problem(question: Question, number: int, shard: Shard, budget: Budget) -> str | None:
    """Whether each set of a stored shard passes the verifier."""
    for pieces in shard.sets:
        if verified_misses(question, pieces, METHOD, budget) != ():
            return f"shard {number} lists a set that does not answer the question: {' '.join(map(str, pieces))}"
    return None


def _searched(
    census: Census,
    plan: Plan,
    numbers: list[int],
    only: Iterable[int] | None,
    options: JobOptions,
    budget: Budget,
    progress: Progress,
) -> Census:
    question = census.question
    chosen = numbers if only is None else list(only)
    if strangers := set(chosen).difference(numbers):
        raise InputError(f"this census has no shard {listing(map(str, sorted(strangers)))}")
    if outside := set(census.shards).difference(numbers):
        raise InputError(f"the census to resume has the shard {min(outside)}, which lies outside this one")
    for number, shard in census.shards.items():
        if problem := set_problem(question, number, shard, budget):
            raise InputError(f"the census to resume is damaged: {problem}")
    todo = [number for number in chosen if number not in census.shards]
    # Costs differ a thousandfold between shards. Mixed, those that have run predict the time left.
    todo.sort(key=lambda number: checksum([number]))
    if todo and census.search != SEARCH_VERSION:
        raise InputError("the census to resume is from another version of the search, so no shard can be added to it")
    fresh, run = _run_numbers(question, todo, options, budget, progress, quote=not census.shards)
    census = _with_shards(replace(census, search=run.search) if todo else census, {**census.shards, **fresh})
    missing = tuple(sorted(set(numbers).difference(census.shards)))
    note = run.note if todo and run.note else census.note
    census = replace(census, missing=missing, interrupted=run.interrupted, note=note, error=run.error)
    if missing:
        return census
    for number, shard in census.shards.items():
        if problem := shard_problem(plan, number, shard):
            raise InputError(f"the ledger or the census to resume is damaged: {problem}")
    status: Status = "found" if census.sets else "none"
    return replace(census, status=status, evidence=rules_argument(question) or search_evidence(census))


def _with_shards(census: Census, shards: Mapping[int, Shard]) -> Census:
    shards = dict(sorted(shards.items()))
    sets = tuple(pieces for shard in shards.values() for pieces in shard.sets)
    counts = census.counts if sets == census.sets else ()
    return replace(census, shards=shards, sets=sets, found_by=(METHOD,) * len(sets), counts=counts)


def search_evidence(census: Census) -> Evidence:
    leaders = sum(shard.leaders for shard in census.shards.values())
    outcome = f"{len(census.sets):,} and no other" if census.sets else "no set"
    detail = (
        f"each of the {leaders:,} shapes that could be the largest piece was tried, in {len(census.shards):,} shards, "
        f"and gave {outcome}"
    )
    return Evidence("exhaustive search", scope_of(census), detail)
