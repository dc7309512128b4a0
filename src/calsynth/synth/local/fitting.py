"""Local search for pieces that need only fit.

The state is a layout: the pieces side by side on the board. A move takes a cell from a piece, gives it a free one, or
both, and then lays a piece somewhere else, so that every side of it gets room to grow.
"""

import itertools
import math
import random
from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_

from calsynth.kernel.boards import Mask, board_of
from calsynth.kernel.tiling import find_tilings
from calsynth.model.budget import Budget
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.tilings import read_tiling
from calsynth.synth.certify import Score, score
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "anneal"
_MOVES_PER_COOLING = 2_000
_HOTTEST, _COLDEST = 0.5, 0.1

Layout = tuple[Mask, ...]
"""The kept pieces come first."""


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    walk = _Walk(question, random.Random(options.seed), budget)
    reported: set[Pieces] = set()
    least = math.inf
    for cooling in itertools.count(1):
        if (layout := walk.start()) is None:
            return
        cost = walk.cost(layout)
        for move in range(_MOVES_PER_COOLING):
            budget.check()
            if cost < min(least, walk.unlawful) or not cost:
                least, pieces = cost, canonical_set(walk.pieces(layout), question.puzzle.grid, question.puzzle.flip)
                if pieces not in reported and not any(set_problems(question, pieces)):
                    reported.add(pieces)
                    yield Finding(NAME, pieces)
            if len(question.keep) == question.pieces:
                return
            temperature = _HOTTEST * (_COLDEST / _HOTTEST) ** (move / _MOVES_PER_COOLING)
            layout, cost = walk.step(layout, cost, temperature)
        yield Finding(NAME, stats={"coolings": cooling}, ends_turn=True)


class _Walk:
    def __init__(self, question: Question, generator: random.Random, budget: Budget) -> None:
        puzzle = question.puzzle
        self._question, self._random, self._budget = question, generator, budget
        self._board = board = board_of(puzzle)
        self._free = range(len(question.keep), question.pieces)
        self._bits = [board.mask([cell]) for cell in board.cells]
        self._around = {
            board.mask([cell]): board.mask(set(puzzle.grid.neighbours(cell)).intersection(board.cells))
            for cell in board.cells
        }
        self._targets = question.required + question.forbidden
        self._blocks = dict.fromkeys(self._bits, 0)
        """For each cell, a bit for each target that leaves it open."""
        for number, target in enumerate(self._targets):
            for cell in puzzle.open_cells(target):
                self._blocks[board.mask([cell])] |= 1 << number
        self.unlawful = (len(self._targets) + 1) ** 2
        """The cost of one breach of the rules for pieces, which is above that of all targets together."""
        self._placements = lru_cache(1 << 14)(lambda mask: board.placements(board.piece(mask), puzzle.flip))
        self._score = lru_cache(1 << 16)(lambda pieces: score(question, pieces, budget=budget))

    def start(self) -> Layout | None:
        """The kept pieces on some target, and one cell for each other piece. None if the kept ones fit on none."""
        question, kept = self._question, []
        if question.keep:
            tilings = find_tilings(question.puzzle, question.keep, question.required, fit=True, budget=self._budget)
            if not tilings:
                return None
            placed = read_tiling(question.puzzle, self._random.choice(list(tilings.values())))
            kept = [self._board.mask(cells) for cells in placed]
        return (*kept, *self._random.sample(self._cells(self._board.full - sum(kept)), len(self._free)))

    def pieces(self, layout: Layout) -> Pieces:
        return self._question.keep + tuple(self._board.piece(layout[index]) for index in self._free)

    def step(self, layout: Layout, cost: int, temperature: float) -> tuple[Layout, int]:
        """Costs are compared by ratio, so that one temperature suits any number of targets."""
        if not (changed := self._reshaped(layout)):
            return layout, cost
        new_cost = self.cost(changed)
        if math.log1p(new_cost) - math.log1p(cost) > temperature * self._random.expovariate(1):
            return layout, cost
        index = self._random.randrange(len(changed))
        others = sum(changed) - changed[index]
        elsewhere = self._random.choice([mask for mask in self._placements(changed[index]) if not mask & others])
        return (*changed[:index], elsewhere, *changed[index + 1 :]), new_cost

    def cost(self, layout: Layout) -> int:
        """Zero for a set that does all that is asked. A hard target outweighs all the soft ones."""
        question, puzzle = self._question, self._question.puzzle
        breaches = sum(max(0, question.min_size - mask.bit_count()) for mask in layout)
        breaches += max(0, sum(layout).bit_count() - puzzle.area)
        if question.distinct:
            breaches += len(layout) - len(set(canonical_set(self.pieces(layout), puzzle.grid, puzzle.flip)))
        if question.all_rules:
            pieces = self.pieces(layout)
            breaches += question.excess_tiny(pieces) + sum(bool(question.broken_by(piece)) for piece in pieces)
            breaches += bool(question.broken_by(pieces))
        if breaches:
            return breaches * self.unlawful
        if len(layout) == 1 and not question.keep:
            reached = self._score_alone(layout[0])
        else:
            reached = self._score(canonical_set(self.pieces(layout), puzzle.grid, puzzle.flip))
        hard = reached.faults(question)
        soft = len(self._targets) - reached.solved - reached.refused - hard
        return hard * (len(self._targets) + 1 if question.maximize else 1) + soft

    def _score_alone(self, piece: Mask) -> Score:
        """One piece needs no search: it misses the targets that block all of its placements."""
        missed = -1
        for placement in self._placements(piece):
            missed &= reduce(or_, map(self._blocks.__getitem__, self._cells(placement)))
        required = len(self._question.required)
        refused = (missed >> required).bit_count()
        return Score(required - missed.bit_count() + refused, refused)

    def _reshaped(self, layout: Layout) -> Layout | None:
        question, generator = self._question, self._random
        index = generator.choice(self._free)
        piece = layout[index]
        size = piece.bit_count()
        larger = [1] if size < question.sizes.stop - 1 else []
        smaller = [-1] if size > question.min_size else []
        growth = generator.choice([0, 0, *larger, *smaller])
        if growth >= 0:
            if not (fringe := self._cells(self._spread(piece) & ~sum(layout))):
                return None
            piece |= generator.choice(fringe)
        if growth <= 0:
            piece -= generator.choice(self._cells(layout[index]))
        return (*layout[:index], piece, *layout[index + 1 :]) if self._connected(piece) else None

    def _cells(self, mask: Mask) -> list[Mask]:
        return [bit for bit in self._bits if mask & bit]

    def _spread(self, mask: Mask) -> Mask:
        return reduce(or_, map(self._around.__getitem__, self._cells(mask)))

    def _connected(self, piece: Mask) -> bool:
        front = piece & -piece
        while front:
            piece -= front
            front = self._spread(front) & piece
        return not piece
