"""Refiners: each says what a formula should learn from a candidate, and why that loses no wanted set."""

import itertools
import random
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator

from calsynth.kernel.areas import AreaTest
from calsynth.model.plugins import Registry
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.synth.cegar.candidates import Candidate, Judge, breaches
from calsynth.synth.cegar.refinements import AddDate, Ban, Beat, Cut, ForbidTiling, Refinement
from calsynth.synth.options import Options


class Refiner(ABC):
    """One is made for each formula. Keyword-only parameters of a subclass's `__init__` are its own options."""

    adds_dates = True
    """If so, `Candidate.missed` is complete, and an objective is left to a MaxSAT solver.

    If not, the kernel stops at the first few misses, and the solver is guided to sets near its best failures.
    """

    def __init__(self, question: Question, options: Options) -> None:
        self.question, self.options = question, options

    @abstractmethod
    def refine(self, candidate: Candidate) -> Iterable[Refinement]:
        """If none of these removes the candidate, the loop cuts off that one set."""


class Dates(Refiner):
    """A missed date joins the formula. Every wanted set solves it anyway."""

    def __init__(self, question: Question, options: Options) -> None:
        super().__init__(question, options)
        self._random = random.Random(options.seed)
        self._failures: Counter[Target] = Counter()
        self._areas = AreaTest(question.puzzle, ())
        self._room: Counter[Target] = Counter()

    def refine(self, candidate: Candidate) -> Iterable[Refinement]:
        order = list(candidate.missed)
        self._failures.update(order)
        if self.options.pick != "first":
            self._random.shuffle(order)
        if self.options.pick == "frequent":
            order.sort(key=self._failures.__getitem__, reverse=True)
        if self.options.pick == "tight":
            self._measure_room(candidate.pieces)
            order.sort(key=self._room.__getitem__)
        return map(AddDate, order[: self.options.batch])

    def _measure_room(self, pieces: Pieces) -> None:
        """Counts, on each target, the placements of the larger pieces that leave the rest in one part."""
        for piece in pieces:
            if piece.size * len(pieces) >= self.question.puzzle.area and (mask := self._areas.mask_of(piece)):
                for target in self.question.required:
                    self._room[target] += sum(len(areas) == 1 for _, areas in self._areas.areas_left(mask, target))


class Cuts(Refiner):
    """A failure is shrunk to a core: its largest pieces, as few as still cannot lie together on some date.

    More pieces never make room, so every set with the core fails too.

    If the formula states sizes, a core also fails where it leaves parts that the other sizes cannot fill. The kernel
    then propagates: it tries the other shapes of that size in place of the core's last piece, and bans those that fail
    too. It does so only while two pieces are still open, so it never completes a set.
    """

    adds_dates = False

    def __init__(self, question: Question, options: Options, *, cores: bool = True, propagate: bool = True) -> None:
        super().__init__(question, options)
        self._cores, self._propagate = cores, propagate

    def refine(self, candidate: Candidate) -> Iterator[Refinement]:
        largest = tuple(sorted(candidate.pieces, key=lambda piece: -piece.size))
        if self.question.movable_labels:
            yield from (Cut(candidate.pieces, position) for position in candidate.missed)
        elif self._cores and candidate.substitutes(largest[0]):
            yield from itertools.islice(self._failures_by_area(candidate, largest), 1)
        elif self._cores and candidate.score is None:
            cores = (largest[:count] for count in range(1, len(largest) - 1))
            yield from itertools.islice(map(Cut, filter(candidate.hopeless, cores)), 1)

    def _failures_by_area(self, candidate: Candidate, largest: Pieces) -> Iterator[Ban]:
        for count, last in enumerate(largest[:-1]):
            before, still_open = largest[:count], len(largest) - count - 1
            if candidate.without_room(before, [last]):
                tried = candidate.substitutes(last) if self._propagate and still_open >= 2 else [last]
                yield Ban(before, tuple(dict.fromkeys([last, *candidate.without_room(before, tried)])))


class Tilings(Refiner):
    """A tiling of a forbidden date rules out every set that admits it, as a counter-move does in 2QBF."""

    def refine(self, candidate: Candidate) -> Iterable[Refinement]:
        return (ForbidTiling(target, placements) for target, placements in candidate.unwanted.items())


class Rules(Refiner):
    """A piece that breaks a rule breaks it in any set, and a set that breaks one is not wanted."""

    def refine(self, candidate: Candidate) -> Iterable[Refinement]:
        return map(Cut, breaches(self.question, candidate.pieces))


class Scored(Refiner):
    """Under an objective, a set whose value is known has nothing more to give."""

    def refine(self, candidate: Candidate) -> Iterable[Refinement]:
        return [Cut(candidate.pieces)]


class Improving(Refiner):
    """Solution-improving search: the next set must beat the best so far."""

    def __init__(self, question: Question, options: Options, judge: Judge) -> None:
        super().__init__(question, options)
        self._judge, self._beaten = judge, -1

    def refine(self, candidate: Candidate) -> Iterator[Refinement]:
        if (value := self._judge.value) is not None and value > self._beaten:
            self._beaten = value
            yield Beat(value)


REFINERS = Registry[type[Refiner]](
    "refiner", "refiners", {"dates": f"{__name__}:Dates", "cuts": f"{__name__}:Cuts"}, Refiner
)


def register_refiner(name: str, refiner: type[Refiner]) -> None:
    """Makes a refiner available under a name, in this process and those that it starts."""
    REFINERS.register(name, refiner)
