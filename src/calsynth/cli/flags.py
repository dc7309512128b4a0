"""The flags that commands share. A command takes a whole group by naming its class as a parameter's type."""

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, ClassVar

from typer import Option

from calsynth.cli.commands import parse_settings
from calsynth.cli.output import complain
from calsynth.model.answers import Answer
from calsynth.model.calendar_words import language_tag
from calsynth.model.collections import Collection
from calsynth.model.dates import parse_targets, sample_size, year_advice
from calsynth.model.errors import InputError, quote
from calsynth.model.grids import Grid
from calsynth.model.library import DEFAULT_PUZZLE, load_puzzle, load_set, member, read_sets
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import TINY_SIZE, Question
from calsynth.model.rules import Rule
from calsynth.model.shapes import Pieces

PieceCount = Annotated[int, Option("--pieces", metavar="K", help="How many pieces the set has.")]
NoFlip = Annotated[bool, Option("--no-flip", help="Pieces may not be turned over.")]
Tilings = Annotated[str | None, Option(metavar="A-B", help="How many tilings each date has: 3-100, 3- or -100.")]
OwnRules = Annotated[
    list[str] | None, Option(metavar="FILE.py:NAME[,OPTION=VALUE]", help="A rule of your own. May be repeated.")
]
OwnEncoding = Annotated[str | None, Option(metavar="FILE.py:NAME", help="An encoding of your own.")]


def parse_rule(text: str) -> Rule:
    name, *options = re.split(r",(?=\s*[\w-]+\s*=)", text)
    return Rule.of(name.strip(), **parse_settings(options))


def parse_range(text: str, flag: str) -> tuple[int, int | None]:
    """An open start is 1, and an open end None. One number is both ends."""
    match = re.fullmatch(r"\s*([0-9]{0,18})\s*(?:([-–:]|\.\.|to)\s*([0-9]{0,18})\s*)?", text[:100])
    if not match or not (match[1] or match[3]):
        raise InputError(f"{flag} takes a number or a range such as 9-13, not {quote(text)}")
    end = match[3] if match[2] else match[1]
    low, high = int(match[1] or 1), int(end) if end else None
    if high is not None and high < low:
        raise InputError(f"{flag} {quote(text)} is not a range: it ends before it starts")
    return low, high


def _parse_box(text: str) -> tuple[int, ...]:
    sides = [side.strip() for side in re.split("[xX×*]", text)]
    if not all(re.fullmatch("[0-9]{1,4}", side) for side in sides):
        raise InputError(f"--max-box takes a length or a box such as 3x5, not {quote(text)}")
    return tuple(map(int, sides))


@dataclass(frozen=True)
class PuzzleFlags:
    heading: ClassVar = "The board"

    puzzle: Annotated[
        str | None, Option(metavar="NAME|FILE", help=f"The board and rules.  [default: {DEFAULT_PUZZLE}]")
    ] = None
    no_flip: NoFlip = False
    language: Annotated[
        str | None, Option(metavar="CODE", help="Read and name months and weekdays in de, fr, pt-BR, …")
    ] = None

    def load(self) -> Puzzle:
        return self._ruled(load_puzzle(DEFAULT_PUZZLE if self.puzzle is None else self.puzzle, self.language))

    def _ruled(self, puzzle: Puzzle) -> Puzzle:
        if self.language is not None:
            puzzle = puzzle.translated(language_tag(self.language))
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

    def load_all(self, text: str | None = None) -> tuple[list[Puzzle], Answer | Collection | None]:
        """Every set named, and the answer or collection that it came in. A file may be a pipe, so it is read once."""
        puzzle = super().load()
        given = puzzle if self.piece_set is None else read_sets(self.piece_set, puzzle.grid, puzzle.area, text)
        if not isinstance(given, Answer | Collection):
            if not (puzzle := self._playing(puzzle, given)).pieces:
                raise InputError(f"{self.piece_set or self.puzzle} holds no pieces; name a set with --set")
            return [puzzle], None
        members = given.puzzles if isinstance(given, Collection) else [given.as_puzzle()]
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


def _named_targets(puzzle: Puzzle, flag: str, text: str, seed: int = 0, as_named: bool = False) -> tuple[Target, ...]:
    targets = parse_targets(puzzle, text, seed, as_named=as_named)
    if count := sample_size(text):
        _say_once(f"{flag} {count} draws {count:,} of the targets at random{year_advice(count)}")
    return targets


_say_once = cache(complain)


@dataclass(frozen=True)
class DateFlags:
    heading: ClassVar = "The dates"

    dates: Annotated[
        str | None, Option(metavar="LIST|N", help="Such as 'Jan 1, Mar 3..Apr 9, Dec', or how many to draw at random.")
    ] = None
    date_seed: Annotated[int, Option(metavar="N", help="The seed for drawing dates.")] = 0

    def targets(self, puzzle: Puzzle, as_named: bool = False) -> tuple[Target, ...]:
        if self.dates is None:
            return puzzle.targets
        return _named_targets(puzzle, "--dates", self.dates, self.date_seed, as_named)


@dataclass(frozen=True)
class RefusalFlags:
    heading: ClassVar = "The dates"

    reject_impossible: Annotated[
        bool, Option("--reject-impossible", help="Dates such as Feb 30 must have no tiling.")
    ] = False
    forbid: Annotated[str | None, Option(metavar="LIST", help="These dates must have no tiling.")] = None

    def forbidden(self, puzzle: Puzzle) -> tuple[Target, ...]:
        listed = () if self.forbid is None else _named_targets(puzzle, "--forbid", self.forbid)
        return listed + (puzzle.impossible if self.reject_impossible else ())


@dataclass(frozen=True)
class RuleFlags:
    heading: ClassVar = "Rules for pieces"

    min_size: Annotated[int, Option(metavar="CELLS", help="The least size of a piece.")] = 1
    max_size: Annotated[int | None, Option(metavar="CELLS", help="The greatest size of a piece.")] = None
    distinct: Annotated[bool, Option("--distinct", help="No two pieces alike.")] = False
    no_holes: Annotated[bool, Option("--no-holes", help="No piece has a hole.")] = False
    keep: Annotated[str | None, Option(metavar="SET", help="Pieces that the set must contain.")] = None
    ban: Annotated[str | None, Option(metavar="SET", help="Shapes that the set must not contain.")] = None
    max_box: Annotated[str | None, Option(metavar="4|3x5", help="Every piece fits in a box of this size.")] = None
    max_arm: Annotated[int | None, Option(metavar="CELLS", help="The longest arm that is one cell wide.")] = None
    no_necks: Annotated[bool, Option("--no-necks", help="No thin joint between two parts of 3 or more cells.")] = False
    max_tiny: Annotated[int | None, Option(metavar="N", help="At most this many tiny pieces.")] = None
    tiny_size: Annotated[int, Option(metavar="CELLS", help="The most cells that a tiny piece has.")] = TINY_SIZE
    tilings: Tilings = None
    rule: OwnRules = None

    def fields(self, grid: Grid) -> dict[str, Any]:
        """As `Question` takes them."""
        plain = ("min_size", "max_size", "distinct", "no_holes", "max_arm", "no_necks", "max_tiny", "tiny_size")
        return {name: getattr(self, name) for name in plain} | {
            "keep": () if self.keep is None else tuple(load_set(self.keep, grid)),
            "banned": () if self.ban is None else load_set(self.ban, grid),
            "max_box": () if self.max_box is None else _parse_box(self.max_box),
            "tilings": None if self.tilings is None else parse_range(self.tilings, "--tilings"),
            "rules": tuple(map(parse_rule, self.rule or ())),
        }


@dataclass(frozen=True)
class PlugInFlags:
    """For a command that reads a stored question, which names its plug-ins but not their files."""

    heading: ClassVar = "Plug-ins that the file needs"

    encoding: OwnEncoding = None
    rule: OwnRules = None

    def __post_init__(self) -> None:
        load_plug_ins(self.encoding, self.rule)


def load_plug_ins(encoding: str | None, rules: list[str] | None) -> None:
    for rule in rules or ():
        parse_rule(rule)
    if encoding:
        from calsynth.encodings.encoding import ENCODINGS  # Most commands that use this module need no encoding.

        ENCODINGS.check(encoding)


@dataclass(frozen=True)
class TilingFlags(RuleFlags, DateFlags, PuzzleFlags):
    """The plainest question: a set that tiles every date. The next two groups add to it."""

    def question(self, pieces: int) -> Question:
        puzzle = self.load()
        required = () if self.dates is None else self.targets(puzzle)
        return Question(puzzle, pieces, required=required, **self._additions(puzzle), **self.fields(puzzle.grid))

    def _additions(self, puzzle: Puzzle) -> dict[str, Any]:
        return {}


@dataclass(frozen=True)
class TilingOrRefusalFlags(RefusalFlags, TilingFlags):
    def _additions(self, puzzle: Puzzle) -> dict[str, Any]:
        return {"forbidden": self.forbidden(puzzle)}


@dataclass(frozen=True)
class QuestionFlags(TilingOrRefusalFlags):
    heading: ClassVar = "Other kinds of question"

    fit: Annotated[bool, Option("--fit", help="The pieces need only fit on each date, not tile it.")] = False
    maximize: Annotated[
        bool, Option("--maximize", help="Solve the most dates or, if some are forbidden, refuse the most of those.")
    ] = False
    relabel: Annotated[bool, Option("--relabel", help="Labels may move within their groups.")] = False
    max_moved: Annotated[int | None, Option(metavar="N", help="With --relabel, move at most N labels.")] = None

    def _additions(self, puzzle: Puzzle) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("fit", "maximize", "relabel", "max_moved")}
        return super()._additions(puzzle) | own
