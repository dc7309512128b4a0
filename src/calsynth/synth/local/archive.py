"""The sets from which a climb may go on, filed by their *pattern*: the forbidden targets that they refuse.

The next set is the one of the lowest *rank*. That is its energy, raised the more the climb has dwelt on the set, on its
pair's pieces and on its pattern, and lowered for each target that it refuses and that few others do.
"""

import heapq
import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from calsynth.kernel.boards import Mask
from calsynth.kernel.completing import Completion, Shapes
from calsynth.model.puzzles import Puzzle, Target

Pattern = tuple[Target, ...]

# All four are in units of energy, of which a refusal is worth at least one.
# For each visit to a set. It only makes sets of equal energy take turns.
_PER_VISIT = 0.02
# Times the logarithm of the visits to a piece. A good piece has thousands of partners that are all about as good, and
# would hold the climb for ever. Well below 1.5, the climb meets far fewer families of good sets.
_PER_PIECE_VISITS = 2.0
# Times the logarithm of the visits to a pattern: a pattern with 150 times the visits must be one refusal better.
_PER_PATTERN_VISITS = 0.2
# Times the logarithm of how much rarer a refusal is than the commonest: one that is 30 times rarer counts twice.
_PER_RARITY = 0.3
# A piece has this many visits before they count for much: enough to try all the changes of about three sets.
_FREE_VISITS = 30
# A rank is worked out again only when its set comes to the top, and a rise below this is not worth a new sorting.
_RANK_TOLERANCE = 0.1


@dataclass(order=True)
class Elite:
    """The best set yet for a pair and a pattern."""

    rank: float
    """As it was when last worked out, and without the pattern's part. It never falls."""
    found: Completion
    board: Puzzle = field(compare=False)
    visits: int = field(default=0, compare=False)
    untried: list[Shapes] = field(default_factory=list, compare=False)
    """The changed pairs that are left to try. The first visit lists them."""
    handicap: float = field(default=0, compare=False)
    """Added to its rank, for work that was spent on it in vain."""
    is_spent: bool = field(default=False, compare=False)
    """It has nothing left to try, or a better set has taken its place."""


class Archive:
    def __init__(self) -> None:
        self._elites: dict[tuple[Shapes, Pattern], Elite] = {}
        self._heaps: dict[Pattern, list[Elite]] = defaultdict(list)
        self._piece_visits: Counter[Mask] = Counter()
        self._pattern_visits: Counter[Pattern] = Counter()
        self._refusers: Counter[Target] = Counter()
        self._most_refused: Counter[Shapes] = Counter()
        """By each pair."""
        self._record = 0
        self.least_energy = math.inf

    def add(self, found: Completion, board: Puzzle) -> None:
        pair = found.shapes[:2]
        niche = pair, found.refused
        if old := self._elites.get(niche):
            if old.found.energy <= found.energy:
                return
            old.is_spent = True
        self._elites[niche] = Elite(found.energy, found, board)
        heapq.heappush(self._heaps[found.refused], self._elites[niche])
        self._refusers.update(found.refused)
        self.least_energy = min(self.least_energy, found.energy)
        self._most_refused[pair] = max(self._most_refused[pair], len(found.refused))
        self._record = max(self._record, len(found.refused))

    def is_promising(self, pair: Shapes) -> bool:
        """Whether a set with the pair refuses at most one target fewer than the best of all, and at least one."""
        return self._most_refused[pair] >= max(1, self._record - 1)

    def visit_next(self) -> Elite | None:
        """None if all are spent."""
        commonest = max(self._refusers.values(), default=1)
        bonus = {target: _PER_RARITY * math.log(commonest / count) for target, count in self._refusers.items()}

        def rank(elite: Elite) -> float:
            pattern = elite.found.refused
            crowding = _PER_PATTERN_VISITS * math.log1p(self._pattern_visits[pattern])
            return elite.rank + crowding - sum(bonus[target] for target in pattern)

        elite = min(filter(None, map(self._best_of, self._heaps.values())), key=rank, default=None)
        if elite:
            elite.visits += 1
            self._piece_visits.update(elite.found.shapes[:2])
            self._pattern_visits[elite.found.refused] += 1
        return elite

    def most_visited(self, pieces: Shapes) -> Mask:
        return max(pieces, key=self._piece_visits.__getitem__)

    def _best_of(self, heap: list[Elite]) -> Elite | None:
        while heap:
            elite = heap[0]
            if elite.is_spent:
                heapq.heappop(heap)
                continue
            first, second = elite.found.shapes[:2]
            piece_visits = max(self._piece_visits[first], self._piece_visits[second])
            wear = (
                elite.handicap + _PER_VISIT * elite.visits + _PER_PIECE_VISITS * math.log1p(piece_visits / _FREE_VISITS)
            )
            if elite.found.energy + wear <= elite.rank + _RANK_TOLERANCE:
                return elite
            elite.rank = elite.found.energy + wear
            heapq.heapreplace(heap, elite)
        return None
