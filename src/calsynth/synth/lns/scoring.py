"""The kernel's verdict on a layout's set, as an energy that falls as the set comes nearer to an answer."""

from collections.abc import Sequence
from functools import lru_cache

from calsynth.kernel.boards import Mask, board_of
from calsynth.kernel.rigid import RigidJudge
from calsynth.kernel.screening import Screen
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.certify import Score

Key = tuple[Mask, ...]
"""The lowest placement of each drawn piece, in order: the same for sets of the same shapes."""

# Pieces that can lie together in more ways than this take long to score, and refuse nothing.
_MOST_STEPS = 20_000
_REMEMBERED = 1 << 16


class Scorer:
    """The energy is the number of missed targets, plus a cost for each forbidden one that grows with its tilings."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget = question, budget
        self._screen = Screen(question.puzzle, question.required)
        self._rigid = RigidJudge(question, most_steps=_MOST_STEPS) if question.forbidden else None
        self._lowest = lru_cache(_REMEMBERED)(self._screen.lowest)
        self._piece = lru_cache(_REMEMBERED)(board_of(question.puzzle).piece)

    def key(self, layout: Sequence[Mask]) -> Key:
        return tuple(sorted(self._lowest(mask) for mask in layout if mask.bit_count() > 2 or not self._rigid))

    def pieces(self, key: Key) -> Pieces:
        return tuple(map(self._piece, key)) + (self._rigid.small_pieces(key) if self._rigid else ())

    def score(self, key: Key, limit: float) -> tuple[float, Score] | None:
        """None if the energy is above the limit."""
        required = len(self._question.required)
        if self._rigid:
            made = self._rigid.score(key, limit, self._budget)
            return made and (made.energy, Score(required - made.unsolved, made.refused.bit_count()))
        misses = len(self._screen.missed(key, int(min(limit, required)) + 1, self._budget))
        return (misses, Score(required - misses, 0)) if misses <= limit else None
