"""Which cells the solver may cut anew: a window in a tiling, or at a restart the whole region of a target."""

import random
from collections.abc import Sequence

from calsynth.kernel.boards import Mask, board_of, open_mask
from calsynth.kernel.tiling import find_tilings
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.model.tilings import read_tiling
from calsynth.synth.lns.formulas import Geometry, Neighbourhood, bits

_WINDOW = 4, 7
_TARGETS_TRIED = 20
_NEW_PIECE = 0.15


class Neighbourhoods:
    """With `counted`, pieces of one or two cells are not drawn, so the number of drawn pieces may change."""

    def __init__(self, question: Question, counted: bool, generator: random.Random, budget: Budget) -> None:
        self._question, self._counted, self._random, self._budget = question, counted, generator, budget
        self.geometry = Geometry(board_of(question.puzzle))

    def whole(self) -> Neighbourhood:
        """Each piece grows from a random root, and may have the cells that are hardly nearer to another."""
        question, geometry, pick = self._question, self.geometry, self._random
        region = geometry.board.full - open_mask(question.puzzle, pick.choice(question.required))
        drawn = pick.randint((question.pieces + 2) // 3, question.pieces) if self._counted else question.pieces
        roots = pick.sample(bits(region), drawn)
        rings = [self._rings(root, region) for root in roots]
        handicaps = [pick.randrange(3) for _ in roots]
        owners = {}
        for cell in bits(region - sum(roots)):
            far = {i: n + handicaps[i] for i, own in enumerate(rings) for n, ring in enumerate(own) if cell & ring}
            owners[cell] = [index for index, distance in far.items() if distance <= min(far.values()) + 1]
        return Neighbourhood(roots, owners, self._spare(drawn, 0), dict(enumerate(rings)))

    def window(self, pieces: Pieces) -> Neighbourhood | None:
        """A few cells at the edge of a piece, in the set's tiling of a random target."""
        question, geometry, pick = self._question, self.geometry, self._random
        if not (layout := self._layout(pieces)):
            return None
        drawn = [mask for mask in layout if mask.bit_count() > 2 or not self._counted]
        region, size = sum(layout), pick.randint(*_WINDOW)
        piece = pick.choice(layout)
        window = pick.choice(bits(geometry.around(piece) & region or piece))
        while window.bit_count() < size and (fringe := geometry.around(window) & region):
            window |= pick.choice(bits(fringe))
        reach, spare_outside = window | geometry.around(window), (region - sum(drawn)) & ~window
        near = [index for index, mask in enumerate(drawn) if mask & reach]
        fixed = [mask & ~window for mask in drawn]
        if self._counted and len(drawn) < question.pieces and pick.random() < _NEW_PIECE:
            near, fixed = [*near, len(fixed)], [*fixed, 0]
        spare = self._spare(len(fixed), spare_outside.bit_count())
        return Neighbourhood(fixed, dict.fromkeys(bits(window), near), spare) if spare else None

    def _spare(self, drawn: int, elsewhere: int) -> range:
        small = self._question.pieces - drawn
        return range(max(0, small - elsewhere), 2 * small - elsewhere + 1)

    def _layout(self, pieces: Pieces) -> Sequence[Mask]:
        puzzle, required = self._question.puzzle, self._question.required
        for target in self._random.sample(required, min(len(required), _TARGETS_TRIED)):
            for tiling in find_tilings(puzzle, pieces, [target], budget=self._budget).values():
                return list(map(self.geometry.board.mask, read_tiling(puzzle, tiling)))
        return ()

    def _rings(self, root: Mask, region: Mask) -> list[Mask]:
        rings = [reached := root]
        while ring := self.geometry.around(reached) & region:
            rings.append(ring)
            reached |= ring
        return rings
