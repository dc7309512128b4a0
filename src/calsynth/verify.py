"""The verifier. Nothing is reported as found until it has passed here.

It works on sets of coordinates and takes only data from the model: its neighbours, its symmetries, its reading of a
tiling and its search are its own, so that a mistake in the kernel or in an encoding cannot vouch for itself.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece
from calsynth.model.tilings import LETTERS

Point = tuple[int, ...]
Points = frozenset[Point]

_MOST_CELLS_REMEMBERED = 4_000_000


@dataclass(frozen=True)
class Verdict:
    problems: tuple[str, ...]
    unsolved: tuple[Target, ...]
    """The required targets without a correct tiling."""
    rejected: tuple[Target, ...]
    """The impossible and forbidden targets that the verifier's own search could not tile."""

    @property
    def valid(self) -> bool:
        return not self.problems


def verify_answer(
    answer: Answer, witnesses: Mapping[Target, Sequence[str]] | None = None, budget: Budget = UNLIMITED
) -> Verdict:
    """Checks that the answer's set does all that its question asks, whatever its status says.

    `witnesses` may hold tilings of impossible targets. A correct one only spares a search.
    """
    question, puzzle, pieces = answer.question, answer.puzzle, answer.pieces
    if problems := rule_problems(answer):
        return Verdict(tuple(problems), question.required, ())

    def problem_with(target: Target, tilings: Mapping[Target, Sequence[str]]) -> str | None:
        budget.check()
        if target not in tilings:
            return "no tiling"
        return tiling_problem(puzzle, pieces, target, tilings[target], question.fit)

    # Every tiling shown must be right, whether the question asks for it or not.
    expected = {*answer.tilings, *(() if question.objective == "solved" else question.required)}
    causes = {target: problem_with(target, answer.tilings) for target in puzzle.all_targets}
    unsolved = tuple(target for target in question.required if causes[target])
    problems += [f"{target}: {cause}" for target, cause in causes.items() if cause and target in expected]
    problems += [f"{target}: not a target of this board" for target in answer.tilings if target not in causes]

    forbidden = set(question.forbidden)
    unwanted = forbidden.union(() if question.fit else puzzle.impossible)
    rejected = {
        target
        for target in unwanted
        if causes[target]
        and problem_with(target, witnesses or {})
        and not can_tile(puzzle, pieces, target, question.fit, budget)
    }
    hard = () if question.objective == "refused" else question.forbidden
    problems += [f"{target}: forbidden, but has a tiling" for target in hard if target not in rejected]
    problems += [f"{target}: listed as rejected, but is not" for target in answer.rejected if target not in rejected]

    if question.objective:
        value = len(rejected & forbidden) if forbidden else len(question.required) - len(unsolved)
        if answer.value != value:
            problems.append(f"the value is given as {answer.value}, but is {value}")
        if answer.upper_bound is not None and answer.upper_bound < value:
            problems.append(f"the upper bound {answer.upper_bound} is below the value {value}")
    return Verdict(tuple(problems), unsolved, tuple(target for target in puzzle.all_targets if target in rejected))


def rule_problems(answer: Answer) -> list[str]:
    """What is wrong with an answer's board and pieces."""
    return [*_board_problems(answer.question, answer.puzzle), *set_problems(answer.question, answer.pieces)]


def set_problems(question: Question, pieces: Sequence[Piece]) -> Iterator[str]:
    """What is wrong with the pieces themselves, before any is placed."""
    puzzle, grid = question.puzzle, question.puzzle.grid.name
    if len(pieces) != question.pieces:
        yield f"the set has {len(pieces)} pieces, not {question.pieces}"
    area = sum(len(piece.cells) for piece in pieces)
    if area > puzzle.area or (area < puzzle.area and not question.fit):
        yield f"the pieces cover {area} cells, but the board needs {puzzle.area} covered"
    for letter, piece in zip(LETTERS, pieces, strict=False):
        if not question.min_size <= len(piece.cells) <= (question.max_size or area):
            yield f"piece {letter} has {len(piece.cells)} cells, outside the size range"
        if not _is_connected(piece.cells, grid):
            yield f"piece {letter} is not connected"
        elif question.no_holes and not _is_connected(_surroundings(piece), grid):
            yield f"piece {letter} has a hole"
    shapes = Counter(_poses(piece, grid, puzzle.flip) for piece in pieces)
    if question.distinct and len(shapes) < len(pieces):
        yield "two pieces are alike"
    if Counter(_poses(piece, grid, puzzle.flip) for piece in question.keep) - shapes:
        yield "a piece that was to be kept is missing"
    marked = {_poses(piece, grid, puzzle.flip) for piece in question.keep}
    for letter, piece in zip(LETTERS, pieces, strict=False):
        if _poses(piece, grid, puzzle.flip) not in {*marked, _poses(Piece(piece.cells), grid, puzzle.flip)}:
            yield f"piece {letter} is marked ~, but the question allows it no flips"


def tiling_problem(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, tiling: Sequence[str], fit: bool = False
) -> str | None:
    """Why the rows are no tiling of the target, or None. With `fit`, cells may stay uncovered."""
    marks = _marks(tiling, layered=puzzle.grid.name == "cube")
    if set(marks) != set(puzzle.cells):
        return "the rows do not have the outline of the board"
    left_open = _open_cells(puzzle, target)
    letters = set(LETTERS[: len(pieces)])
    for cell, mark in marks.items():
        if cell in left_open and mark != ".":
            return f"piece {mark} covers {left_open[cell]}, which must stay open"
        if cell not in left_open and mark not in letters and not (fit and mark == "."):
            return f"the cell {cell} is left uncovered" if mark == "." else f"there is no piece {mark!r}"
    for letter, piece in zip(LETTERS, pieces, strict=False):
        cells = [cell for cell, mark in marks.items() if mark == letter]
        if len(cells) != len(piece.cells):
            return f"piece {letter} shows {len(cells)} cells of {len(piece.cells)}, so pieces overlap or are altered"
        if _at_origin(cells) not in _poses(piece, puzzle.grid.name, puzzle.flip):
            mirrored = _at_origin(cells) in _poses(piece, puzzle.grid.name, True)
            return f"piece {letter} is mirrored, but is one-sided" if mirrored else f"piece {letter} has another shape"
    return None


def can_tile(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, fit: bool = False, budget: Budget = UNLIMITED
) -> bool:
    """An exhaustive search: whatever covers the first free cell has that cell as its own first."""
    region = frozenset(puzzle.cells).difference(_open_cells(puzzle, target))
    stock = Counter(_poses(piece, puzzle.grid.name, puzzle.flip) for piece in pieces)
    if fit:  # Single cells fill what the pieces leave over.
        stock[frozenset([_at_origin(puzzle.cells[:1])])] += len(region) - sum(len(piece.cells) for piece in pieces)

    @cache
    def starting_at(cell: Point) -> list[tuple[int, Points]]:
        moved = ((kind, _moved_to(pose, cell)) for kind, poses in enumerate(stock) for pose in poses)
        return [(kind, placement) for kind, placement in moved if placement <= region]

    stack = [(region, tuple(stock.values()))]
    seen: set[tuple[Points, tuple[int, ...]]] = set()
    while stack:
        budget.check()
        free, left = state = stack.pop()
        if not free:
            return not any(left)
        if state in seen:
            continue
        if len(seen) * len(region) > _MOST_CELLS_REMEMBERED:
            seen.clear()
        seen.add(state)
        for kind, placement in reversed(starting_at(min(free))):
            if left[kind] > 0 and placement <= free:
                stack.append((free - placement, (*left[:kind], left[kind] - 1, *left[kind + 1 :])))
    return False


def _board_problems(question: Question, played: Puzzle) -> Iterator[str]:
    asked = question.puzzle
    if (played.grid, played.flip, played.cells) != (asked.grid, asked.flip, asked.cells):
        yield "the answer's board has another outline or other rules than the question's"
    elif not question.relabel and played.groups != asked.groups:
        yield "labels have moved, which the question does not allow"
    elif [(g.labels, sorted(g.cells)) for g in played.groups] != [(g.labels, sorted(g.cells)) for g in asked.groups]:
        yield "a label has left the cells of its group"
    elif (moved := len(played.labels.items() - asked.labels.items())) > question.movable_labels:
        yield f"{moved} labels have moved, but the question allows {question.movable_labels}"


def _open_cells(puzzle: Puzzle, target: Target) -> dict[Point, str]:
    pairs = zip(puzzle.groups, target.split(), strict=False)
    return {group.cells[group.labels.index(label)]: label for group, label in pairs}


def _marks(tiling: Sequence[str], layered: bool) -> dict[Point, str]:
    layers: list[list[str]] = [[]]
    for line in tiling:
        if layered and line == "//":
            layers.append([])
        else:
            layers[-1].append(line)
    return {
        (layer, row, column) if layered else (row, column): mark
        for layer, rows in enumerate(layers)
        for row, line in enumerate(rows)
        for column, mark in enumerate(line)
        if mark != "-"
    }


def _at_origin(cells: Iterable[Point]) -> Points:
    cells = list(cells)
    return _moved_to(cells, (0,) * len(cells[0]))


def _moved_to(cells: Iterable[Point], start: Point) -> Points:
    """The cells shifted so that the first one lies on `start`."""
    first = min(cells)
    return frozenset(tuple(a - b + c for a, b, c in zip(cell, first, start, strict=True)) for cell in cells)


@lru_cache(maxsize=4096)
def _poses(piece: Piece, grid: str, flip: bool) -> frozenset[Points]:
    """Every symmetry permutes the axes and changes signs. A hex grid is the plane x + y + z = 0 of a cube grid."""
    points = [(row, -column, column - row) for row, column in piece.cells] if grid == "hex" else list(piece.cells)
    axes = range(len(points[0]))
    poses = set()
    for order, signs in itertools.product(itertools.permutations(axes), itertools.product((1, -1), repeat=len(axes))):
        swaps = sum(a > b for a, b in itertools.combinations(order, 2))
        mirrors = swaps if grid == "hex" else swaps + signs.count(-1)
        if (grid == "hex" and len(set(signs)) > 1) or (mirrors % 2 and not (flip or piece.two_sided)):
            continue
        turned = [tuple(sign * point[axis] for axis, sign in zip(order, signs, strict=True)) for point in points]
        poses.add(_at_origin([(x, -y) for x, y, _ in turned] if grid == "hex" else turned))
    return frozenset(poses)


def _is_connected(cells: Iterable[Point], grid: str) -> bool:
    import networkx

    graph: networkx.Graph[Point] = networkx.Graph()
    graph.add_nodes_from(cells)
    for cell in list(graph):
        ahead = [(*cell[:axis], cell[axis] + 1, *cell[axis + 1 :]) for axis in range(len(cell))]
        if grid == "hex":
            ahead.append((cell[0] + 1, cell[1] + 1))
        graph.add_edges_from((cell, other) for other in ahead if other in graph)
    return networkx.is_connected(graph)


def _surroundings(piece: Piece) -> set[Point]:
    """The empty cells of a box one step larger than the piece."""
    spans = [range(min(axis) - 1, max(axis) + 2) for axis in zip(*piece.cells, strict=True)]
    return set(itertools.product(*spans)).difference(piece.cells)
