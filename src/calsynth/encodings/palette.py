"""Which shapes a catalogue lists, and how many copies of each."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from calsynth.encodings.choices import Choices
from calsynth.kernel.boards import board_of
from calsynth.kernel.shapes import ShapeList, TooManyShapes
from calsynth.model.limits import MAX_CATALOGUE_SHAPES, MAX_RANKED_SHAPES
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, canonical_set


@dataclass(frozen=True)
class Palette:
    copies: dict[Piece, int]
    """For each canonical shape, the most pieces of it that a set may have."""
    restriction: str | None
    """None if no set that could answer the question is left out."""


@lru_cache(maxsize=4)
def palette_for(question: Question, choices: Choices) -> Palette:
    """The shapes that obey the question and fit on each target that must be solved, as far as the choices allow."""
    puzzle = question.puzzle
    kept = Counter(canonical_set(question.keep, puzzle.grid, puzzle.flip))
    allowed = free_sizes(question)
    low, high = max(allowed.start, choices.smallest or 0), min(allowed.stop - 1, choices.largest or allowed.stop)
    shapes, thinned = _shapes(question, choices.beam, high)
    sizes = [size for size in range(low, high + 1) if _count(shapes, question, choices, range(low, size + 1))]
    limits = []
    if allowed and (low > allowed.start or (high < allowed[-1] and shapes.count(high + 1))):
        limits.append(f"pieces of {low} to {high} cells")
    if thinned:
        limits.append(f"up to {choices.palette or choices.beam} promising shapes of each size")
    elif choices.palette and any(shapes.count(size) > choices.palette for size in sizes):
        limits.append(f"the best {choices.palette} shapes of each size")
    if choices.copies and any(_most_copies(question, size) > choices.copies for size in sizes):
        limits.append("no two pieces alike" if choices.copies == 1 else f"at most {choices.copies} pieces alike")

    copies = Counter(kept)
    for size in sizes:
        most = min(_most_copies(question, size), choices.copies or question.pieces)
        copies.update(dict.fromkeys(shapes.pieces(size, best=choices.palette), most))
    lawful = {
        shape: 1 if question.distinct else most
        for shape, most in copies.items()
        if most and not question.broken_by(shape)
    }
    return Palette(lawful, ", ".join(limits) or None)


@lru_cache(maxsize=4)
def has_few_shapes(question: Question) -> bool:
    """Whether a catalogue can list every shape that a piece could have. This takes a tenth of a second at most."""
    shapes = ShapeList(question.puzzle, certain_targets(question), MAX_CATALOGUE_SHAPES)
    try:
        shapes.count(max(free_sizes(question), default=0))
    except TooManyShapes:
        return False
    return True


def certain_targets(question: Question) -> tuple[Target, ...]:
    """The targets that every answer solves on the board as it is: none if they are soft or labels move."""
    return () if question.objective == "solved" or question.movable_labels else question.required


def free_sizes(question: Question) -> range:
    """The sizes that a piece can have, if it is not a kept one."""
    sizes = [size for size in question.sizes if _most_copies(question, size)]
    return range(sizes[0], sizes[-1] + 1) if sizes else range(0)


def _most_copies(question: Question, size: int) -> int:
    """How many pieces of a size the area allows, besides the kept ones."""
    free = question.pieces - len(question.keep)
    area = question.puzzle.area - sum(piece.size for piece in question.keep)
    least, most = question.min_size, question.max_size or area
    feasible = (
        copies
        for copies in range(free, 0, -1)
        if copies * size + (free - copies) * least <= area
        and (question.fit or copies * size + (free - copies) * most >= area)
    )
    return next(feasible, 0)


def _count(shapes: ShapeList, question: Question, choices: Choices, sizes: range) -> int:
    """The number of shapes of the last size. Refuses as soon as the sizes so far have too many."""
    total = sum(min(shapes.count(size), choices.palette or MAX_RANKED_SHAPES) for size in sizes)
    if total > MAX_CATALOGUE_SHAPES:
        puzzle, listed = question.puzzle, min(shapes.count(sizes[-1]), choices.palette or total, MAX_CATALOGUE_SHAPES)
        sample = shapes.pieces(sizes[-1], best=min(listed, 200))
        placements = sum(len(board_of(puzzle).placements(shape, puzzle.flip)) for shape in sample) / len(sample)
        variables = round(total * placements * len(question.required))
        raise TooManyShapes(
            f"the catalogue is too large: up to {sizes[-1]} cells it has {total:,} shapes, where the limit is "
            f"{MAX_CATALOGUE_SHAPES:,}, and these alone need an estimated {variables:.1e} variables; "
            "give a smaller --max-size or --palette, or use --encoding motions"
        )
    return shapes.count(sizes[-1])


def _shapes(question: Question, beam: int | None, largest: int) -> tuple[ShapeList, bool]:
    """The list, and whether the beam has left out a shape."""
    if beam is None:
        return _shape_list(question.puzzle, certain_targets(question)), False
    shapes = ShapeList(question.puzzle, certain_targets(question), MAX_RANKED_SHAPES)
    thinned = [shapes.count(size) > beam and shapes.thin(size, beam) for size in range(1, largest + 1)]
    return shapes, any(thinned)


@lru_cache(maxsize=2)
def _shape_list(puzzle: Puzzle, targets: tuple[Target, ...]) -> ShapeList:
    """Kept, since a widening palette comes back to it."""
    return ShapeList(puzzle, targets, MAX_RANKED_SHAPES)
