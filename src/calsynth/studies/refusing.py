"""A long hunt for sets that refuse the forbidden targets, with any number of pieces in a range.

It is cut into runs, each a shard with its own seed and strategy. It finds sets, and proves nothing about the rest.
"""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from calsynth.encodings.choices import check_choice
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.kernel.rigid import REFUSAL_COSTS, RigidSet, RigidWalk
from calsynth.model.answers import Answer, Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.limits import MAX_GENERATOR_RUNS, check_limit, check_positive
from calsynth.model.piece_text import parse_pieces
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.records import needed, texts
from calsynth.model.results import Stored
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.certify import GRACE_SECONDS, certify_in_time
from calsynth.synth.local.rigid import NAME
from calsynth.synth.local.strategies import STRATEGIES

SETS_PER_RUN = 5_000_000
TAKING_TURNS = "archive", "tempering", "weighting"
_SEARCH_VERSION = 1
_NEAR_MISSES = 10


@dataclass(frozen=True)
class Refuser:
    pieces: Pieces
    unsolved: tuple[Target, ...]
    rejected: tuple[Target, ...]
    found_by: str

    def claim(self, question: Question) -> Answer:
        """That it tiles all but its unsolved targets, and neither those nor the rejected ones."""
        required = tuple(target for target in question.required if target not in self.unsolved)
        own = replace(question, pieces=len(self.pieces), required=required, forbidden=self.unsolved + self.rejected)
        return Answer(own, "unknown", self.pieces)


@dataclass(frozen=True)
class Effort:
    runs: int
    sets_scored: int
    cpu_seconds: float


@dataclass(frozen=True)
class Refusals(Stored):
    """Every set in it has passed the verifier."""

    question: Question
    counts: range
    refusers: tuple[Refuser, ...]
    """Those that solve every required target, and that no other matches in both pieces and refusals."""
    near_misses: tuple[Refuser, ...]
    """Those that refuse every forbidden target, and miss the fewest required ones."""
    effort: Mapping[str, Effort]
    interrupted: bool = False
    note: str | None = None
    provenance: Provenance | None = None

    kind: ClassVar[str] = "refusals"

    @property
    def status(self) -> Status:
        return status_of(self.question, self.refusers)

    def summary(self) -> dict[str, Any]:
        return {"status": self.status}

    def sets_to_play(self) -> Collection:
        return Collection(self.question, "unknown", tuple(each.pieces for each in self.refusers + self.near_misses))


def status_of(question: Question, sets: Iterable[Refuser]) -> Status:
    whole = (not each.unsolved and set(each.rejected) == set(question.forbidden) for each in sets)
    return "found" if any(whole) else "unknown"


def hunt_refusals(
    puzzle: Puzzle,
    counts: range,
    forbidden: tuple[Target, ...],
    runs: int,
    options: JobOptions,
    *,
    sets_per_run: int = SETS_PER_RUN,
    strategy: str | None = None,
    progress: Progress = silent,
) -> Refusals:
    """Makes the runs numbered from 0, but for those in the ledger. A time limit or Ctrl-C gives what is finished.

    Without a `strategy`, those of `TAKING_TURNS` do.
    """
    if not forbidden:
        raise InputError(f"{puzzle.name} has no impossible date; name the dates to refuse with --forbid")
    if strategy is not None:
        check_choice("strategy", strategy, tuple(STRATEGIES))
    check_positive(runs, "--runs")
    check_positive(sets_per_run, "--effort")
    check_limit(runs, MAX_GENERATOR_RUNS, "runs")
    required = tuple(target for target in puzzle.targets if target not in forbidden)
    question, budget = Question(puzzle, counts[-1], required=required, forbidden=forbidden), Budget(options.time_limit)
    RigidWalk(question, counts, REFUSAL_COSTS, 0)  # An unsuitable board is refused before a ledger is made.
    identity = {"work": "refusals", "question": question_record(question), "fewest": counts[0], "sets": sets_per_run}
    identity |= {"strategy": strategy} if strategy else {}
    turns = (strategy,) if strategy else TAKING_TURNS
    task = partial(_run, question, counts, sets_per_run, turns)
    run = run_shards(task, range(runs), identity, options, search=_SEARCH_VERSION, budget=budget, progress=progress)
    met = [_refuser(entry, puzzle) for shard in run.finished.values() for entry in shard.result["met"]]
    chosen, verified = best_refusers(question, met), []
    with stoppable() as stop:
        grace = Budget(budget.remaining + GRACE_SECONDS)
        for each in chosen:
            if certify_in_time(each.claim(question).question, each.pieces, NAME, budget=grace).status != "found":
                raise CalsynthError(f"the verifier refuses a set from {each.found_by}: {_entry(each)['pieces']}")
            verified.append(each)
    left_out = len(chosen) - len(verified)
    notes = [run.error, run.note, f"{left_out} more sets were not verified in time." if left_out else None]
    return Refusals(
        question,
        counts,
        tuple(each for each in verified if not each.unsolved),
        tuple(each for each in verified if each.unsolved),
        dict(_efforts(run, turns)),
        run.interrupted or stop.interrupted,
        " ".join(note for note in notes if note) or None,
        Provenance(method=NAME, options={"strategy": strategy, "sets_per_run": sets_per_run}),
    )


def _run(
    question: Question, counts: range, sets: int, turns: Sequence[str], number: int, budget: Budget
) -> dict[str, Any]:
    name = turns[number % len(turns)]
    walk = RigidWalk(question, counts, REFUSAL_COSTS, number, STRATEGIES[name].most_steps)
    required = len(question.required)
    met: dict[tuple[int, tuple[int, ...]], RigidSet] = {}
    # On a small board the walk soon knows every set, so a descent counts even if it scores none.
    for descents, descent in enumerate(STRATEGIES[name].descents(walk, random.Random(number), budget)):
        for found in (descent.best, *descent.news):
            if found.rigid and (not found.faults or found.faults[0] >= required or found.faults[-1] < required):
                met.setdefault((found.pieces, found.faults), found)
        if max(walk.scored, 100 * descents) >= sets:
            break
    puzzle = question.puzzle
    refusers = [
        Refuser(
            canonical_set(walk.pieces(found), puzzle.grid, puzzle.flip),
            tuple(question.required[fault] for fault in found.faults if fault < required),
            tuple(target for place, target in enumerate(question.forbidden, required) if place not in found.faults),
            f"{NAME} with {name}",
        )
        for found in met.values()
    ]
    return {"scored": walk.scored, "met": list(map(_entry, best_refusers(question, refusers)))}


def best_refusers(question: Question, met: Iterable[Refuser]) -> list[Refuser]:
    """For each pattern of refusals the fewest pieces, unless as few refuse more; then the nearest misses."""
    kept: list[Refuser] = []
    near: dict[tuple[Target, ...], Refuser] = {}
    for each in sorted(met, key=lambda each: (len(each.unsolved), len(each.pieces), -len(each.rejected))):
        if len(each.unsolved) == len(question.required):
            break  # A set that solves nothing is not near, and the rest are no better.
        if each.unsolved:
            near.setdefault(each.unsolved, each)
        elif each.rejected and not any(set(each.rejected) <= set(other.rejected) for other in kept):
            kept.append(each)
    return kept + ([] if status_of(question, kept) == "found" else list(near.values())[:_NEAR_MISSES])


def _efforts(run: Run, turns: Sequence[str]) -> Iterator[tuple[str, Effort]]:
    for turn, strategy in enumerate(turns):
        if own := [shard for number, shard in run.finished.items() if number % len(turns) == turn]:
            seconds = round(sum(shard.cpu_seconds for shard in own), 1)
            yield strategy, Effort(len(own), sum(shard.result["scored"] for shard in own), seconds)


def _entry(refuser: Refuser) -> dict[str, Any]:
    return vars(refuser) | {"pieces": list(map(str, refuser.pieces))}


def _refuser(entry: Any, puzzle: Puzzle) -> Refuser:
    if not isinstance(entry, dict):
        raise InputError("each set must be a table")
    pieces = parse_pieces(texts(entry, "pieces"), puzzle.grid)
    return Refuser(pieces, texts(entry, "unsolved"), texts(entry, "rejected"), needed(entry, "found_by", str))
