"""The indivisible blocks of a strip: packed rectangles of its height that no straight line cuts in two.

A block is filled column by column. The *front* is what has been covered beyond the last full column, and the block
ends when that is nothing. Partial blocks with the same front and the same pieces are counted together.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.grids import SQUARE
from calsynth.model.limits import MAX_STRIP_STATES
from calsynth.model.progress import Progress, silent
from calsynth.model.shapes import Piece, Pieces, canonical_set, orientations

Subset = int
"""Some of the pieces. Bit i stands for `Strip.pieces[i]`, and of identical pieces the first are taken."""

_Front = int
"""Bit `height * column + row` is a covered cell."""

_FLAT: _Front = 0
_Steps = dict[_Front, list[tuple[Subset, _Front]]]
"""At each front, the ways to cover its first free cell: with any of which identical pieces, and the next front."""


class Strip:
    def __init__(self, height: int, pieces: Sequence[Piece], flip: bool) -> None:
        self.height, self.flip = height, flip
        self.pieces = canonical_set(pieces, SQUARE, flip)
        self._copies = Counter(self.pieces)
        ends = accumulate(self._copies.values())
        self.kinds: list[Subset] = [
            (1 << end) - (1 << end - n) for end, n in zip(ends, self._copies.values(), strict=True)
        ]
        """Each group of identical pieces."""

    def members(self, subset: Subset) -> Pieces:
        return tuple(piece for index, piece in enumerate(self.pieces) if subset >> index & 1)

    def blocks(self, budget: Budget, progress: Progress = silent) -> Counter[Subset]:
        """How many blocks each subset of the pieces makes. Turned and mirrored blocks count apart."""
        steps = _that_can_end(self._steps(budget), budget)
        blocks: Counter[Subset] = Counter()
        layer = {_FLAT: Counter({0: 1})}
        while layer:
            following: defaultdict[_Front, Counter[Subset]] = defaultdict(Counter)
            held = len(blocks)
            for front, partial in layer.items():
                for kind, next_front in steps[front]:
                    budget.check()
                    longer = following[next_front]
                    held -= len(longer)
                    for used, count in partial.items():
                        if left := kind & ~used:
                            longer[used | left & -left] += count
                    self._check_held(held := held + len(longer))
                progress({"piece sets": len(blocks), "partial blocks": held})
            blocks.update(following.pop(_FLAT, {}))
            layer = {front: partial for front, partial in following.items() if partial}
        return blocks

    def _steps(self, budget: Budget) -> _Steps:
        starting = defaultdict(list)
        for kind, shape in zip(self.kinds, self._copies, strict=True):
            for pose in orientations(shape, SQUARE, self.flip):
                mask = sum(1 << self.height * column + row for row, column in pose)
                for down in range(self.height - max(row for row, _ in pose)):
                    starting[(mask & -mask) << down].append((kind, mask << down))
        steps: _Steps = {}
        unseen, held = [_FLAT], 0
        while unseen:
            if (front := unseen.pop()) not in steps:
                budget.check()
                fitting = ((kind, mask) for kind, mask in starting[~front & front + 1] if not mask & front)
                steps[front] = [(kind, self._advanced(front | mask)) for kind, mask in fitting]
                unseen += [next_front for _, next_front in steps[front]]
                self._check_held(held := held + 1 + len(steps[front]))
        return steps

    def _advanced(self, front: _Front) -> _Front:
        column = (1 << self.height) - 1
        while front & column == column:
            front >>= self.height
        return front

    def _check_held(self, states: int) -> None:
        if states > MAX_STRIP_STATES:
            raise InputError(
                f"at height {self.height} these pieces make more than {MAX_STRIP_STATES:,} partial blocks, "
                "too many to hold; use `pack` on the rectangle"
            )


def _that_can_end(steps: _Steps, budget: Budget) -> _Steps:
    """Without the fronts that never become flat, even with any number of each piece."""
    sources = defaultdict(list)
    for front, onward in steps.items():
        budget.check()
        for _, next_front in onward:
            sources[next_front].append(front)
    ending, unseen = {_FLAT}, [_FLAT]
    while unseen:
        reached = set(sources[unseen.pop()]) - ending
        ending |= reached
        unseen += reached
    return {front: [step for step in steps[front] if step[1] in ending] for front in ending}
