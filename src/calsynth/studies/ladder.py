"""The rungs of the ladder: calendars whose answers exhaustive search has settled. No search reads them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from calsynth.model.formats import LADDER_FORMAT
from calsynth.model.ladder import ladder_puzzle
from calsynth.model.library import INSTANCES
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.records import check_format, load_json


@dataclass(frozen=True)
class Rung:
    name: str
    cells: int
    held_out: bool
    """No solver method was tuned on it."""
    fewest: int
    """The fewest pieces that solve every date."""
    witness: str
    largest_piece: int
    most_dates: Mapping[int, int]
    """By the number of pieces, where it is known."""
    refused: Target
    refusers: Mapping[int, str]
    """By the number of pieces: a set that refuses that date and solves all others, or "" if there is none."""

    @property
    def puzzle(self) -> Puzzle:
        puzzle = ladder_puzzle(self.name)
        assert puzzle
        return puzzle


@cache
def ladder_rungs() -> tuple[Rung, ...]:
    """From the smallest board to the real one."""
    record = load_json(INSTANCES / "ladder.json", dict)
    check_format(record, LADDER_FORMAT)
    by_count = ("most_dates", "refusers")
    return tuple(
        Rung(**row | {key: {int(count): value for count, value in row[key].items()} for key in by_count})
        for row in record["rungs"]
    )


def known_status(question: Question) -> str | None:
    """`found` or `none`, where the ladder's record decides that. The board's name plays no part."""
    if question.maximize or not (rung := _rung_of(question.puzzle)):
        return None
    puzzle, count = question.puzzle, question.pieces
    if question == Question(puzzle, count, forbidden=(rung.refused,)) and count in rung.refusers:
        return "found" if rung.refusers[count] else "none"
    if question == Question(puzzle, 1, question.min_size, question.max_size, fit=True):
        return "found" if question.min_size <= rung.largest_piece else "none"
    # A piece can be split, and a set for all dates solves any of them.
    is_real = set(question.required) <= set(puzzle.targets)
    if (
        is_real
        and question == Question(puzzle, count, required=question.required)
        and rung.fewest <= count <= puzzle.area
    ):
        return "found"
    return "none" if question == Question(puzzle, count) else None


def known_optimum(question: Question) -> int | None:
    rung = _rung_of(question.puzzle)
    if rung and question == Question(question.puzzle, question.pieces, maximize=True):
        return rung.most_dates.get(question.pieces)
    return None


@cache
def _rung_of(puzzle: Puzzle) -> Rung | None:
    alike = (rung for rung in ladder_rungs() if rung.cells == len(puzzle.cells))
    return next((rung for rung in alike if rung.puzzle == replace(puzzle, name=rung.name, pieces=())), None)
