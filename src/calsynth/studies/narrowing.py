"""The search for the narrowest range of tilings: annealing towards a range that follows the walk."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from calsynth.kernel.annealing import Costs, Walk
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces

_MOVES_PER_STEP = 100
_STEPS = 40
_WARM_UP_MOVES = 1500
_FIRST_RATIO = 24
_AMBITION = 0.6


class Spread(NamedTuple):
    ratio: float
    fewest: int
    most: int
    pieces: Pieces


def descend(question: Question, seed: int, budget: Budget) -> Iterator[Spread]:
    """One cooling. It yields each set that solves every target within a narrower range than those before."""
    puzzle, scale = question.puzzle, len(question.required) / 366
    walk, best = Walk(question, seed), math.inf
    # Large pieces leave few tilings, which are quick to count.
    walk.aim(replace(question, tilings=None), puzzle, Costs(size_bonus=0.15 * scale), budget)
    met = walk.run(_WARM_UP_MOVES, max(0.5, 3 * scale), budget)
    for step in range(_STEPS):
        if not walk.pieces:
            return
        for pieces in (*met[-2:], walk.pieces):
            counts = list(count_tilings(puzzle, pieces, question.required, budget=budget).values())
            low, high = min(counts), max(counts)
            if question.allows_count(low) and question.allows_count(high) and high / low < best:
                best = high / low
                yield Spread(best, low, high, pieces)
        aimed = replace(question, tilings=_window(counts, _AMBITION * min(best, _FIRST_RATIO), question))
        cooled = 1 - step / _STEPS
        walk.aim(aimed, puzzle, Costs(size_bonus=0.05 * scale * cooled), budget)
        met = walk.run(_MOVES_PER_STEP, max(0.1, 2 * scale * 0.15 ** (1 - cooled)), budget)


def _window(counts: Sequence[int], ratio: float, question: Question) -> tuple[int, int]:
    """The range of that ratio from which the counts stray least, within the question's own."""
    floor, ceiling = question.tilings or (1, None)
    tally = Counter(filter(None, counts))

    def straying(low: int) -> float:
        return sum(n * max(0, math.log(low / count), math.log(count / (low * ratio))) for count, n in tally.items())

    low = min(sorted(filter(question.allows_count, {floor, *tally})), key=straying)
    return low, max(low, min(int(low * ratio), ceiling or int(low * ratio)))
