"""The test of areas: what some pieces leave of a target falls into connected parts, which the others must fill exactly.

A *profile* is a list of the sizes of pieces, in falling order.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from calsynth import _native
from calsynth.kernel.boards import Mask, board_of, open_mask, open_masks
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece

Profile = tuple[int, ...]

_SHAPES_REMEMBERED = 1 << 15


def profiles_of(area: int, pieces: int, smallest: int, largest: int) -> Iterator[Profile]:
    """Every way to share the area among so many pieces."""
    if area == pieces == 0:
        yield ()
    elif pieces * smallest <= area <= pieces * largest:
        for size in range(min(largest, area), smallest - 1, -1):
            yield from ((size, *others) for others in profiles_of(area - size, pieces - 1, smallest, size))


def without(profile: Profile, sizes: Iterable[int]) -> Profile:
    return tuple((Counter(profile) - Counter(sizes)).elements())


def can_fill(profile: Profile, areas: Sequence[int]) -> bool:
    """Whether the sizes can be dealt to parts of these areas, given that the two have the same sum."""
    return _native.can_deal(profile, areas)


def suits_area_test(question: Question) -> bool:
    """The pieces must cover every cell, and all obey the puzzle's flip rule."""
    return not question.fit and (question.puzzle.flip or not any(piece.two_sided for piece in question.keep))


class AreaTest:
    """On some targets of a puzzle. A piece is a mask of `board_of(puzzle)`, lying anywhere."""

    def __init__(self, puzzle: Puzzle, targets: Iterable[Target]) -> None:
        self._puzzle, self._board = puzzle, board_of(puzzle)
        regions = [self._board.full ^ cells for cells in open_masks(puzzle, targets)]
        self._rests = _native.Rests(self._board.native, puzzle.flip, regions)
        self.mask_of = lru_cache(_SHAPES_REMEMBERED)(self._first_placement)
        """A mask of the shape, or 0 if it lies nowhere on the board."""

    def live_profiles(
        self, groups: Sequence[Sequence[Mask]], profiles: Sequence[Profile], misses: int = 0, budget: Budget = UNLIMITED
    ) -> list[list[int]]:
        """For each group of pieces, the places in `profiles` of those that pass the test, as the other pieces' sizes.

        A profile passes if, on all but `misses` of the targets, the group can be laid so that it fills the rest.
        """
        return self._rests.live_profiles(groups, profiles, misses, budget.check)

    def areas_left(self, piece: Mask, target: Target) -> list[tuple[Mask, list[int]]]:
        """Each placement of the piece on any target of the puzzle, with the areas of the parts that it leaves."""
        return self._rests.areas_left(piece, self._board.full ^ open_mask(self._puzzle, target))

    def _first_placement(self, shape: Piece) -> Mask:
        return next(iter(self._board.placements(shape, self._puzzle.flip)), 0)
