"""Picks the answers to a question out of a long list of sets: those on record, or all of given sizes."""

from collections import Counter
from collections.abc import Iterable

from calsynth.kernel.boards import all_openings
from calsynth.kernel.inventory import Inventory
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set

# Listing the tilings of one target costs about a twentieth of counting those of a whole calendar.
_MOST_PROBES = 4


class Sieve:
    """Makes the quickest tests first. What it passes has yet to be verified.

    Sets must be canonical, and are known to tile the targets in `tiled`.
    """

    def __init__(self, question: Question, tiled: Iterable[Target] = ()) -> None:
        self._question, puzzle, known = question, question.puzzle, set(tiled)
        self._kept = Counter(canonical_set(question.keep, puzzle.grid, puzzle.flip))
        doubtful = [target for target in question.required if target not in known]
        self._required = Screen(puzzle, doubtful) if doubtful else None
        self._forbidden = [Screen(puzzle, [target]) for target in question.forbidden]
        self._probes: list[Target] = []

    def passes(self, pieces: Pieces, budget: Budget) -> bool:
        """For a set of pieces that the question allows one by one."""
        budget.check()
        question = self._question
        return (
            all(pieces.count(piece) >= copies for piece, copies in self._kept.items())
            and not (question.distinct and len(set(pieces)) < len(pieces))
            and not question.broken_by(pieces)
            and (not self._required or self._required.passes(pieces, budget))
            and not any(screen.passes(pieces, budget) for screen in self._forbidden)
            and (not question.tilings or self._is_in_range(pieces, budget))
        )

    def _is_in_range(self, pieces: Pieces, budget: Budget) -> bool:
        """The targets that were furthest out of range for the last few sets mostly are for this one too."""
        question = self._question
        assert question.tilings
        (low, high), inventory = question.tilings, Inventory(question.puzzle, pieces)
        for target in self._probes:
            opens = all_openings(question.puzzle, [target])[1]
            if not question.allows_count(sum(map(len, inventory.layouts(opens, high + 1 if high else low, budget)))):
                return False
        counts = count_tilings(question.puzzle, pieces, question.required, budget=budget)
        extremes = (choose(counts, key=counts.__getitem__) for choose in (max, min))
        outside = [target for target in extremes if not question.allows_count(counts[target])]
        self._probes = [*outside, *self._probes][:_MOST_PROBES]
        return not outside
