"""The verifier. Nothing is reported as found until it has passed here.

It works on sets of coordinates and takes only data from the model: its neighbours, its symmetries, its reading of a
tiling and its search are its own, so that a mistake in the kernel or in an encoding cannot vouch for itself.
Rules for shapes are part of the question, and are taken from where they are defined.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache

from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question, range_phrase
from calsynth.model.shapes import Piece
from calsynth.model.tilings import LETTERS
from calsynth.model.verdicts import Verdict

Point = tuple[int, ...]
Points = frozenset[Point]

_MOST_STATES_REMEMBERED = 100_000
_WITHOUT_LETTERS = str.maketrans(dict.fromkeys(LETTERS, "."))


class Verifier:
    """What is established about one set on one board, target by target, so that a stopped check keeps its work."""

    def __init__(self, puzzle: Puzzle, pieces: Sequence[Piece], fit: bool = False) -> None:
        self._puzzle, self._pieces, self._fit = puzzle, dict(zip(LETTERS, pieces, strict=False)), fit
        self._right_placements: set[tuple[str, tuple[Point, ...]]] = set()
        self.tilings: dict[Target, Sequence[str]] = {}
        self.solvable: dict[Target, bool] = {}
        self.counts: dict[Target, int] = {}
        """Each as far as it was asked for."""

    def read(self, target: Target, tiling: Sequence[str]) -> str | None:
        """Why the rows are no tiling of the target, or None. With `fit`, cells may stay uncovered."""
        if self.tilings.get(target) == tiling:
            return None
        if problem := self._tiling_problem(target, tiling):
            return problem
        self.tilings[target], self.solvable[target] = tiling, True
        return None

    def can_tile(self, target: Target, budget: Budget = UNLIMITED) -> bool:
        """By a tiling read earlier, or else by an exhaustive search."""
        if target not in self.solvable:
            self.solvable[target] = any(self._cover.count(way, 1, budget) for way in _openings(self._puzzle, target))
        return self.solvable[target]

    def count(self, target: Target, most: int, budget: Budget = UNLIMITED) -> int:
        """How many tilings the target has, or `most` if it has more."""
        ways = _openings(self._puzzle, target)
        self.counts[target] = min(most, sum(self._cover.count(way, most, budget) for way in ways))
        return self.counts[target]

    @cached_property
    def _cover(self) -> "_ExactCover":
        return _ExactCover(self._puzzle, list(self._pieces.values()), self._fit)

    def _tiling_problem(self, target: Target, tiling: Sequence[str]) -> str | None:
        puzzle, layered = self._puzzle, self._puzzle.grid.name == "cube"
        if _outline(tuple(row.translate(_WITHOUT_LETTERS) for row in tiling), layered) != puzzle.cells:
            return "the rows do not have the outline of the board"
        marks = "".join(row for row in tiling if not (layered and row == "//")).replace("-", "")
        under: defaultdict[str, list[Point]] = defaultdict(list)
        for cell, mark in zip(puzzle.cells, marks, strict=True):
            under[mark].append(cell)
        uncovered = set(under.pop(".", ()))
        left_open = max(_openings(puzzle, target), key=lambda way: len(uncovered.intersection(way)))
        for cell in sorted(left_open.keys() - uncovered):
            return f"piece {marks[puzzle.cells.index(cell)]} covers {left_open[cell]}, which must stay open"
        if not self._fit and (gaps := uncovered.difference(left_open)):
            return f"the cell {min(gaps)} is left uncovered"
        if strangers := under.keys() - self._pieces.keys():
            return f"there is no piece {min(strangers)!r}"
        for letter, cells in sorted({(name, tuple(under[name])) for name in self._pieces} - self._right_placements):
            if problem := _placement_problem(puzzle, self._pieces[letter], cells):
                return f"piece {letter} {problem}"
            self._right_placements.add((letter, cells))
        return None


class MaskVerifier:
    """Reads the tilings of many sets on one board. They are given as masks, in which bit n stands for `cells[n]`."""

    def __init__(self, puzzle: Puzzle, cells: Sequence[Point]) -> None:
        self._puzzle, self._bit = puzzle, {cell: 1 << cells.index(cell) for cell in puzzle.cells}
        self._placements = lru_cache(maxsize=4096)(self._list_placements)
        self._regions = cache(self._list_regions)

    def all_right(self, pieces: Sequence[Piece], targets: Sequence[Target], places: Sequence[Sequence[int]]) -> bool:
        """Whether each target is tiled. `places` has, for each piece, where it lies on each of the targets."""
        if sum(len(piece.cells) for piece in pieces) != self._puzzle.area or len(places) != len(pieces):
            return False
        for piece, own in zip(pieces, places, strict=True):
            if len(own) != len(targets) or not self._placements(piece).issuperset(own):
                return False
        # Masks that overlap would carry, and their sum would have fewer bits than the area.
        covered = map(sum, zip(*places, strict=True))
        return all(map(frozenset.__contains__, map(self._regions, targets), covered))

    def _list_placements(self, piece: Piece) -> frozenset[int]:
        poses = _poses(piece, self._puzzle.grid.name, self._puzzle.flip)
        moved = (_moved_to(pose, cell) for pose in poses for cell in self._bit)
        return frozenset(self._mask(cells) for cells in moved if cells <= self._bit.keys())

    def _list_regions(self, target: Target) -> frozenset[int]:
        regions = (self._bit.keys() - way.keys() for way in _openings(self._puzzle, target))
        return frozenset(self._mask(cells) for cells in regions if len(cells) == self._puzzle.area)

    def _mask(self, cells: Iterable[Point]) -> int:
        return sum(self._bit[cell] for cell in cells)


def verify_answer(answer: Answer, budget: Budget = UNLIMITED, verifier: Verifier | None = None) -> Verdict:
    """Checks that the answer's set does all that its question asks and that it lists, whatever its status says.

    A `verifier` of the same board and set brings what it has established already.
    """
    question, puzzle = answer.question, answer.puzzle
    if problems := rule_problems(answer):
        return Verdict(tuple(problems), question.required, ())
    verifier = verifier or Verifier(puzzle, answer.pieces, question.fit)

    # Every tiling shown must be right, whether the question asks for it or not.
    targets = set(puzzle.all_targets)
    causes: dict[Target, str | None] = dict.fromkeys(question.required, "no tiling")
    for target, tiling in answer.tilings.items():
        budget.check()
        causes[target] = verifier.read(target, tiling) if target in targets else "not a target of this board"
    unsolved = tuple(target for target in question.required if causes[target])
    soft = question.objective == "solved"
    problems += [f"{t}: {cause}" for t, cause in causes.items() if cause and (t in answer.tilings or not soft)]

    if question.tilings:
        low, high = question.tilings
        for target in (target for target in question.required if not causes[target]):
            if not question.allows_count(count := verifier.count(target, high + 1 if high else low, budget)):
                amount = f"more than {high:,}" if high and count > high else f"{count:,}"
                problems.append(f"{target}: has {amount} tilings, but must have {range_phrase(low, high)}")

    unwanted = {*question.forbidden, *answer.rejected}
    rejected = dict.fromkeys(t for t in puzzle.all_targets if t in unwanted and not verifier.can_tile(t, budget))
    hard = () if question.objective == "refused" else question.forbidden
    problems += [f"{target}: forbidden, but has a tiling" for target in hard if target not in rejected]
    problems += [f"{target}: listed as rejected, but is not" for target in answer.rejected if target not in rejected]

    if question.objective:
        value = len(question.required) - len(unsolved) if soft else len(rejected.keys() & question.forbidden)
        if answer.value != value:
            problems.append(f"the value is given as {answer.value}, but is {value}")
        if answer.upper_bound is not None and answer.upper_bound < value:
            problems.append(f"the upper bound {answer.upper_bound} is below the value {value}")
        most = len(question.required if soft else question.forbidden)
        if answer.upper_bound is not None and answer.upper_bound > most:
            problems.append(f"the upper bound {answer.upper_bound} is above the number of targets, {most}")
    return Verdict(tuple(problems), unsolved, tuple(rejected))


def wrongly_unsolved(answer: Answer, budget: Budget = UNLIMITED) -> list[str]:
    """A problem for each target that the answer lists as unsolved, though its set solves it.

    This takes an exhaustive search for each, so it is for stored answers, and not for every set that a search meets.
    """
    verifier = Verifier(answer.puzzle, answer.pieces, answer.question.fit)
    return [f"{t}: listed as unsolved, but has a tiling" for t in answer.unsolved if verifier.can_tile(t, budget)]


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
        elif rule := question.broken_by(piece):
            yield f"piece {letter} breaks a rule: {rule}"
    if rule := question.broken_by(tuple(pieces)):
        yield f"the set breaks a rule: {rule}"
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
    return Verifier(puzzle, pieces, fit).read(target, tiling)


def can_tile(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, fit: bool = False, budget: Budget = UNLIMITED
) -> bool:
    return Verifier(puzzle, pieces, fit).can_tile(target, budget)


class _ExactCover:
    """Algorithm X: take the cell or the unique piece with the fewest placements left, and try each.

    A set of placements is an integer, in which bit n stands for placement n. Pieces alike are one kind.
    """

    def __init__(self, puzzle: Puzzle, pieces: Sequence[Piece], fit: bool) -> None:
        kinds = Counter(_poses(piece, puzzle.grid.name, puzzle.flip) for piece in pieces)
        if fit:  # Single cells fill what the pieces leave over.
            kinds[frozenset([_at_origin(puzzle.cells[:1])])] += puzzle.area - sum(len(piece.cells) for piece in pieces)
        self._copies, board = tuple((+kinds).values()), frozenset(puzzle.cells)
        moved = (
            (kind, _moved_to(pose, c)) for kind, poses in enumerate(+kinds) for pose in poses for c in puzzle.cells
        )
        self._placements = [(kind, cells) for kind, cells in moved if cells <= board]
        self._repeated = [kind for kind, copies in enumerate(self._copies) if copies > 1]
        self._of_kind, self._over = [0] * len(self._copies), dict.fromkeys(puzzle.cells, 0)
        for number, (kind, cells) in enumerate(self._placements):
            self._of_kind[kind] |= 1 << number
            for cell in cells:
                self._over[cell] |= 1 << number
        self._clear_of = [self._avoiding(cells) for _, cells in self._placements]
        self._known: dict[tuple[int, tuple[int, ...]], int] = {}

    def count(self, left_open: Collection[Point], most: int, budget: Budget) -> int:
        usable = self._avoiding(left_open)
        needs = [placements for cell, placements in self._over.items() if cell not in left_open]
        needs += [placements for placements, copies in zip(self._of_kind, self._copies, strict=True) if copies == 1]
        return min(most, self._count([need & usable for need in needs], usable, self._copies, most, budget))

    def _count(self, needs: list[int], usable: int, copies: tuple[int, ...], most: int, budget: Budget) -> int:
        """Each need is the usable placements that would meet it. A count of `most` or more may be too low."""
        if not needs:
            return not any(copies)
        if any(copies[kind] > 1 and not usable & self._of_kind[kind] for kind in self._repeated):
            return 0
        # The usable placements now cover just the free cells, so they stand for the position on any target.
        if (usable, copies) in self._known:
            return self._known[usable, copies]
        budget.check()
        choices, total = min(needs, key=int.bit_count), 0
        while choices:
            number = choices.bit_length() - 1
            choices ^= (chosen := 1 << number)
            kind = self._placements[number][0]
            rest = usable & self._clear_of[number] & ~(self._of_kind[kind] if copies[kind] == 1 else 0)
            # Most placements leave some need with no way to meet it, and this finds that out soonest.
            if not all(map((rest | chosen).__and__, needs)):
                continue
            fewer = (*copies[:kind], copies[kind] - 1, *copies[kind + 1 :])
            unmet = [need & rest for need in needs if not need & chosen]
            total += self._count(unmet, rest, fewer, most - total, budget)
            if total >= most:
                return total
        if len(self._known) > _MOST_STATES_REMEMBERED:
            self._known.clear()
        self._known[usable, copies] = total
        return total

    def _avoiding(self, cells: Iterable[Point]) -> int:
        placements = (1 << len(self._placements)) - 1
        for cell in cells:
            placements &= ~self._over[cell]
        return placements


def _placement_problem(puzzle: Puzzle, piece: Piece, cells: Sequence[Point]) -> str | None:
    if len(cells) != len(piece.cells):
        return f"shows {len(cells)} cells of {len(piece.cells)}, so pieces overlap or are altered"
    if _at_origin(cells) in _poses(piece, puzzle.grid.name, puzzle.flip):
        return None
    mirrored = _at_origin(cells) in _poses(piece, puzzle.grid.name, True)
    return "is mirrored, but is one-sided" if mirrored else "has another shape"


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


def _openings(puzzle: Puzzle, target: Target) -> list[dict[Point, str]]:
    """Each set of cells that bears just the target's labels. There are several if a group has a label twice."""
    words, ways = iter(target.split()), [dict[Point, str]()]
    for group in puzzle.groups:
        for label, copies in Counter(itertools.islice(words, group.open)).items():
            bearers = itertools.compress(group.cells, map(label.__eq__, group.labels))
            choices = list(itertools.combinations(bearers, copies))
            ways = [way | dict.fromkeys(cells, label) for way in ways for cells in choices]
    return ways


@lru_cache(maxsize=16)
def _outline(tiling: tuple[str, ...], layered: bool) -> tuple[Point, ...]:
    """The cells that the rows show as on the board, in reading order."""
    layers: list[list[str]] = [[]]
    for line in tiling:
        if layered and line == "//":
            layers.append([])
        else:
            layers[-1].append(line)
    return tuple(
        (layer, row, column) if layered else (row, column)
        for layer, rows in enumerate(layers)
        for row, line in enumerate(rows)
        for column, mark in enumerate(line)
        if mark != "-"
    )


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


def _neighbours(cell: Point, grid: str) -> Iterator[Point]:
    for step in (-1, 1):
        yield from ((*cell[:axis], cell[axis] + step, *cell[axis + 1 :]) for axis in range(len(cell)))
        if grid == "hex":
            yield cell[0] + step, cell[1] + step


@lru_cache(maxsize=4096)
def _is_connected(cells: Points | tuple[Point, ...], grid: str) -> bool:
    unreached = set(cells)
    reached = [unreached.pop()]
    for cell in reached:
        reached += (near := unreached.intersection(_neighbours(cell, grid)))
        unreached -= near
    return not unreached


def _surroundings(piece: Piece) -> Points:
    """The empty cells of a box one step larger than the piece."""
    spans = [range(min(axis) - 1, max(axis) + 2) for axis in zip(*piece.cells, strict=True)]
    return frozenset(itertools.product(*spans)).difference(piece.cells)
