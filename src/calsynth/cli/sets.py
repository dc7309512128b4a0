"""Several sets named on one command line."""

from dataclasses import replace
from typing import Annotated

from typer import Argument

from calsynth.cli.flags import DateFlags, SetFlags
from calsynth.jobs.runs import JobOptions
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError
from calsynth.model.library import load_puzzle
from calsynth.model.puzzles import Puzzle, Target

SetFiles = Annotated[
    list[str] | None,
    Argument(metavar="[SETS]...", help="Collections, answers, sets or puzzles. FILE:N is a collection's Nth set."),
]


def named_sets(given: SetFlags, files: list[str] | None) -> dict[str, Puzzle]:
    """Each set as a puzzle, under a name that --set would take. A board without pieces may come first, as --puzzle."""
    sources = [*(files or ()), *([] if given.piece_set is None else [given.piece_set])]
    if not sources:
        puzzle = given.load()
        return {puzzle.name: puzzle}
    sets: dict[str, Puzzle] = {}
    for source in sources:
        try:
            puzzles, stored = replace(given, piece_set=source).load_all()
        except InputError:
            if not sets and len(sources) > 1 and given.puzzle is None and _is_bare_board(source):
                return named_sets(replace(given, puzzle=source, piece_set=None), sources[1:])
            raise
        numbered = isinstance(stored, Collection)
        sets |= {f"{source}:{number}" if numbered else source: puzzle for number, puzzle in enumerate(puzzles, 1)}
    return sets


def shared_targets(sets: dict[str, Puzzle], dates: DateFlags) -> tuple[Target, ...] | None:
    """Those of --dates, or None if it is not given."""
    choices = {dates.targets(puzzle) for puzzle in sets.values()} if dates.dates is not None else {None}
    if len(choices) > 1:
        raise InputError("--dates names different targets on these sets' boards; measure each board by itself")
    return choices.pop()


def _is_bare_board(source: str) -> bool:
    try:
        puzzle = load_puzzle(source)
    except InputError:
        return False
    # An answer that holds no set is no board, but a mistake to be told of.
    return bool(puzzle.groups) and not puzzle.pieces and not source.lower().endswith(".json")


def refuse_sharding_of_one_set(where: JobOptions) -> None:
    """A shard is a whole set, so with one set a ledger would keep nothing, and a cluster share nothing."""
    if where.ledger or where.scheduler:
        raise InputError("--ledger and --scheduler are for ranking several sets")
