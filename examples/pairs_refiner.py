"""A refiner: cut off each pair of pieces that cannot lie together, and add a date only if no pair is to blame."""

from itertools import combinations

from calsynth import AddDate, Cut, Refiner


class Pairs(Refiner):
    def __init__(self, question, options, *, together=2):
        """`--option together=3` tries triples."""
        super().__init__(question, options)
        self.together = together

    def refine(self, candidate):
        cores = [part for part in combinations(candidate.pieces, self.together) if candidate.hopeless(part)]
        return [Cut(part) for part in cores] or [AddDate(target) for target in candidate.missed[:1]]
