"""Tries every set of a family, with any number of pieces, for what those that solve all targets can refuse.

Cutting a cell off a piece, as a monomino, loses no tiling. So every set that solves the required targets is reached
from monominoes alone by adding its *rigid* pieces, of three cells or more, from large to small, with those targets
solved at each step. For the same reason, the rigid pieces refuse the most beside as many dominoes as still solve them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, takewhile

from calsynth.kernel.annealing import Costs
from calsynth.kernel.boards import Mask, board_of
from calsynth.kernel.rigid import Rigid, RigidJudge
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.errors import InputError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces

Refused = tuple[Target, ...]

# Only an unsolved target lifts the energy over the limit, and no amount of work makes the judge give up.
_COSTS, _LIMIT, _MOST_STEPS = Costs(weight=1e-6), 0.5, 2**62
# The judge tries every layout of the rigid pieces, so the tiling search is quicker for many or small ones.
_MOST_JUDGED, _LEAST_JUDGED_SIZE = 5, 6


def search_family(
    puzzle: Puzzle,
    forbidden: Sequence[Target],
    *,
    fewest_pieces: int = 1,
    max_size: int | None = None,
    most_rigid: int | None = None,
    keep: Sequence[Piece] = (),
) -> Iterator[tuple[Pieces, Refused]]:
    """For each choice of pieces of three cells or more with which all other targets can be solved: the set that has
    the fewest dominoes and monominoes beside them, and the forbidden targets that it refuses.

    A set has at most `most_rigid` such pieces, and among them those of `keep`. The grid must be square.
    """
    if any(piece.size < 3 for piece in keep):
        raise InputError("a piece to keep must have three cells or more")
    family = _Family(puzzle, tuple(forbidden), fewest_pieces, most_rigid or puzzle.area)
    placements = [board_of(puzzle).placements(piece, puzzle.flip) for piece in keep]
    if not all(placements) or not family.tightest(kept := tuple(each[0] for each in placements)):
        return
    listed = ShapeList(puzzle, family.required)
    shapes: list[Mask] = []
    for size in range(3, min(max_size or puzzle.area, family.room(kept)) + 1):
        # A shape that passes holds a smaller one that does.
        if not (level := family.passing(kept, listed.masks(size))):
            break
        shapes += level
    yield from family.extensions(kept, shapes)


class _Family:
    def __init__(self, puzzle: Puzzle, forbidden: Refused, fewest_pieces: int, most_rigid: int) -> None:
        self._puzzle, self._forbidden = puzzle, forbidden
        self._fewest_pieces, self._most_rigid = fewest_pieces, most_rigid
        self.required = tuple(target for target in puzzle.targets if target not in forbidden)
        self._judge = cache(self._new_judge)

    def extensions(self, rigid: Rigid, shapes: list[Mask]) -> Iterator[tuple[Pieces, Refused]]:
        """`shapes` are those that pass beside `rigid`, from small to large."""
        if tightest := self.tightest(rigid):
            yield tightest
        for place, shape in enumerate(shapes, 1):
            grown = (*rigid, shape)
            yield from self.extensions(grown, self.passing(grown, islice(shapes, place)))

    def passing(self, rigid: Rigid, shapes: Iterable[Mask]) -> list[Mask]:
        """The shapes that can join, with monominoes for the rest."""
        room, count = self.room(rigid), self._most_pieces(rigid)
        fitting = takewhile(lambda shape: shape.bit_count() <= room, shapes)
        return [each for each in fitting if self._refused((*rigid, each), count + 1 - each.bit_count()) is not None]

    def tightest(self, rigid: Rigid) -> tuple[Pieces, Refused] | None:
        """The set of the fewest pieces that solves the required targets, and what it refuses."""
        most = self._most_pieces(rigid)
        for count in range(max(self._fewest_pieces, most - (most - len(rigid)) // 2), most + 1):
            if (refused := self._refused(rigid, count)) is not None:
                return self._pieces(rigid, count), refused
        return None

    def room(self, rigid: Rigid) -> int:
        """The most cells that one more rigid piece can have."""
        count = self._most_pieces(rigid)
        return min(count - len(rigid), count + 1 - self._fewest_pieces) if len(rigid) < self._most_rigid else 0

    def _most_pieces(self, rigid: Rigid) -> int:
        """The number of pieces, if the others are monominoes."""
        return self._puzzle.area - sum(map(int.bit_count, rigid)) + len(rigid)

    def _refused(self, rigid: Rigid, count: int) -> Refused | None:
        """The forbidden targets without a tiling, or None if a required one has none."""
        forbidden = self._forbidden
        if len(rigid) <= _MOST_JUDGED and any(each.bit_count() >= _LEAST_JUDGED_SIZE for each in rigid):
            return self._judge(count).refused(rigid, _LIMIT)
        solved = set(solved_targets(self._puzzle, self._pieces(rigid, count), self.required + forbidden))
        return tuple(each for each in forbidden if each not in solved) if solved.issuperset(self.required) else None

    def _pieces(self, rigid: Rigid, count: int) -> Pieces:
        return (*map(board_of(self._puzzle).piece, rigid), *self._judge(count).small_pieces(rigid))

    def _new_judge(self, count: int) -> RigidJudge:
        question = Question(self._puzzle, count, required=self.required, forbidden=self._forbidden)
        return RigidJudge(question, _COSTS, _MOST_STEPS)
