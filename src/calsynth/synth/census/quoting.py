"""Answers `none` from the census that ships with the package. No search reads it."""

import shlex
from functools import cache
from pathlib import Path

from calsynth.model.answers import Evidence
from calsynth.model.library import INSTANCES
from calsynth.model.questions import Question
from calsynth.synth.census.records import Census, load_census

# Beside instances/ both in a wheel and in a checkout.
_RECORD = INSTANCES.parent / "results" / "census" / "five-pieces.json"


def quoted_none(question: Question) -> Evidence | None:
    """Evidence that no set answers the question, if that follows from the record."""
    census = _load(_RECORD)
    if not (census.evidence and rules_out(census, question)):
        return None
    detail = (
        f"quoted from a record, not run now: there are no {census.evidence.scope}, as {census.evidence.detail}. "
        + ("Fewer pieces could be split into as many. " if question.pieces < census.question.pieces else "")
        + f"To check the record: calsynth verify {shlex.quote(str(_RECORD))}"
    )
    return Evidence(census.evidence.kind, question.describe(), detail)


def rules_out(census: Census, question: Question) -> bool:
    """Whether any answer to the question would, split into enough pieces, be a set that the census did not find.

    Names play no part: only cells, and the cells that targets leave open. Rules for pieces can only lose sets.
    """
    settled = census.question
    puzzle, board = question.puzzle, settled.puzzle
    unrestricted = settled == Question(board, settled.pieces, required=settled.required) and not census.largest
    flips = puzzle.flip or any(piece.two_sided for piece in question.keep)
    return (
        census.status == "none"
        and unrestricted
        and not (question.fit or question.movable_labels or question.objective == "solved")
        and question.pieces <= settled.pieces <= board.area
        and (puzzle.grid, puzzle.cells) == (board.grid, board.cells)
        and (board.flip or not flips)
        and _openings(settled) <= _openings(question)
    )


def _openings(question: Question) -> set[frozenset[tuple[int, ...]]]:
    return {frozenset(question.puzzle.open_cells(target)) for target in question.required}


@cache
def _load(path: Path) -> Census:
    return load_census(path)
