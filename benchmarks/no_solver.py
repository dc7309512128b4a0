"""A control for `cuts`: it proposes sets in the same order, but from plain loops in place of a SAT solver.

It has the same palettes, the same penalties, the same neighbourhoods of near misses and the same kernel. It learns
nothing from a failure, except not to try that set again. So the difference in time is what the solver adds.
"""

import heapq
import itertools
from collections import defaultdict

from calsynth import Finding
from calsynth.encodings.palette import palette_for
from calsynth.kernel.screening import Screen
from calsynth.synth.cegar.widening import stages

# The values of `cuts`, from synth/cegar/search.py and guides.py.
# It counts 5 units of work and a few conflicts for a set.
PALETTES_SKIPPED, SETS_ON_FIRST_PALETTE = 2, 30_000 // 10
SHARE_OF_NEIGHBOURHOODS, CALLS_OFFSET, MISSES_OFFSET, LOOKAHEAD = 7, 10, 8, 1.5
COST_OF_A_COPY = 2


def search(question, options, budget):
    screen, seen = Screen(question.puzzle, question.required), set()
    palettes = itertools.islice(stages(question, options.choices()), PALETTES_SKIPPED, None)
    for step, (choices, wider) in enumerate(itertools.pairwise(itertools.chain(palettes, [None])), PALETTES_SKIPPED):
        proposals = Proposals(question, palette_for(question, choices).copies, seen)
        for pieces in itertools.islice(proposals.in_order(), SETS_ON_FIRST_PALETTE * 2**step if wider else None):
            most = proposals.tolerance()
            misses = len(screen.missed_by((shape for shape, _ in pieces), None if most is None else most + 1, budget))
            if misses == 0:
                yield Finding("no-solver", tuple(shape for shape, _ in pieces))
            elif most is None or misses <= most:
                proposals.add_neighbourhoods(pieces, misses)


class Proposals:
    """A piece is a shape with the number of its copy, and a set is a frozenset of pieces."""

    def __init__(self, question, copies, seen):
        self.area, self.count, self.seen = question.puzzle.area, question.pieces, seen
        ranks, self.classes = defaultdict(itertools.count), defaultdict(list)
        for shape, most in copies.items():
            penalty = next(ranks[shape.size]).bit_length()
            for copy in range(most):
                self.classes[shape.size, penalty + (COST_OF_A_COPY if copy else 0)].append((shape, copy))
        self.queue, self.known, self.arrivals = [], set(), itertools.count()

    def in_order(self):
        for pieces in self.completions(frozenset()):
            yield pieces
            for _ in range(SHARE_OF_NEIGHBOURHOODS):
                while self.queue:
                    *_, misses, calls, sets = heapq.heappop(self.queue)
                    if near := next(sets, None):
                        self.enqueue(misses, calls + 1, sets)
                        yield near
                        break

    def tolerance(self):
        return int((LOOKAHEAD * self.queue[0][0] / CALLS_OFFSET) ** 0.5) - MISSES_OFFSET if self.queue else None

    def add_neighbourhoods(self, pieces, misses):
        for held in map(frozenset, itertools.combinations(sorted(pieces), self.count - 2)):
            if held not in self.known:
                self.known.add(held)
                self.enqueue(misses, 0, self.completions(held))

    def enqueue(self, misses, calls, sets):
        due = (misses + MISSES_OFFSET) ** 2 * (calls + CALLS_OFFSET)
        heapq.heappush(self.queue, (due, next(self.arrivals), misses, calls, sets))

    def completions(self, held):
        """The new sets that hold these pieces, by rising penalty."""
        classes, missing = sorted(self.classes), self.count - len(held)
        area = self.area - sum(shape.size for shape, _ in held)
        for penalty in range(missing * max(penalty for _, penalty in classes) + 1):
            for chosen in choose_classes(classes, missing, area, penalty):
                for added in itertools.product(*map(self.classes.get, chosen)):
                    pieces = held.union(added)
                    is_whole = len(pieces) == self.count and all((s, n - 1) in pieces for s, n in pieces if n)
                    if is_whole and pieces not in self.seen:
                        self.seen.add(pieces)
                        yield pieces


def choose_classes(classes, count, area, penalty):
    """The ways to choose so many classes, each a size and a penalty, that have these sums."""
    if count == 1:
        if (area, penalty) in classes:
            yield [(area, penalty)]
        return
    for place, (size, cost) in enumerate(classes):
        if size * count > area:
            return
        if cost <= penalty:
            for rest in choose_classes(classes[place:], count - 1, area - size, penalty - cost):
                yield [(size, cost), *rest]
