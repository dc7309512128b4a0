"""The flags that commands share. A command takes a whole group by naming its class as a parameter's type."""

from dataclasses import dataclass, replace
from typing import Annotated

from typer import Option

from calsynth.model.answers import Answer
from calsynth.model.collections import Collection
from calsynth.model.dates import parse_targets
from calsynth.model.errors import InputError
from calsynth.model.library import DEFAULT_PUZZLE, load_puzzle, load_set, member, read_sets
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces

PieceCount = Annotated[int, Option("--pieces", metavar="K", help="How many pieces the set has.")]
NoFlip = Annotated[bool, Option("--no-flip", help="Pieces may not be turned over.")]
Seed = Annotated[int, Option(metavar="N", help="With one job, the same seed gives the same answer.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Processes to use.  [default: one per core]")]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="Stop after this long.")]


@dataclass(frozen=True)
class PuzzleFlags:
    puzzle: Annotated[
        str | None, Option(metavar="NAME|FILE", help=f"The board and rules.  [default: {DEFAULT_PUZZLE}]")
    ] = None
    no_flip: NoFlip = False

    def load(self) -> Puzzle:
        return self._ruled(load_puzzle(DEFAULT_PUZZLE if self.puzzle is None else self.puzzle))

    def _ruled(self, puzzle: Puzzle) -> Puzzle:
        return replace(puzzle, flip=False) if self.no_flip else puzzle


@dataclass(frozen=True)
class SetFlags(PuzzleFlags):
    piece_set: Annotated[
        str | None, Option("--set", metavar="NAME|FILE", help="Pieces, or an answer.  [default: the puzzle's own]")
    ] = None

    def load(self) -> Puzzle:
        """The puzzle with the set as its pieces. An answer or a puzzle brings its board, unless --puzzle is given."""
        puzzles, stored = self.load_all()
        if isinstance(stored, Collection):
            member(stored, self.piece_set or "")  # Refuses a collection of several.
        return puzzles[0]

    def load_all(self) -> tuple[list[Puzzle], Answer | Collection | None]:
        """Every set named, and the answer or collection that it came in. A file may be a pipe, so it is read once."""
        puzzle = super().load()
        given = puzzle if self.piece_set is None else read_sets(self.piece_set, puzzle.grid, puzzle.area)
        if not isinstance(given, Answer | Collection):
            if not (puzzle := self._playing(puzzle, given)).pieces:
                raise InputError(f"{self.piece_set or self.puzzle} holds no pieces; name a set with --set")
            return [puzzle], None
        members = given.puzzles if isinstance(given, Collection) else [replace(given.puzzle, pieces=given.pieces)]
        if not members or not members[0].pieces:
            claim = f", by {given.evidence}" if given.evidence else ""
            raise InputError(f"{self.piece_set} holds no set: its status is {given.status}{claim}")
        return [self._playing(puzzle, each) for each in members], given

    def _playing(self, puzzle: Puzzle, given: Puzzle | Pieces) -> Puzzle:
        if not isinstance(given, Puzzle):
            return replace(puzzle, pieces=given)
        if self.puzzle is None:
            return self._ruled(given)
        if given.grid != puzzle.grid:
            raise InputError(f"the set is for a {given.grid.name} grid, but the puzzle has a {puzzle.grid.name} one")
        return replace(puzzle, pieces=given.pieces)


@dataclass(frozen=True)
class DateFlags:
    dates: Annotated[
        str | None, Option(metavar="LIST|N", help="Such as 'Jan 1, Mar 3..Apr 9, Dec', or how many to draw at random.")
    ] = None
    date_seed: Annotated[int, Option(metavar="N", help="The seed for drawing dates.")] = 0

    def targets(self, puzzle: Puzzle) -> tuple[Target, ...]:
        return puzzle.targets if self.dates is None else parse_targets(puzzle, self.dates, self.date_seed)


@dataclass(frozen=True)
class RefusalFlags:
    reject_impossible: Annotated[
        bool, Option("--reject-impossible", help="Dates such as Feb 30 must have no tiling.")
    ] = False
    forbid: Annotated[str | None, Option(metavar="LIST", help="These dates must have no tiling.")] = None

    def forbidden(self, puzzle: Puzzle) -> tuple[Target, ...]:
        listed = () if self.forbid is None else parse_targets(puzzle, self.forbid)
        return listed + (puzzle.impossible if self.reject_impossible else ())


@dataclass(frozen=True)
class RuleFlags:
    min_size: Annotated[int, Option(metavar="CELLS", help="The least size of a piece.")] = 1
    max_size: Annotated[int | None, Option(metavar="CELLS", help="The greatest size of a piece.")] = None
    distinct: Annotated[bool, Option("--distinct", help="No two pieces alike.")] = False
    no_holes: Annotated[bool, Option("--no-holes", help="No piece has a hole.")] = False
    keep: Annotated[str | None, Option(metavar="SET", help="Pieces that the set must contain.")] = None


@dataclass(frozen=True)
class QuestionFlags(RuleFlags, RefusalFlags, DateFlags, PuzzleFlags):
    fit: Annotated[bool, Option("--fit", help="The pieces need only fit on each date, not tile it.")] = False
    maximize: Annotated[
        bool, Option("--maximize", help="Solve the most dates or, if some are forbidden, refuse the most of those.")
    ] = False
    relabel: Annotated[bool, Option("--relabel", help="Labels may move within their groups.")] = False
    max_moved: Annotated[int | None, Option(metavar="N", help="With --relabel, move at most N labels.")] = None

    def question(self, pieces: int) -> Question:
        puzzle = self.load()
        return Question(
            puzzle,
            pieces,
            self.min_size,
            self.max_size,
            required=() if self.dates is None else self.targets(puzzle),
            forbidden=self.forbidden(puzzle),
            fit=self.fit,
            maximize=self.maximize,
            relabel=self.relabel,
            max_moved=self.max_moved,
            distinct=self.distinct,
            no_holes=self.no_holes,
            keep=() if self.keep is None else load_set(self.keep, puzzle.grid),
        )
