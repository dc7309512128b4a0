"""Splitting all the pieces into subsets from a list. A subset may be used again if there are copies enough."""

from collections.abc import Iterator, Sequence

from calsynth.model.budget import Budget
from calsynth.packing.blocks import Subset

_Choice = int
"""Bit i stands for the i-th subset of the list."""


class Partitions:
    def __init__(self, subsets: Sequence[Subset], kinds: Sequence[Subset], budget: Budget) -> None:
        self._subsets, self._kinds, self._budget = subsets, kinds, budget
        self._all: Subset = sum(kinds)
        self._using: dict[Subset, _Choice] = {}
        for piece in _members(self._all):
            budget.check()
            self._using[1 << piece] = int("".join("01"[subset >> piece & 1] for subset in reversed(subsets)) or "0", 2)

    def compatible(self) -> list[Subset]:
        """Drops each subset beside which some piece has no subset left to be in, until there is none to drop."""
        kept, before = (1 << len(self._subsets)) - 1, None
        while kept != before:
            before = kept
            for index in _members(before):
                self._budget.check()
                if not all(self._choices(self._without(self._all, self._subsets[index]), kept)):
                    kept ^= 1 << index
        return [self._subsets[index] for index in _members(kept)]

    def find(self) -> list[Subset] | None:
        """An exhaustive search, which always places next the piece that is in the fewest subsets that still fit."""
        hopeless: set[Subset] = set()

        def split(left: Subset) -> list[Subset] | None:
            if not left:
                return []
            if left not in hopeless:
                self._budget.check()
                for index in _members(min(self._choices(left, -1), key=int.bit_count)):
                    if (rest := split(self._without(left, self._subsets[index]))) is not None:
                        return [self._subsets[index], *rest]
                hopeless.add(left)
            return None

        return split(self._all)

    def _choices(self, left: Subset, among: _Choice) -> Iterator[_Choice]:
        """For each kind of piece that is left, the subsets that hold one and take only pieces that are left."""
        too_large = 0
        for kind in self._kinds:
            if gone := kind & ~left:
                too_large |= self._using[gone & -gone]
        fitting = among & ~too_large
        return (fitting & self._using[kind & -kind] for kind in self._kinds if kind & left)

    def _without(self, left: Subset, taken: Subset) -> Subset:
        return sum((left & kind) >> (taken & kind).bit_count() & kind for kind in self._kinds)


def _members(bits: int) -> list[int]:
    return [index for index, digit in enumerate(bin(bits)[:1:-1]) if digit == "1"]
