"""The method `climb`: a local search over the two largest pieces, for sets that must refuse some targets.

Every set on the way solves all required targets, and its *energy* says how far it is from refusing the others. A step
takes a good set from an archive, and changes one piece of its *pair*, the two largest, by a cell. The kernel keeps
those of the other pieces that still serve, and tries every way to complete them. Short climbs from random or annealed
pieces take turns with steps from the best sets of all.
"""

import itertools
import math
import random
from collections.abc import Iterator

from calsynth.kernel.boards import Mask
from calsynth.kernel.completing import Completer, Completion, Costs, Shapes, largest_first
from calsynth.kernel.rigid import REFUSAL_COSTS
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.local.archive import Archive, Elite
from calsynth.synth.local.pairs import annealed, partners, random_pair
from calsynth.synth.local.relabelling import best_board, random_board
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options
from calsynth.verify import set_problems

NAME = "climb"

_COSTS = Costs(
    per_piece=0.05,  # It only breaks ties.
    per_excess=1.5,  # More than a refusal, so that a set within the rules is worth giving one up.
    per_doubling=0.4,  # Six layouts that tile a target count like another tiled target.
)

# The kernel's steps for one completion. A changed pair gets enough for a few sets, since 99 in 100 lead nowhere. To
# replace a piece takes some dozens of sets, and a tight pair has some hundreds in all.
_STEPS_TO_CHANGE, _STEPS_TO_REPLACE, _STEPS_TO_EXHAUST = 100_000, 500_000, 4_000_000
# A set has a few hundred changes. A visit tries only some, so that a better set takes over at once.
_CHANGES_PER_VISIT = 24
# Pairs of a piece of the set and a piece of another good set. Each is more than twice as likely to help as a change.
_CROSSES_PER_VISIT = 4
# The visit on which a set has stayed on top for long enough to deserve all the completions of its pair.
_VISIT_TO_EXHAUST = 4
# If the steps were too few for that, each further try gets this many times as many, up to a quarter of a second's.
_DEEPENING, _MOST_STEPS = 4, 256_000_000
# How much worse than its parent a new set may be. Good sets lie in narrow pits, which a smaller slack seldom leaves.
_SLACK = 2.0
# A climb from a random pair ends after so many visits without progress, and then the archive of all sets gets so many
# times its work. Most progress is made there, but it needs new pieces.
_PATIENCE, _ARCHIVE_SHARE = 8, 2
# Annealed starts reach families of sets that random ones never do, but cost several times as much.
_CHANCE_OF_ANNEALING = 0.5
# So many new choices of a walk are completed, with so many steps each. A set is kept if it is within the slack of the
# best of this start.
_ANNEALED_COMPLETED, _STEPS_IF_ANNEALED, _ANNEALED_SLACK = 100, 1_000_000, 1.0
# Larger boards and looser rules need more steps. They are multiplied by the first factor when a random pair gives no
# set, and by the second when it does, so that two starts in three succeed. The limit keeps a visit to seconds.
_EFFORT_RISE, _EFFORT_FALL, _MOST_EFFORT = 1.5, 0.8, 100.0
# Python's part of a visit, in the kernel's steps; and the steps in about half a second.
_STEPS_PER_VISIT, _STEPS_PER_TURN = 500_000, 400_000_000
# Bounds the memory. That many completions take a quarter of an hour, by when the archive has long settled.
_MOST_TRIED = 3_000_000


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    features = {
        "--fit": question.fit,
        "--keep": question.keep,
        "--tilings": question.tilings,
        "--maximize without forbidden dates": question.objective == "solved",
        "a single piece": question.pieces == 1,
    }
    refuse_features(NAME, features)
    climb = Climb(question, range(question.pieces, question.pieces + 1), options.seed, budget)
    reported: set[Pieces] = set()
    most_refused, turn_ends_at = 0, _STEPS_PER_TURN
    for met in climb.visits():
        for found, board in met:
            if reported and len(found.refused) <= most_refused and found.refused != question.forbidden:
                continue
            pieces = canonical_set(climb.completer.pieces(found), question.puzzle.grid, question.puzzle.flip)
            if pieces not in reported and not any(set_problems(question, pieces)):
                reported.add(pieces)
                most_refused = len(found.refused)
                yield Finding(NAME, pieces, board if question.relabel else None)
        ends_turn = climb.work >= turn_ends_at
        if ends_turn:
            turn_ends_at = climb.work + _STEPS_PER_TURN
        yield Finding(NAME, stats={"sets_scored": climb.completer.sets_scored}, ends_turn=ends_turn)


Met = list[tuple[Completion, Puzzle]]
"""Sets within the rules, each with the labels under which it was scored."""


class Climb:
    """An endless search for sets with any of `counts` pieces."""

    def __init__(self, question: Question, counts: range, seed: int, budget: Budget) -> None:
        self.completer = Completer(question, counts, _COSTS)
        self._question, self._counts, self._random, self._budget = question, counts, random.Random(seed), budget
        self._board_hash = hash(question.puzzle)
        self._effort, self._visits = 1.0, 0
        self._forget()

    def _forget(self) -> None:
        self._archive = Archive()
        self._good_pieces: list[Mask] = []
        """One for each visit to the archive of all sets, so the better a piece the more often it is here."""
        self._partners: dict[Mask, Iterator[Shapes | None]] = {}
        self._next_steps: dict[Shapes, float] = {}
        """For each pair that `_exhaust` has had."""
        self._tried: set[int] = set()

    @property
    def work(self) -> int:
        """In the kernel's steps. Unlike a clock, it is the same in every run with one seed."""
        return self.completer.steps_taken + _STEPS_PER_VISIT * self._visits

    def visits(self) -> Iterator[Met]:
        while True:
            if len(self._tried) > _MOST_TRIED:
                self._forget()
            started = self.work
            yield from self._climb_afresh()
            due = self.work + _ARCHIVE_SHARE * (self.work - started)
            while self.work < due and (elite := self._archive.visit_next()):
                self._good_pieces.append(self._random.choice(elite.found.shapes[:2]))
                yield self._visit(elite, [self._archive]) + self._try_a_partner(elite)

    def _climb_afresh(self) -> Iterator[Met]:
        """It has an archive of its own, in which its first, poor sets do not have to compete with the best."""
        own = Archive()
        archives = [own, self._archive]
        self._visits += 1
        if self._question.relabel:
            self._aim(random_board(self._question, self._random))
        pair = random_pair(self._question, self._counts[0], self.completer, self._random, self._budget)
        yield self._complete(pair, _STEPS_TO_CHANGE, math.inf, archives, again=True)
        factor = _EFFORT_RISE if own.least_energy == math.inf else _EFFORT_FALL
        self._effort = min(max(1.0, self._effort * factor), _MOST_EFFORT)
        if self._question.forbidden and self._random.random() < _CHANCE_OF_ANNEALING:
            yield self._anneal(pair, own)
        idle = 0
        while idle < _PATIENCE and (elite := own.visit_next()):
            before = own.least_energy
            yield self._visit(elite, archives)
            idle = 0 if own.least_energy < before else idle + 1

    def _anneal(self, pair: Shapes, own: Archive) -> Met:
        """Completes the best new choices of pieces from a walk."""
        met: Met = []
        enough = len(self._tried) + _ANNEALED_COMPLETED
        for shapes in annealed(self._question, pair, self._counts[0], self.completer, self._random, self._budget):
            if len(self._tried) < enough:
                limit = own.least_energy + _ANNEALED_SLACK
                met += self._complete(shapes, _STEPS_IF_ANNEALED, limit, [own, self._archive])
        return met

    def _visit(self, elite: Elite, archives: list[Archive]) -> Met:
        self._visits += 1
        self._aim(elite.board)
        first, second, *others = elite.found.shapes
        energy, met = elite.found.energy, []
        if elite.visits == 1:
            elite.untried = [(first, new) for new in self.completer.changed(second)]
            elite.untried += [(new, second) for new in self.completer.changed(first)]
            self._random.shuffle(elite.untried)
            for place in range(len(others)):
                kept = (first, second, *others[:place], *others[place + 1 :])
                met += self._complete(kept, _STEPS_TO_REPLACE, energy, archives)
        enough = len(self._tried) + _CHANGES_PER_VISIT
        while elite.untried and len(self._tried) < enough:
            shapes = (*largest_first(elite.untried.pop()), *others)
            met += self._complete(shapes, _STEPS_TO_CHANGE, energy + _SLACK, archives)
        for _ in range(_CROSSES_PER_VISIT if self._good_pieces else 0):
            pair = self._random.choice((first, second)), self._random.choice(self._good_pieces)
            met += self._complete((*largest_first(pair), *others), _STEPS_TO_CHANGE, energy + _SLACK, archives)
        if elite.visits == _VISIT_TO_EXHAUST or not elite.untried:
            met += self._exhaust((first, second), energy, archives)
        if self._question.relabel and elite.visits == _VISIT_TO_EXHAUST:
            pieces = self.completer.pieces(elite.found)
            self._aim(best_board(self._question, elite.board, pieces, REFUSAL_COSTS, self._budget))
            met += self._complete(elite.found.shapes, _STEPS_TO_REPLACE, energy, archives)
        if not elite.untried:
            elite.handicap += math.log(_DEEPENING)
            elite.is_spent |= self._next_steps[first, second] > _MOST_STEPS
        return met

    def _try_a_partner(self, elite: Elite) -> Met:
        """A good set may have no good neighbour, but share a piece with other good sets. So those get all partners."""
        piece = self._archive.most_visited(elite.found.shapes[:2])
        if piece not in self._partners:
            self._partners[piece] = partners(self._question, piece, self.completer, self._budget)
        pair = next(filter(None, itertools.islice(self._partners[piece], _CHANGES_PER_VISIT)), None)
        return self._exhaust(pair, math.inf, [self._archive]) if pair and pair not in self._next_steps else []

    def _exhaust(self, pair: Shapes, limit: float, archives: list[Archive]) -> Met:
        """Tries all completions of the pair, with more steps than the last time, unless those were enough.

        If the steps run out on a pair that refuses nearly as much as any, it gets more at once.
        """
        met: Met = []
        while (steps := self._next_steps.get(pair, _STEPS_TO_EXHAUST)) <= _MOST_STEPS:
            before = self.completer.steps_taken
            met += self._complete(pair, round(steps), limit, archives)
            is_finished = self.completer.steps_taken - before < steps * self._effort
            self._next_steps[pair] = math.inf if is_finished else _DEEPENING * steps
            if not self._archive.is_promising(pair):
                break
        return met

    def _aim(self, board: Puzzle) -> None:
        if board is not self.completer.board:
            self.completer.aim(board)
            self._board_hash = hash(board)

    def _complete(self, shapes: Shapes, steps: int, limit: float, archives: list[Archive], again: bool = False) -> Met:
        """Does nothing if the same was tried before, unless asked to do it `again`."""
        attempt = hash((shapes, steps, self._board_hash))
        if attempt in self._tried and not again:
            return []
        self._tried.add(attempt)
        sets = self.completer.complete(shapes, round(steps * self._effort), limit, self._budget)
        board = self.completer.board
        for found in sorted(sets, key=lambda found: found.energy):
            for archive in archives:
                archive.add(found, board)
        return [(found, board) for found in sets if not found.excess]
