"""A collection: many sets that answer one question."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from calsynth.model.answers import Evidence, Provenance, Status
from calsynth.model.display import drawn_by
from calsynth.model.errors import InputError
from calsynth.model.files import FilePath
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.records import typed
from calsynth.model.results import Layout, Stored
from calsynth.model.shapes import Piece, Pieces, PieceSet, canonical, has_hole

if TYPE_CHECKING:
    import pandas


class SetCounts(NamedTuple):
    """A set's tilings: of all the required targets, and of those with the fewest and the most."""

    tilings: int
    fewest_tilings: int
    most_tilings: int
    refused: tuple[Target, ...]
    """The impossible targets that have none."""

    def row(self) -> list[Any]:
        """As it is stored, such as `[19109, 1, 263, "Feb 30"]`."""
        return [self.tilings, self.fewest_tilings, self.most_tilings, *self.refused]

    @classmethod
    def from_row(cls, row: Sequence[Any]) -> "SetCounts":
        if len(row) < 3:
            raise InputError("must be a list that starts with three numbers")
        for place, value in enumerate(row):
            typed(value, int if place < 3 else str)
        return cls.from_trusted_row(row)

    @classmethod
    def from_trusted_row(cls, row: Sequence[Any]) -> "SetCounts":
        """Without the checks, which would take seconds on a whole census."""
        return cls(row[0], row[1], row[2], tuple(row[3:]))


@dataclass(frozen=True)
class Collection(Stored):
    """`found` holds all that was asked for; `none` has evidence that no other set exists; else it is `unknown`.

    Whatever the status, each set has passed the verifier. No tilings are kept, since they are quickly found again.
    """

    question: Question
    status: Status
    sets: tuple[Pieces, ...] = ()
    found_by: tuple[str, ...] = ()
    """The method that found each set."""
    boards: tuple[Layout, ...] = ()
    """The board of each set, if labels may move."""
    evidence: Evidence | None = None
    seconds: float = 0.0
    interrupted: bool = False
    stats: Mapping[str, Any] = field(default_factory=dict)
    note: str | None = field(default=None, kw_only=True)
    error: str | None = field(default=None, kw_only=True)
    """Why a part of the search failed."""
    provenance: Provenance | None = field(default=None, kw_only=True)
    counts: tuple[SetCounts, ...] = field(default=(), kw_only=True)
    """Those of each set, if they have been counted."""

    kind: ClassVar[str] = "collection"

    def __post_init__(self) -> None:
        for name, own in ("boards", self.boards), ("counts", self.counts):
            if own and len(own) != len(self.sets):
                raise InputError(f"there are {len(own)} {name} for {len(self.sets)} sets")
        object.__setattr__(self, "sets", tuple(PieceSet(pieces, self.question.puzzle.grid) for pieces in self.sets))

    _repr_html_ = drawn_by("collection_html")

    @property
    def puzzles(self) -> tuple[Puzzle, ...]:
        """Each set as a puzzle that has it for its pieces."""
        home = self.question.puzzle
        boards = [board.named_against(home) for board in self.boards] or [home] * len(self.sets)
        return tuple(replace(board, pieces=pieces) for board, pieces in zip(boards, self.sets, strict=True))

    def frame(self) -> "pandas.DataFrame":
        """A row for each set. `load_set` reads its `pieces`; `with_holes` and `shapes` count pieces and their kinds.

        If the sets have `counts`, each field of those is a column too.
        """
        import pandas

        grid, flip = self.question.puzzle.grid, self.question.puzzle.flip

        @cache
        def traits(piece: Piece) -> tuple[str, int, bool, str]:
            return str(piece), piece.size, has_hole(piece, grid), str(canonical(piece, grid, flip))

        def row(pieces: Pieces) -> tuple[str, str, int, int, int, int]:
            drawings, sizes, holes, shapes = zip(*map(traits, pieces), strict=True)
            return " ".join(drawings), _profile(sizes), max(sizes), min(sizes), sum(holes), len(set(shapes))

        columns = ["pieces", "sizes", "largest", "smallest", "with_holes", "shapes"]
        table = pandas.DataFrame(list(map(row, self.sets)), columns=columns)
        counts = pandas.DataFrame(self.counts, columns=SetCounts._fields)
        return table.join(counts) if len(self.counts) == len(self.sets) else table

    def summary(self) -> dict[str, Any]:
        return {"profiles": size_profiles(self.sets)}

    def sets_to_play(self) -> "Collection":
        return self


def size_profile(pieces: Pieces) -> str:
    """`4 5 5 6`."""
    return _profile(tuple(piece.size for piece in pieces))


@lru_cache(maxsize=1 << 12)
def _profile(sizes: tuple[int, ...]) -> str:
    return " ".join(map(str, sorted(sizes)))


def size_profiles(sets: Iterable[Pieces]) -> dict[str, int]:
    """How many sets have each size profile, the commonest first."""
    return dict(Counter(sorted(map(size_profile, sets))).most_common())


def load_collection(path: FilePath) -> Collection:
    """Reads what the file claims. Only the verifier says whether it is true."""
    return Collection.load(path)


def save_collection(collection: Collection, path: FilePath) -> None:
    collection.save(path)
