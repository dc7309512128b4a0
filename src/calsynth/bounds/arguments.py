"""Reasons why a set cannot tile a target, each short enough for a sentence and a picture."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from calsynth.bounds.weights import heaviest, refuting_weights
from calsynth.kernel.boards import Mask, board_of
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import listing
from calsynth.model.grids import HEX, Cell, Grid
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle, Target
from calsynth.model.shapes import Cells, Piece, canonical, components, token_rows


@dataclass(frozen=True)
class Argument:
    name: str
    sentence: str
    picture: str
    """The board in the notation of puzzle files, with marks or weights on the cells to cover."""

    def __str__(self) -> str:
        return f"{self.sentence}\n\n{self.picture}"


def explain(
    puzzle: Puzzle,
    pieces: Sequence[Piece],
    target: Target = WHOLE_BOARD,
    *,
    colouring: bool = True,
    budget: Budget = UNLIMITED,
) -> Argument | None:
    """The simplest argument that the pieces cannot tile the target. None says nothing about whether they can.

    With no pieces, it is the argument that every set needs a monomino, if the target strands a cell.
    `colouring` allows the last and only costly one, which solves a linear program.
    """
    pieces = tuple(pieces)  # An iterator would be empty the second time, and no pieces tile nothing.
    case = _Case(puzzle, pieces, target, budget)
    if not pieces:
        return _stranded(case)
    attempts = (_area, _stranded, _pocket, _no_room, _parity, *([_colouring] if colouring else []))
    return next(filter(None, (attempt(case) for attempt in attempts)), None)


def picture(puzzle: Puzzle, target: Target, marks: Mapping[Cell, str]) -> str:
    """The marks, a dot on every other cell to cover, and the target's labels in brackets."""
    opened = {cell: f"[{puzzle.labels[cell]}]" for cell in puzzle.open_cells(target)}
    rows = token_rows({**dict.fromkeys(puzzle.cells, "."), **marks, **opened}, empty="-")
    width = max(len(token) for row in rows for token in row)
    return "\n".join(" ".join(token.center(width) for token in row).rstrip() for row in rows)


class _Case:
    """A set on a target, with what several arguments need to know about it."""

    def __init__(self, puzzle: Puzzle, pieces: Sequence[Piece], target: Target, budget: Budget) -> None:
        self.puzzle, self.pieces, self.target, self.budget = puzzle, pieces, target, budget
        self.board = board_of(puzzle)
        self.region = puzzle.region(target)

    @cached_property
    def parts(self) -> list[Cells]:
        return components(self.region, self.puzzle.grid)

    @cached_property
    def copies(self) -> Counter[Piece]:
        return Counter(canonical(piece, self.puzzle.grid, self.puzzle.flip) for piece in self.pieces)

    @cached_property
    def placements(self) -> dict[Piece, list[Mask]]:
        left_open = self.board.mask(self.puzzle.open_cells(self.target))
        return {
            shape: [mask for mask in self.board.placements(shape, self.puzzle.flip) if not mask & left_open]
            for shape in self.copies
        }

    def argument(self, name: str, sentence: str, marked: Iterable[Cell] = ()) -> Argument:
        return Argument(name, sentence, picture(self.puzzle, self.target, dict.fromkeys(marked, "#")))


def _area(case: _Case) -> Argument | None:
    if (area := sum(piece.size for piece in case.pieces)) == len(case.region):
        return None
    return case.argument(
        "area", f"The pieces cover {area} cells, but there are {len(case.region)} to cover.", case.region
    )


def _stranded(case: _Case) -> Argument | None:
    alone = [part[0] for part in case.parts if len(part) == 1]
    monominoes = sum(piece.size == 1 for piece in case.pieces)
    if len(alone) <= monominoes:
        return None
    cells = "The cell marked # has" if len(alone) == 1 else f"Each of the {len(alone)} cells marked # has"
    inventory = f", and the set has {monominoes or 'none'}" if case.pieces else ""
    return case.argument("stranded cell", f"{cells} no free neighbour, so it needs a monomino{inventory}.", alone)


def _pocket(case: _Case) -> Argument | None:
    areas = areas_of(case.pieces)
    for part in sorted(case.parts, key=len):
        if len(part) not in areas:
            sentence = f"The {len(part)} cells marked # are cut off, and no choice of pieces has that area."
            return case.argument("area", sentence, part)
    return None


def _no_room(case: _Case) -> Argument | None:
    for shape, masks in case.placements.items():
        if not masks:
            return case.argument("no room", f"The piece {shape} fits nowhere on the cells marked #.", case.region)
    reached = reduce(or_, (mask for masks in case.placements.values() for mask in masks))
    if missed := case.board.cells_of(case.board.mask(case.region) & ~reached):
        return case.argument("no room", "Wherever it lies, no piece covers the cell marked #.", missed[:1])
    return None


def _parity(case: _Case) -> Argument | None:
    for pattern, dark in _patterns(case.region, case.puzzle.grid):
        case.budget.check()
        dark_mask = case.board.mask(dark)
        habits: Counter[frozenset[int]] = Counter()
        for shape, masks in case.placements.items():
            habits[frozenset((mask & dark_mask).bit_count() for mask in masks)] += case.copies[shape]
        if len(dark) not in _totals(habits.elements()):
            covering = "; ".join(
                f"{count} {'piece covers' if count == 1 else 'pieces cover'} {' or '.join(map(str, sorted(amounts)))}"
                for amounts, count in habits.most_common()
            )
            sentence = (
                f"Mark {pattern}, {len(dark)} cells in all. Wherever they lie, {covering} of them, "
                f"and that never adds up to {len(dark)}."
            )
            return case.argument("parity", sentence, dark)
    return None


def _patterns(cells: Cells, grid: Grid) -> Iterator[tuple[str, list[Cell]]]:
    """The classic colourings. A hex grid has no checkerboard: its cells need three colours."""
    if grid == HEX:
        for colour in range(3):
            yield "one colour of the three-colouring", [cell for cell in cells if sum(cell) % 3 == colour]
    else:
        yield "one colour of the checkerboard", [cell for cell in cells if sum(cell) % 2 == 0]
    for axis, line in enumerate(("layer", "row", "column")[-grid.dimension :]):
        yield f"every other {line}", [cell for cell in cells if cell[axis] % 2 == 0]


def _colouring(case: _Case) -> Argument | None:
    kinds = [(masks, case.copies[shape]) for shape, masks in case.placements.items()]
    weights = refuting_weights(case.board.mask(case.region), kinds, case.budget)
    if weights is None:
        return None
    most = {shape: heaviest(masks, weights) for shape, masks in case.placements.items()}
    terms = [
        f"{most[shape]} for {shape}" + (f" ({count} times)" if count > 1 else "")
        for shape, count in case.copies.items()
    ]
    sentence = (
        f"Weigh the cells as shown, a dot being 0. They total {sum(weights.values())}, but wherever they lie, "
        f"the pieces cover at most {sum(map(most.__getitem__, case.copies.elements()))}: {listing(terms, most=12)}."
    )
    marks = {case.board.cells[number]: str(weight) for number, weight in weights.items() if weight}
    return Argument("colouring", sentence, picture(case.puzzle, case.target, marks))


def areas_of(pieces: Iterable[Piece]) -> set[int]:
    """Those that some of the pieces have together."""
    return _totals({0, piece.size} for piece in pieces)


def _totals(choices: Iterable[Iterable[int]]) -> set[int]:
    """Every sum of one number from each choice."""
    totals = {0}
    for choice in choices:
        totals = {total + amount for amount in choice for total in totals}
    return totals
