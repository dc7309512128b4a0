"""A long hunt for sets that refuse the forbidden targets, with any number of pieces in a range.

It is cut into runs, each a shard with its own seed. It finds sets, and proves nothing about the rest.
"""

import os
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar

from calsynth.encodings.choices import check_choice
from calsynth.jobs.ledger import Ledger
from calsynth.jobs.runs import JobOptions, Run, run_shards
from calsynth.kernel.completing import Completion
from calsynth.kernel.rigid import REFUSAL_COSTS, RigidSet, RigidWalk
from calsynth.model.answers import Answer, Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import CalsynthError, InputError, counted
from calsynth.model.files import FilePath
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
from calsynth.synth.local import climb, rigid

# About four minutes on a calendar, in which the climb meets most of its best families of sets.
SETS_PER_RUN = 5_000_000
# On a small board a search soon knows every set, so its steps count even if they score none. Most score far more.
_LEAST_SETS_PER_VISIT, _LEAST_SETS_PER_DESCENT = 20, 100
# They are only leads, and each takes a moment to verify.
_NEAR_MISSES = 10
_SEARCH_VERSIONS = {climb.NAME: 3, rigid.NAME: 2}
# The ledgers of version 1 still open. Its runs were of `rigid`, under one named strategy or under these in turn.
_TURNS_OF_VERSION_1 = "archive", "tempering", "weighting"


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
    """Those that refuse every forbidden target, and miss the fewest required ones. Only `rigid` meets them."""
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
    # An unsuitable board is refused before a ledger is made.
    if method == rigid.NAME:
        RigidWalk(question, counts, REFUSAL_COSTS, 0)
    else:
        climb.Climb(question, counts, 0, budget)
    identity = {"work": "refusals", "question": question_record(question), "fewest": counts[0], "sets": sets_per_run}
    strategy = _stored_strategy(options.ledger)
    identity |= strategy if method == climb.NAME else {"method": method}
    search = _SEARCH_VERSIONS[method]
    run_all = partial(
        run_shards, partial(_run, method, question, counts, sets_per_run), range(runs), identity, options, search=search
    )
    # A run verifies its own sets, and the ledger's are verified first. So a time limit never ends a search with sets
    # that are still to be verified.
    earlier = run = run_all(budget=Budget(0))
    stored = best_refusers(question, (each for _, each in _met(earlier, puzzle)))
    verified: set[Refuser] = set()
    with stoppable() as stop:
        grace = Budget(budget.remaining + GRACE_SECONDS)
        for each in sorted(stored, key=lambda each: (len(each.unsolved), -len(each.rejected))):
            _verify(each, question, grace)
            verified.add(each)
        run = run_all(budget=budget, progress=progress)
    met = (each for number, each in _met(run, puzzle) if number not in earlier.finished or each in verified)
    best = best_refusers(question, met)
    turns: tuple[str, ...] = (method,)
    if run.search == 1:
        method, turns = rigid.NAME, tuple(strategy.values()) or _TURNS_OF_VERSION_1
    notes = [run.error, run.note]
    if left_out := len(stored) - len(verified):
        notes.append(f"The ledger has {counted(left_out, 'more set')} that could not be verified in time.")
    if later := _later_runs(options.ledger, run.search, runs):
        notes.append(f"The ledger has {counted(len(later), 'more run')}; to count all, give --runs {max(later) + 1}.")
    return Refusals(
        question,
        counts,
        tuple(each for each in best if not each.unsolved),
        tuple(each for each in best if each.unsolved),
        dict(_efforts(run, turns)),
        run.interrupted or stop.interrupted,
        " ".join(note for note in notes if note) or None,
        Provenance(method=method, options={"sets_per_run": sets_per_run}),
    )


def _run(method: str, question: Question, counts: range, sets: int, number: int, budget: Budget) -> dict[str, Any]:
    scored, met = METHODS[method](question, counts, sets, number, budget)
    puzzle = question.puzzle
    met = [replace(each, pieces=canonical_set(each.pieces, puzzle.grid, puzzle.flip)) for each in met]
    best = best_refusers(question, met)
    for each in best:
        _verify(each, question, budget)
    return {"scored": scored, "met": list(map(_entry, best))}


def _verify(refuser: Refuser, question: Question, budget: Budget) -> None:
    claim = refuser.claim(question)
    if certify_in_time(claim.question, claim.pieces, refuser.found_by, budget=budget).status != "found":
        raise CalsynthError(f"the verifier refuses a set from {refuser.found_by}: {_entry(refuser)['pieces']}")


def _met(run: Run, puzzle: Puzzle) -> Iterator[tuple[int, Refuser]]:
    """Each set with the number of its run."""
    for number, shard in run.finished.items():
        yield from ((number, _refuser(entry, puzzle)) for entry in shard.result["met"])


def _climb(question: Question, counts: range, sets: int, seed: int, budget: Budget) -> tuple[int, list[Refuser]]:
    search = climb.Climb(question, counts, seed, budget)
    completer = search.completer
    fewest: dict[tuple[Target, ...], Completion] = {}
    for visits, met in enumerate(search.visits()):
        for found, _ in met:
            if found.refused not in fewest or found.pieces < fewest[found.refused].pieces:
                fewest[found.refused] = found
        if max(completer.sets_scored, _LEAST_SETS_PER_VISIT * visits) >= sets:
            break
    refusers = [Refuser(completer.pieces(found), (), found.refused, climb.NAME) for found in fewest.values()]
    return completer.sets_scored, refusers


def _rigid(question: Question, counts: range, sets: int, seed: int, budget: Budget) -> tuple[int, list[Refuser]]:
    walk, required = RigidWalk(question, counts, REFUSAL_COSTS, seed), len(question.required)
    met: dict[tuple[int, tuple[int, ...]], RigidSet] = {}
    for descents, descent in enumerate(rigid.descents(walk, random.Random(seed), budget)):
        for found in (descent.best, *descent.news):
            solves_all = all(fault >= required for fault in found.faults)
            refuses_all = all(fault < required for fault in found.faults)
            if found.rigid and (solves_all or refuses_all):
                met.setdefault((found.pieces, found.faults), found)
        if max(walk.scored, _LEAST_SETS_PER_DESCENT * descents) >= sets:
            break
    refusers = [
        Refuser(
            walk.pieces(found),
            tuple(question.required[fault] for fault in found.faults if fault < required),
            tuple(target for place, target in enumerate(question.forbidden, required) if place not in found.faults),
            rigid.NAME,
        )
        for found in met.values()
    ]
    return walk.scored, refusers


METHODS = {climb.NAME: _climb, rigid.NAME: _rigid}
"""Each makes one run, and gives the number of sets that it scored and the best of them."""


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


def _stored_strategy(ledger: FilePath | None) -> dict[str, str]:
    """A ledger that version 1 of the search began may name one of its strategies, as a part of its identity."""
    if ledger is None or not os.path.isfile(ledger) or not os.path.getsize(ledger):
        return {}
    with closing(Ledger(ledger)) as opened:
        return {"strategy": str(opened.identity["strategy"])} if "strategy" in opened.identity else {}


def _later_runs(ledger: FilePath | None, search: int, runs: int) -> list[int]:
    """The numbers of those in the ledger that were not asked for."""
    if ledger is None:
        return []
    with closing(Ledger(ledger)) as opened:
        return [number for number in opened.finished(search) if number >= runs] if search in opened.searches() else []


def _efforts(run: Run, turns: Sequence[str]) -> Iterator[tuple[str, Effort]]:
    """Run N was made by the search at place N of `turns`, counted round and round."""
    for turn, name in enumerate(turns):
        if own := [shard for number, shard in run.finished.items() if number % len(turns) == turn]:
            seconds = round(sum(shard.cpu_seconds for shard in own), 1)
            yield name, Effort(len(own), sum(shard.result["scored"] for shard in own), seconds)


def _entry(refuser: Refuser) -> dict[str, Any]:
    return vars(refuser) | {"pieces": list(map(str, refuser.pieces))}


def _refuser(entry: Any, puzzle: Puzzle) -> Refuser:
    if not isinstance(entry, dict):
        raise InputError("each set must be a table")
    pieces = parse_pieces(texts(entry, "pieces"), puzzle.grid)
    return Refuser(pieces, texts(entry, "unsolved"), texts(entry, "rejected"), needed(entry, "found_by", str))
