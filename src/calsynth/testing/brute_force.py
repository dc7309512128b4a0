"""Small random puzzles, and the answers to questions about them by plain enumeration."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from calsynth.model.grids import SQUARE, Cell, Grid
from calsynth.model.puzzles import Group, Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Piece, Pieces, canonical, canonical_set

Part = frozenset[Cell]


def random_puzzle(
    seed: int, cells: int = 10, groups: Sequence[int] = (2, 3), grid: Grid = SQUARE, flip: bool = True
) -> Puzzle:
    """A connected, fairly compact board whose groups have the given numbers of labels: a0 a1, b0 b1 b2."""
    generator = random.Random(seed)
    grown = [(0,) * grid.dimension]
    while len(grown) < cells:
        fringe = [other for cell in grown for other in grid.neighbours(cell) if other not in grown]
        grown.append(generator.choices(fringe, [fringe.count(cell) ** 2 for cell in fringe])[0])
    board = Piece(tuple(grown)).cells
    labelled = iter(generator.sample(board, sum(groups)))
    made = [
        Group(name, tuple(f"{name}{number}" for number in range(size)), tuple(itertools.islice(labelled, size)))
        for name, size in zip("abcd", groups, strict=False)
    ]
    return Puzzle(f"random-{seed}", grid, flip, board, tuple(made))


@cache
def connected_subsets(cells: Part, first: Cell, grid: Grid) -> list[Part]:
    """Every connected subset of `cells` that holds `first`."""
    found = [frozenset([first])]
    seen = set(found)
    for part in found:
        for grown in {part | {other} for cell in part for other in grid.neighbours(cell) if other in cells} - seen:
            seen.add(grown)
            found.append(grown)
    return found


def partitions(cells: Iterable[Cell], count: int, grid: Grid, fit: bool = False) -> Iterator[tuple[Part, ...]]:
    """Every way to cut the cells into `count` connected parts. With `fit`, cells may be left over."""
    cells = frozenset(cells)
    if not cells or not count:
        if not count and (fit or not cells):
            yield ()
        return
    for part in connected_subsets(cells, min(cells), grid):
        for rest in partitions(cells - part, count - 1, grid, fit):
            yield (part, *rest)
    if fit:
        yield from partitions(cells - {min(cells)}, count, grid, fit)


@cache
def tilings_by_set(region: Cells, count: int, grid: Grid, flip: bool, fit: bool = False) -> Counter[Pieces]:
    """For every set of `count` pieces that tiles the region, how many tilings it has."""
    shape = cache(lambda part: canonical(Piece(tuple(part)), grid, flip))
    return Counter(
        tuple(sorted(map(shape, parts), key=lambda piece: (-piece.size, piece)))
        for parts in partitions(region, count, grid, fit)
    )


def targets_by_set(question: Question, puzzle: Puzzle | None = None) -> dict[Pieces, set[Target]]:
    """For each set that obeys the question's rules for pieces and tiles any target at all, the targets it tiles."""
    puzzle = puzzle or question.puzzle
    tiled: dict[Pieces, set[Target]] = {}
    for target in puzzle.all_targets:
        for pieces in tilings_by_set(puzzle.region(target), question.pieces, puzzle.grid, puzzle.flip, question.fit):
            tiled.setdefault(pieces, set()).add(target)
    return {pieces: targets for pieces, targets in tiled.items() if _obeys(question, pieces)}


def answering_sets(question: Question, puzzle: Puzzle | None = None) -> set[Pieces]:
    """All canonical sets that tile every required target and no forbidden one."""
    return {
        pieces
        for pieces, targets in targets_by_set(question, puzzle).items()
        if targets.issuperset(question.required) and targets.isdisjoint(question.forbidden)
    }


def values(question: Question, puzzle: Puzzle | None = None) -> dict[Pieces, int]:
    """Under an objective: each set that tiles some target and does all that is hard, with its value."""
    tiled = targets_by_set(question, puzzle).items()
    if question.objective == "solved":
        return {pieces: len(targets.intersection(question.required)) for pieces, targets in tiled}
    return {s: len(set(question.forbidden) - targets) for s, targets in tiled if targets.issuperset(question.required)}


def _obeys(question: Question, pieces: Pieces) -> bool:
    grid, flip = question.puzzle.grid, question.puzzle.flip
    return (
        all(question.min_size <= piece.size <= (question.max_size or piece.size) for piece in pieces)
        and not (question.distinct and len(set(pieces)) < len(pieces))
        and not (any(map(question.broken_by, pieces)) or question.broken_by(pieces))
        and not Counter(canonical_set(question.keep, grid, flip)) - Counter(pieces)
    )
