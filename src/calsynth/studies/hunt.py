"""A long hunt for sets that refuse the forbidden targets, with any number of pieces in a range.

It is cut into runs, each a shard with its own seed. It finds sets, and proves nothing about the rest.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from calsynth.encodings.choices import check_choice
from calsynth.jobs.ledger import stored_identity
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.model.answers import Provenance
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError, counted
from calsynth.model.limits import MAX_GENERATOR_RUNS, check_limit, check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.stopping import stoppable
from calsynth.studies.hunt_runs import METHODS, check_suitable, make_run, refusers_in, verify_refuser
from calsynth.studies.refusals import Effort, Refusals, Refuser, best_refusers
from calsynth.synth.certify import GRACE_SECONDS
from calsynth.synth.local import climb, rigid

# About four minutes on a calendar, in which the climb meets most of its best families of sets.
SETS_PER_RUN = 5_000_000
_SEARCH_VERSIONS = {climb.NAME: 3, rigid.NAME: 2}
# The ledgers of version 1 still open. Its runs were of `rigid`, under the identity's strategy or these in turn.
_TURNS_OF_VERSION_1 = "archive", "tempering", "weighting"


def hunt_refusals(
    puzzle: Puzzle,
    counts: range,
    forbidden: tuple[Target, ...],
    runs: int,
    options: JobOptions,
    *,
    sets_per_run: int = SETS_PER_RUN,
    method: str = climb.NAME,
    progress: Progress = silent,
) -> Refusals:
    """Makes the runs numbered from 0, but for those in the ledger. A time limit or Ctrl-C gives what is finished."""
    if not forbidden:
        raise InputError(f"{puzzle.name} has no impossible date; name the dates to refuse with --forbid")
    check_choice("method", method, tuple(METHODS))
    if counts[-1] < 2:
        raise InputError("the hunt needs sets of two pieces or more")
    check_positive(runs, "--runs")
    check_positive(sets_per_run, "--effort")
    check_limit(runs, MAX_GENERATOR_RUNS, "runs")
    required = tuple(target for target in puzzle.targets if target not in forbidden)
    question, budget = Question(puzzle, counts[-1], required=required, forbidden=forbidden), Budget(options.time_limit)
    check_suitable(method, question, counts, budget)  # Before a ledger is made.
    identity = {"work": "refusals", "question": question_record(question), "fewest": counts[0], "sets": sets_per_run}
    strategy = {key: str(name) for key, name in stored_identity(options.ledger).items() if key == "strategy"}
    identity |= strategy if method == climb.NAME else {"method": method}
    task = partial(make_run, method, question, counts, sets_per_run)
    resume = partial(run_shards, task, range(runs), identity, options, search=_SEARCH_VERSIONS[method])
    run, best = _search(question, resume, budget, progress)
    turns: tuple[str, ...] = (method,)
    if run.search == 1:
        method, turns = rigid.NAME, tuple(strategy.values()) or _TURNS_OF_VERSION_1
    notes = run.error, run.note, _later_runs_note(run.unasked)
    return Refusals(
        question,
        counts,
        tuple(each for each in best if not each.unsolved),
        tuple(each for each in best if each.unsolved),
        dict(_efforts(run, turns)),
        run.interrupted,
        " ".join(filter(None, notes)) or None,
        Provenance(method=method, options={"sets_per_run": sets_per_run}),
    )


def _search(
    question: Question, resume: Callable[..., Run], budget: Budget, progress: Progress
) -> tuple[Run, list[Refuser]]:
    """The runs, and the best of their verified sets.

    A run verifies its own sets, and those in the ledger are verified first. So no search uses up the time for that.
    """
    earlier = run = resume(budget=Budget(0))
    stored = best_refusers(question, (each for _, each in _met(earlier, question.puzzle)))
    verified: set[Refuser] = set()
    with stoppable() as stop:
        grace = Budget(budget.remaining + GRACE_SECONDS)
        for each in sorted(stored, key=lambda each: (len(each.unsolved), -len(each.rejected))):
            verify_refuser(each, question, grace)
            verified.add(each)
        run = resume(budget=budget, progress=progress)
    if left_out := len(stored) - len(verified):
        note = f"The ledger has {counted(left_out, 'more set')} that could not be verified in time."
        run = replace(run, note=" ".join(filter(None, [run.note, note])))
    run = replace(run, interrupted=run.interrupted or stop.interrupted)
    met = (each for number, each in _met(run, question.puzzle) if number not in earlier.finished or each in verified)
    return run, best_refusers(question, met)


def _met(run: Run, puzzle: Puzzle) -> Iterator[tuple[int, Refuser]]:
    """Each set with the number of its run."""
    return ((number, each) for number, shard in run.finished.items() for each in refusers_in(shard.result, puzzle))


def _later_runs_note(later: Sequence[int]) -> str | None:
    if not later:
        return None
    return f"The ledger has {counted(len(later), 'more run')}; to count all, give --runs {max(later) + 1}."


def _efforts(run: Run, turns: Sequence[str]) -> Iterator[tuple[str, Effort]]:
    """Run N was made by the search at place N of `turns`, counted round and round."""
    for turn, name in enumerate(turns):
        if own := [shard for number, shard in run.finished.items() if number % len(turns) == turn]:
            seconds = round(sum(shard.cpu_seconds for shard in own), 1)
            yield name, Effort(len(own), sum(shard.result["scored"] for shard in own), seconds)
