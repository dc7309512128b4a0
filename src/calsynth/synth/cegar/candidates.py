"""The kernel as a theory solver: what it makes of a model's set, or of a part of that set."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial

from calsynth.encodings.builder import Model
from calsynth.encodings.formula import Formula
from calsynth.kernel.areas import AreaTest, suits_area_test, without
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import find_tilings
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Piece, Pieces, canonical_set
from calsynth.model.tilings import read_tiling
from calsynth.synth.certify import Score
from calsynth.synth.certify import score as full_score
from calsynth.verify import set_problems

_PARTS_REMEMBERED = 1 << 16


@dataclass(frozen=True)
class Candidate:
    """A set that a solver proposed. Where labels move, its targets are positions: named as on the board as given."""

    question: Question
    pieces: Pieces
    missed: Sequence[Target]
    """The required targets that the model counts on, but the set does not solve. See `Refiner.adds_dates`."""
    unwanted: Mapping[Target, Sequence[Cells]]
    """The forbidden targets that the model counts on refusing, each with a tiling: the cells of each piece."""
    hopeless: Callable[[Pieces], bool] = field(repr=False)
    """Whether the kernel can tell that no set with these pieces answers the question, or beats the best so far."""
    score: Score | None = None
    """None if the kernel stopped counting."""
    relabelled: Puzzle | None = None
    news: bool = False
    """Whether it is the best so far, or one more answer."""
    model: Model = field(default=(), repr=False)
    substitutes: Callable[[Piece], Sequence[Piece]] = field(default=lambda piece: (), repr=False)
    """The shapes that the formula could give in place of a piece. There are none if it does not state sizes."""
    without_room: Callable[[Pieces, Sequence[Piece]], list[Piece]] = field(default=lambda *_: [], repr=False)
    """Those of some shapes that, beside some of the set's pieces, leave parts that its other sizes cannot fill."""


class Judge:
    """One serves all the loops of a method, so it knows their best set."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget = question, budget
        self._screen = Screen(question.puzzle, question.required)
        self._areas = AreaTest(question.puzzle, question.required)
        self._best: Score | None = None
        self._reported: set[tuple[Pieces, Puzzle | None]] = set()
        self._misses_more_than = lru_cache(_PARTS_REMEMBERED)(self._count_misses_past)
        self.seconds = 0.0

    @property
    def value(self) -> int | None:
        """Under an objective, that of the best set that does all that is hard."""
        return self._best.value(self._question) if self._best and not self._best.faults(self._question) else None

    def hopeless(self, pieces: Pieces) -> bool:
        """Whether these pieces, with monominoes for the rest, already miss more targets than a wanted set may."""
        return not self._question.movable_labels and self._misses_more_than(pieces, self._misses_allowed)

    def without_room(self, whole: Pieces, part: Pieces, shapes: Sequence[Piece]) -> list[Piece]:
        """Those of the shapes, all of one size, that fail the test of areas together with a part of the whole set."""
        if self._question.movable_labels or not suits_area_test(self._question):
            return []
        if self._misses_allowed < 0:
            return list(shapes)
        began, masks = time.perf_counter(), list(map(self._areas.mask_of, part))
        profile = tuple(sorted((piece.size for piece in whole), reverse=True))
        other_sizes = without(profile, [piece.size for piece in (*part, shapes[0])])
        groups = [[*masks, mask] for mask in map(self._areas.mask_of, shapes)]
        live = self._areas.live_profiles(groups, [other_sizes], self._misses_allowed, self._budget)
        self.seconds += time.perf_counter() - began
        return [shape for shape, profiles in zip(shapes, live, strict=True) if not profiles]

    @property
    def _misses_allowed(self) -> int:
        """By a wanted set. It is -1 once the best set solves every target, since nothing can beat that."""
        if self._question.objective != "solved":
            return 0
        return len(self._question.required) - (0 if self.value is None else self.value + 1)

    def examine(self, formula: Formula, model: Model, tolerance: int | None) -> Candidate:
        """Stops counting once the set has missed more than `tolerance` targets, and more than the best set."""
        began = time.perf_counter()
        question, (pieces, relabelled) = self._question, formula.decode(model)
        board = relabelled or question.puzzle
        stop_at = None
        if self._best and tolerance is not None:
            stop_at = max(tolerance + 1, len(question.required) - self._best.solved)
        screen = self._screen if board == question.puzzle else Screen(board, question.required)
        unsolved = screen.missed_by(pieces, stop_at, self._budget)
        score, tiled = None, {}
        if stop_at is None or len(unsolved) < stop_at:
            if question.forbidden:
                tiled = find_tilings(board, pieces, question.forbidden, fit=question.fit, budget=self._budget)
            score = self._score(pieces, len(unsolved), len(tiled))

        def is_counted_on(target: Target) -> bool:
            return target not in formula.soft or formula.soft[target] in model

        missed = [formula.position(board, target) for target in unsolved if is_counted_on(target)]
        unwanted = {
            formula.position(board, target): read_tiling(board, tiling)
            for target, tiling in tiled.items()
            if is_counted_on(target)
        }
        news = score is not None and self._keep_if_wanted(formula, pieces, relabelled, score)
        if broken := formula.positions and set(missed).intersection(formula.positions):
            raise _wrong_model(formula, f"that does not solve {min(broken)}, though it must")
        self.seconds += time.perf_counter() - began
        return Candidate(
            question,
            pieces,
            missed,
            unwanted,
            self.hopeless,
            score,
            relabelled,
            news,
            model,
            substitutes=partial(formula.encoding.substitutes, model),
            without_room=partial(self.without_room, pieces),
        )

    def _score(self, pieces: Pieces, unsolved: int, forbidden_tiled: int) -> Score:
        question = self._question
        solved, refused = len(question.required) - unsolved, len(question.forbidden) - forbidden_tiled
        if not question.tilings:
            return Score(solved, refused)
        # Counting tilings is slow, so until a set misses nothing, all its counts are taken to be out of range.
        return Score(solved, refused, outside=solved) if unsolved else full_score(question, pieces, None, self._budget)

    def _count_misses_past(self, pieces: Pieces, most: int) -> bool:
        return most < 0 or len(self._screen.missed_by(pieces, most + 1, self._budget)) > most

    def _keep_if_wanted(self, formula: Formula, pieces: Pieces, relabelled: Puzzle | None, score: Score) -> bool:
        """Remembers a set that is an answer or the best so far, and says whether it is new."""
        question = self._question
        answers = not question.maximize and not score.faults(question)
        if self._best and score.rank(question) <= self._best.rank(question) and not answers:
            return False
        if problem := next(set_problems(question, pieces), None):
            if breaches(question, pieces):
                return False
            raise _wrong_model(formula, f"in which {problem}")
        key = canonical_set(pieces, question.puzzle.grid, question.puzzle.flip), relabelled
        is_new = key not in self._reported
        self._reported.add(key)
        self._best = score
        return is_new


def breaches(question: Question, pieces: Pieces) -> list[Pieces]:
    """The parts of a set that break a rule, which an encoding may leave to the loop."""
    parts: list[Pieces] = [(piece,) for piece in dict.fromkeys(pieces) if question.broken_by(piece)]
    if excess := question.excess_tiny(pieces):
        tiny = tuple(piece for piece in pieces if piece.size <= question.tiny_size)
        parts.append(tiny[: len(tiny) - excess + 1])
    return [pieces] if not parts and question.broken_by(pieces) else parts


def _wrong_model(formula: Formula, fault: str) -> CalsynthError:
    return CalsynthError(f"the encoding {formula.encoding.choices.encoding} gave a set {fault}")
