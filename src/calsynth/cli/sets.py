"""Several sets named on one command line."""

from dataclasses import replace
from typing import Annotated

from typer import Argument

from calsynth.cli.flags import SetFlags
from calsynth.model.collections import Collection
from calsynth.model.puzzles import Puzzle

SetFiles = Annotated[
    list[str] | None,
    Argument(metavar="[SETS]...", help="Collections, answers, sets or puzzles. FILE:N is a collection's Nth set."),
]


def named_sets(given: SetFlags, files: list[str] | None) -> dict[str, Puzzle]:
    """Each set as a puzzle, under a name that --set would take."""
    sources = [*(files or ()), *([] if given.piece_set is None else [given.piece_set])]
    if not sources:
        puzzle = given.load()
        return {puzzle.name: puzzle}
    sets: dict[str, Puzzle] = {}
    for source in sources:
        puzzles, stored = replace(given, piece_set=source).load_all()
        numbered = isinstance(stored, Collection)
        sets |= {f"{source}:{number}" if numbered else source: puzzle for number, puzzle in enumerate(puzzles, 1)}
    return sets
