"""The censuses that ship with the package, and which questions they cover. No search reads them."""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import SetCounts
from calsynth.model.library import INSTANCES
from calsynth.model.questions import Question
from calsynth.model.records import Record, collector_paused, load_json, needed, optional
from calsynth.synth.census.records import Census
from calsynth.synth.census.shards import leader_sizes

# Beside instances/ both in a wheel and in a checkout.
FOLDER = INSTANCES.parent / "results" / "census"
_FILES = {5: "five-pieces.json", 6: "six-pieces.json", 7: "seven-pieces-*.json.xz"}


class Listing(NamedTuple):
    """A stored census with counts. Its sets are left as drawings, so that it is read ten times as fast."""

    path: Path
    heading: Census
    """All but its sets, counts and shards."""
    drawings: list[tuple[str, ...]]
    counts: list[SetCounts]


def listings_of(pieces: int, budget: Budget = UNLIMITED) -> list[Listing]:
    """They are parts of one census, so they all have the same question."""
    paths = sorted(FOLDER.glob(_FILES[pieces])) if pieces in _FILES else []
    listings = []
    for path in paths:
        budget.check()
        listings.append(_load(path))
    return listings


def listings_for(question: Question, budget: Budget = UNLIMITED) -> list[Listing]:
    """Those that could hold an answer to the question, and must hold it if they are complete."""
    # The censuses differ only in their number of pieces, and the first is the quickest to read.
    is_covered = is_narrower(question, listings_of(min(_FILES))[0].heading.question)
    return listings_of(question.pieces, budget) if is_covered and question.puzzle.flip else []


def is_narrower(question: Question, settled: Question) -> bool:
    """Whether, but for the number of pieces, every answer to the question also answers the other.

    Names play no part: only cells, and the cells that targets leave open. Rules for pieces can only lose sets.
    """
    puzzle, board = question.puzzle, settled.puzzle
    flips = puzzle.flip or any(piece.two_sided for piece in question.keep)
    return (
        settled == Question(board, settled.pieces, required=settled.required)
        and not (question.fit or question.movable_labels or question.objective == "solved")
        and (puzzle.grid, puzzle.cells) == (board.grid, board.cells)
        and (board.flip or not flips)
        and _openings(settled) <= _openings(question)
    )


def are_complete(listings: Sequence[Listing]) -> bool:
    """Whether each is finished, and together they have every size of the largest piece. A file may have been lost."""
    censuses = [each.heading for each in listings]
    sizes = {size for census in censuses for size in leader_sizes(census.question, census.largest)}
    return all(census.status != "unknown" for census in censuses) and sizes == set(leader_sizes(censuses[0].question))


def _openings(question: Question) -> set[frozenset[tuple[int, ...]]]:
    return {frozenset(question.puzzle.open_cells(target)) for target in question.required}


@cache
def _load(path: Path) -> Listing:
    from calsynth.model.result_files import from_record  # Importing cattrs would slow the start of every command.

    def listing(record: Record) -> Listing:
        heading = from_record({**record, "sets": [], "found_by": [], "counts": [], "shards": {}})
        assert isinstance(heading, Census)
        # A few thousand drawings make up all the sets, so sharing them saves most of the memory.
        drawings = [tuple(map(sys.intern, row)) for row in needed(record, "sets", list)]
        counts = list(map(SetCounts.from_trusted_row, optional(record, "counts", list) or []))
        return Listing(path, heading, drawings, counts)

    with collector_paused():
        return load_json(path, listing)
