"""A collection: many sets that answer one question, and its file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, get_args

from calsynth.model.answer_files import evidence_from_record, one_of, question_from_record, question_record
from calsynth.model.answers import Evidence, Status
from calsynth.model.display import drawn_by
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath, located
from calsynth.model.formats import COLLECTION_FORMAT
from calsynth.model.piece_text import parse_pieces
from calsynth.model.puzzle_files import puzzle_from_record, puzzle_record
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.records import (
    Record,
    check_format,
    load_json,
    needed,
    optional,
    save_json,
    texts,
)
from calsynth.model.shapes import Pieces, PieceSet


@dataclass(frozen=True)
class Collection:
    """`found` holds all that was asked for; `none` has evidence that no other set exists; else it is `unknown`.

    Whatever the status, each set has passed the verifier. No tilings are kept, since they are quickly found again.
    """

    question: Question
    status: Status
    sets: tuple[Pieces, ...] = ()
    found_by: tuple[str, ...] = ()
    """The method that found each set."""
    boards: tuple[Puzzle, ...] = ()
    """The board of each set, if labels may move."""
    evidence: Evidence | None = None
    seconds: float = 0.0
    interrupted: bool = False
    stats: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "sets", tuple(PieceSet(pieces, self.question.puzzle.grid) for pieces in self.sets))

    _repr_html_ = drawn_by("collection_html")

    @property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """Each set as a puzzle that has it for its pieces."""
        boards = self.boards or [self.question.puzzle] * len(self.sets)
        return tuple(replace(board, pieces=pieces) for board, pieces in zip(boards, self.sets, strict=True))


def size_profile(pieces: Pieces) -> str:
    """`4 5 5 6`."""
    return " ".join(map(str, sorted(piece.size for piece in pieces)))


def size_profiles(sets: Iterable[Pieces]) -> dict[str, int]:
    """How many sets have each size profile, the commonest first."""
    return dict(Counter(sorted(map(size_profile, sets))).most_common())


def collection_record(collection: Collection) -> dict[str, Any]:
    return {
        "format": COLLECTION_FORMAT,
        "status": collection.status,
        "profiles": size_profiles(collection.sets),
        "seconds": round(collection.seconds, 3),
        "interrupted": collection.interrupted,
        "evidence": collection.evidence and asdict(collection.evidence),
        "stats": dict(collection.stats),
        "question": question_record(collection.question),
        "sets": [[str(piece) for piece in pieces] for pieces in collection.sets],
        "found_by": list(collection.found_by),
        **({"boards": [board.board_text() for board in collection.boards]} if collection.boards else {}),
    }


def collection_from_record(record: Record) -> Collection:
    """Reads what the record claims. Only the verifier says whether it is true."""
    check_format(record, COLLECTION_FORMAT)
    with located("question"):
        question = question_from_record(needed(record, "question", dict))
    sets = []
    for number, drawings in enumerate(needed(record, "sets", list), 1):
        with located(f"set {number}"):
            sets.append(parse_pieces(texts({"set": drawings}, "set"), question.puzzle.grid))
    with located("boards"):
        home = puzzle_record(question.puzzle)
        boards = tuple(puzzle_from_record(home | {"board": board}) for board in texts(record, "boards"))
        if boards and len(boards) != len(sets):
            raise InputError(f"there are {len(boards)} for {len(sets)} sets")
    evidence = optional(record, "evidence", dict)
    return Collection(
        question,
        one_of(record, "status", get_args(Status)),
        tuple(sets),
        texts(record, "found_by"),
        boards,
        evidence_from_record(evidence) if evidence else None,
        optional(record, "seconds", float) or 0.0,
        bool(optional(record, "interrupted", bool)),
        optional(record, "stats", dict) or {},
    )


def load_collection(path: FilePath) -> Collection:
    return load_json(path, collection_from_record)


def save_collection(collection: Collection, path: FilePath) -> None:
    save_json(collection_record(collection), path)
