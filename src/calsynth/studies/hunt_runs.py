"""One run of a hunt, by either local search."""

import random
from dataclasses import replace
from typing import Any

from calsynth.kernel.completing import Completion
from calsynth.kernel.rigid import REFUSAL_COSTS, RigidSet, RigidWalk
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.piece_text import parse_pieces
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.records import needed, texts
from calsynth.model.shapes import canonical_set
from calsynth.studies.refusals import Refuser, best_refusers
from calsynth.synth.certify import certify_in_time
from calsynth.synth.local import climb, rigid

# On a small board a search soon knows every set, so its steps count even if they score none. Most score far more.
_LEAST_SETS_PER_VISIT, _LEAST_SETS_PER_DESCENT = 20, 100


def check_suitable(method: str, question: Question, counts: range, budget: Budget) -> None:
    """Sets the search up, which raises `InputError` for a board that it cannot take."""
    if method == rigid.NAME:
        RigidWalk(question, counts, REFUSAL_COSTS, 0)
    else:
        climb.Climb(question, counts, 0, budget)


def make_run(method: str, question: Question, counts: range, sets: int, number: int, budget: Budget) -> dict[str, Any]:
    """Its best sets, which it has verified, in the form that the ledger keeps."""
    scored, met = METHODS[method](question, counts, sets, number, budget)
    puzzle = question.puzzle
    met = [replace(each, pieces=canonical_set(each.pieces, puzzle.grid, puzzle.flip)) for each in met]
    best = best_refusers(question, met)
    for each in best:
        verify_refuser(each, question, budget)
    return {"scored": scored, "met": list(map(_entry, best))}


def verify_refuser(refuser: Refuser, question: Question, budget: Budget) -> None:
    claim = refuser.claim(question)
    if certify_in_time(claim.question, claim.pieces, refuser.found_by, budget=budget).status != "found":
        raise CalsynthError(f"the verifier refuses a set from {refuser.found_by}: {_entry(refuser)['pieces']}")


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


def _entry(refuser: Refuser) -> dict[str, Any]:
    return vars(refuser) | {"pieces": list(map(str, refuser.pieces))}


def refusers_in(result: Any, puzzle: Puzzle) -> list[Refuser]:
    """The sets in what `make_run` gave."""
    return [_refuser(entry, puzzle) for entry in result["met"]]


def _refuser(entry: Any, puzzle: Puzzle) -> Refuser:
    if not isinstance(entry, dict):
        raise InputError("each set must be a table")
    pieces = parse_pieces(texts(entry, "pieces"), puzzle.grid)
    return Refuser(pieces, texts(entry, "unsolved"), texts(entry, "rejected"), needed(entry, "found_by", str))
