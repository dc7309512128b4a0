"""A maker's rules for shapes, each defined here once, and the argument that some rules contradict each other."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

from calsynth.model.answers import Evidence
from calsynth.model.grids import Grid
from calsynth.model.questions import TINY_SIZE, Question
from calsynth.model.shapes import Piece, canonical, canonical_set, components, has_hole

NECK_SIDE = 3
"""A joint is a neck if it alone holds together two parts of at least this many cells."""

_LISTED_SIZE = 5
_WITHOUT: dict[str, Any] = {
    "keep": (),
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


def box_sides(piece: Piece, grid: Grid) -> list[int]:
    """Of the smallest box around the piece, longest first. On a hex grid a box is a parallelogram."""
    points = [(row, column, column - row) for row, column in piece.cells] if grid.name == "hex" else piece.cells
    return sorted(max(axis) - min(axis) + 1 for axis in zip(*points, strict=True))[: grid.dimension][::-1]


def longest_arm(piece: Piece, grid: Grid) -> int:
    """The most steps from a loose end to the first cell that does not have exactly two neighbours."""
    cells = set(piece.cells)
    near = {cell: cells.intersection(grid.neighbours(cell)) for cell in cells}
    longest = 0
    for end in (cell for cell in cells if len(near[cell]) == 1):
        arm = [end, *near[end]]
        while len(near[arm[-1]]) == 2:
            arm += near[arm[-1]] - {arm[-2]}
        longest = max(longest, len(arm) - 1)
    return longest


def has_neck(piece: Piece, grid: Grid) -> bool:
    cells = set(piece.cells)
    for cell in cells if piece.size >= 2 * NECK_SIDE else ():
        near = cells.intersection(grid.neighbours(cell))
        for part in components(cells - {cell}, grid) if len(near) > 1 else ():
            if len(near.intersection(part)) == 1 and NECK_SIDE <= len(part) <= piece.size - NECK_SIDE:
                return True
    return False


def shape_fault(question: Question, piece: Piece) -> str | None:
    """Why no set may have this connected shape, sizes aside. It reads on from "piece A"."""
    grid, flip = question.puzzle.grid, question.puzzle.flip
    if question.max_box and any(map(int.__gt__, box_sides(piece, grid), question.max_box)):
        return "does not fit in the box"
    if question.max_arm is not None and (arm := longest_arm(piece, grid)) > question.max_arm:
        return f"has an arm of {arm} cells"
    if question.no_necks and has_neck(piece, grid):
        return "has a neck"
    if question.no_holes and has_hole(piece, grid):
        return "has a hole"
    rivals = [banned for banned in question.banned if banned.size == piece.size]
    if rivals and canonical(piece, grid, flip) in {
        canonical(Piece(b.cells, piece.two_sided), grid, flip) for b in rivals
    }:
        return "is banned"
    return None


def excess_tiny(question: Question, pieces: Iterable[Piece], more: int = 0) -> int:
    """How many tiny pieces there are too many, if `more` of them join the pieces."""
    if question.max_tiny is None:
        return 0
    return max(0, sum(piece.size <= question.tiny_size for piece in pieces) + more - question.max_tiny)


def shape_flags(question: Question) -> dict[str, bool]:
    """Which of the rules of `shape_fault` are asked for, holes aside, by their flags."""
    return {flag_of(rule): _asks(question, rule) for rule in ("max_box", "max_arm", "no_necks", "banned")}


def set_flags(question: Question) -> dict[str, bool]:
    """Likewise for the rules on a whole set that only a search can test."""
    return {"--max-tiny": question.max_tiny is not None, "--tilings": bool(question.tilings)}


def flag_of(rule: str) -> str:
    return "--ban" if rule == "banned" else f"--{rule.replace('_', '-')}"


def rules_argument(question: Question) -> Evidence | None:
    """Evidence for `none`, if the rules leave no choice of pieces. It names rules of which none can be spared."""
    if not _conflict(question):
        return None
    needed = question
    for rule, off in _WITHOUT.items():
        without: dict[str, Any] = {rule: off} | ({"tiny_size": TINY_SIZE} if rule == "max_tiny" else {})
        if _asks(needed, rule) and _conflict(fewer := replace(needed, **without)):
            needed = fewer
    names = [flag_of(rule) for rule in _WITHOUT if _asks(needed, rule)]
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
        if fault := shape_fault(question, piece):
            return f"the piece to keep {piece} {fault}"
    if question.distinct and len(set(canonical_set(keep, puzzle.grid, puzzle.flip))) < len(keep):
        return "two pieces to keep are alike"
    return "too many of the pieces to keep are tiny" if excess_tiny(question, keep) else None


def _area_conflict(question: Question) -> str | None:
    area, free = question.puzzle.area, question.pieces - len(question.keep)
    kept = sum(piece.size for piece in question.keep)
    offered = list(_sizes_on_offer(question, free))
    tiny = [size for size in offered if size <= question.tiny_size]
    others = offered[len(tiny) :]
    room = max(0, len(tiny) - excess_tiny(question, question.keep, more=len(tiny)))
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
    look = question.distinct or any(shape_flags(question).values())
    beyond = max(question.puzzle.area, question.min_size, question.tiny_size + 1)
    for size in range(question.min_size, min(question.size_cap or beyond, beyond) + 1):
        copies = free
        if look and size <= _LISTED_SIZE:
            shapes = sum(not shape_fault(question, shape) for shape in _shapes(grid, flip, size))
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
