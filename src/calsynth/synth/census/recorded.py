"""The censuses that ship with the package, as one list of sets. No search reads them."""

import random
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from calsynth.model.answers import Evidence, Provenance
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError, counted
from calsynth.model.library import INSTANCES
from calsynth.model.piece_text import parse_piece
from calsynth.model.questions import Question
from calsynth.model.records import Record, load_json, needed
from calsynth.model.shapes import Pieces
from calsynth.synth.census.records import Census
from calsynth.synth.census.shards import leader_sizes
from calsynth.synth.census.sieve import Sieve

ORIGIN = "record"
"""Stands in an answer for the name of a method."""

# Beside instances/ both in a wheel and in a checkout.
FOLDER = INSTANCES.parent / "results" / "census"
_FILES = {5: "five-pieces.json", 6: "six-pieces.json", 7: "seven-pieces-*.json.xz"}


class Listing(NamedTuple):
    """A stored census. Its sets are left as drawings, which are read ten times as fast."""

    path: Path
    heading: Census
    """All but its sets and shards."""
    drawings: list[tuple[str, ...]]


def recorded_sets(question: Question, *, budget: Budget = UNLIMITED) -> Collection:
    """The sets on record that answer the question. Each passed the verifier when it was recorded, and not again now.

    The status is `none`, with evidence, if the records hold every answer. Otherwise it is `unknown`.
    """
    question.require_rules()
    if not (listings := listings_for(question)):
        raise InputError(f"no census on record holds sets of {question.describe()}")
    sets = tuple(sifted(question, listings, budget))
    evidence = no_more(question, listings, len(sets))
    return Collection(
        question,
        "none" if evidence else "unknown",
        sets,
        (ORIGIN,) * len(sets),
        evidence=evidence and evidence.other_than(len(sets)),
        note=quoted_note(len(sets)),
        provenance=Provenance(method=ORIGIN),
    )


def listings_of(pieces: int) -> list[Listing]:
    return list(map(_load, sorted(FOLDER.glob(_FILES[pieces])))) if pieces in _FILES else []


def listings_for(question: Question) -> list[Listing]:
    """Those that could hold an answer to the question, and must hold it if they are complete."""
    # All are of one board, and the first is the quickest to read.
    is_of_board = is_narrower(question, listings_of(min(_FILES))[0].heading.question)
    if not (is_of_board and question.puzzle.flip) or question.maximize:
        return []
    return [each for each in listings_of(question.pieces) if is_narrower(question, each.heading.question)]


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


def sifted(
    question: Question, listings: Sequence[Listing], budget: Budget, seed: int | None = None
) -> Iterator[Pieces]:
    """The listed sets that answer the question: in the order of the records or, with a seed, in a random one."""
    puzzle = question.puzzle
    tiled = set.intersection(*(_openings(each.heading.question) for each in listings))
    sieve = Sieve(question, (target for target in question.required if frozenset(puzzle.open_cells(target)) in tiled))
    rows = [row for each in listings for row in each.drawings]
    if seed is not None:
        random.Random(seed).shuffle(rows)
    # A drawing is read when it is first met, since most questions have an answer among the first few hundred rows.
    shape = cache(partial(parse_piece, grid=puzzle.grid))
    is_allowed = cache(lambda drawing: question.allows_piece(shape(drawing)))
    sets = (tuple(map(shape, row)) for row in rows if all(map(is_allowed, row)))
    return (pieces for pieces in sets if sieve.passes(pieces, budget))


def no_more(question: Question, listings: Sequence[Listing], answers: int) -> Evidence | None:
    """Evidence that the listings hold every answer, if each size that the largest piece can have is complete."""
    sizes, used = set(leader_sizes(question)), []
    for each in listings:
        if each.heading.status != "unknown" and (covered := sizes.intersection(_sizes_of(each.heading))):
            sizes -= covered
            used.append(each)
    if sizes or not used:
        return None
    listed, paths = sum(len(each.drawings) for each in used), " and ".join(str(each.path) for each in used)
    detail = (
        f"quoted from a record, not run now: a complete census has {counted(listed, 'set')}, and the question's rules "
        f"leave {answers:,}. To check the census, run calsynth verify on {paths}"
    )
    return Evidence("exhaustive search", question.describe(), detail)


def quoted_note(sets: int) -> str | None:
    return f"Sets quoted from the census on record, and not searched for now: {sets:,}." if sets else None


def _sizes_of(census: Census) -> range:
    return leader_sizes(census.question, census.largest)


def _openings(question: Question) -> set[frozenset[tuple[int, ...]]]:
    return {frozenset(question.puzzle.open_cells(target)) for target in question.required}


@cache
def _load(path: Path) -> Listing:
    from calsynth.model.result_files import from_record  # Importing cattrs would slow the start of every command.

    def listing(record: Record) -> Listing:
        heading = from_record({**record, "sets": [], "found_by": [], "shards": {}})
        assert isinstance(heading, Census)
        # A few thousand drawings make up all the sets, so sharing them saves most of the memory.
        return Listing(path, heading, [tuple(map(sys.intern, row)) for row in needed(record, "sets", list)])

    return load_json(path, listing)
