"""The argument that a question's rules leave no choice of pieces, whatever the targets."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from calsynth.model.answers import Evidence
from calsynth.model.grids import Grid
from calsynth.model.questions import TINY_SIZE, Question
from calsynth.model.shapes import Piece, canonical, canonical_set

# The rules are tried on every shape up to this size. Of any larger size, some shape is taken to be allowed.
_LISTED_SIZE = 5
_WITHOUT: dict[str, Any] = {
    "keep": (),
    "rules": (),
    "distinct": False,
    "no_holes": False,
    "banned": (),
    "no_necks": False,
    "max_arm": None,
    "max_tiny": None,
    "max_box": (),
    "min_size": 1,
    "max_size": None,
}
"""For each rule, the value that turns it off."""


def _flag_of(rule: str) -> str:
    return {"banned": "--ban", "rules": "--rule"}.get(rule, f"--{rule.replace('_', '-')}")


def rules_argument(question: Question) -> Evidence | None:
    """Evidence for `none`, if the rules leave no choice of pieces. It names rules of which none can be spared."""
    if not _conflict(question):
        return None
    needed = question
    for rule, off in _WITHOUT.items():
        without: dict[str, Any] = {rule: off} | ({"tiny_size": TINY_SIZE} if rule == "max_tiny" else {})
        if _asks(needed, rule) and _conflict(fewer := replace(needed, **without)):
            needed = fewer
    names = [_flag_of(rule) for rule in _WITHOUT if _asks(needed, rule)]
    if not _kept_conflict(needed):
        names.insert(0, f"--pieces {question.pieces}")
    clash = f", so {', '.join(names[:-1])} and {names[-1]} contradict each other" if len(names) > 1 else ""
    return Evidence("argument", question.describe(), f"{_conflict(needed)}{clash}")


def _asks(question: Question, rule: str) -> bool:
    return bool(getattr(question, rule) != _WITHOUT[rule])


def _conflict(question: Question) -> str | None:
    return _kept_conflict(question) or _area_conflict(question)


def _kept_conflict(question: Question) -> str | None:
    puzzle, keep = question.puzzle, question.keep
    for piece in keep:
        if rule := question.broken_by(piece):
            return f"the piece to keep {piece} is against {rule.flag}"
    if question.distinct and len(set(canonical_set(keep, puzzle.grid, puzzle.flip))) < len(keep):
        return "two pieces to keep are alike"
    return "too many of the pieces to keep are tiny" if question.excess_tiny(keep) else None


def _area_conflict(question: Question) -> str | None:
    area, free = question.puzzle.area, question.pieces - len(question.keep)
    kept = sum(piece.size for piece in question.keep)
    offered = list(_sizes_on_offer(question, free))
    tiny = [size for size in offered if size <= question.tiny_size]
    others = offered[len(tiny) :]
    room = max(0, len(tiny) - question.excess_tiny(question.keep, more=len(tiny)))
    smallest, largest = (tiny[:room] + others)[:free], (others[::-1] + tiny[::-1][:room])[:free]
    if len(smallest) < free:
        return f"the rules allow only {len(smallest)} of the {free} pieces to be chosen"
    if (least := kept + sum(smallest)) > area:
        return f"the pieces cover at least {least} cells, but a target leaves {area} to cover"
    if (most := kept + sum(largest)) < area and not question.fit:
        return f"the pieces cover at most {most} cells, but a target leaves {area} to cover"
    return None


def _sizes_on_offer(question: Question, free: int) -> Iterator[int]:
    """Each size as often as a set could have it, or more often. Only the smallest shapes are looked at."""
    grid, flip = question.puzzle.grid, question.puzzle.flip
    look = question.distinct or bool(question.piece_rules)
    beyond = max(question.puzzle.area, question.min_size, question.tiny_size + 1)
    for size in range(question.min_size, min(question.size_cap or beyond, beyond) + 1):
        copies = free
        if look and size <= _LISTED_SIZE:
            shapes = sum(not question.broken_by(shape) for shape in _shapes(grid, flip, size))
            copies = min(free, shapes) if question.distinct or not shapes else free
        yield from itertools.repeat(size, copies)


@cache
def _shapes(grid: Grid, flip: bool, size: int) -> set[Piece]:
    if size == 1:
        return {Piece(((0,) * grid.dimension,))}
    return {
        canonical(Piece((*shape.cells, cell)), grid, flip)
        for shape in _shapes(grid, flip, size - 1)
        for cell in {near for own in shape.cells for near in grid.neighbours(own)}.difference(shape.cells)
    }
