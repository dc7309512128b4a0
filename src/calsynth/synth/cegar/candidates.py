"""The kernel as a theory solver: what it makes of a model's set, or of a part of that set."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from calsynth.encodings.builder import Model
from calsynth.encodings.formula import Formula
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import find_tilings
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.rules import excess_tiny, shape_fault
from calsynth.model.shapes import Cells, Pieces, canonical_set
from calsynth.model.tilings import read_tiling
from calsynth.synth.certify import Score
from calsynth.synth.certify import score as count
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


class Judge:
    """Shared by all loops of a search, so it knows their best set."""

    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget = question, budget
        self._screen = Screen(question.puzzle, question.required)
        self._best: Score | None = None
        self._reported: set[tuple[Pieces, Puzzle | None]] = set()
        self._overshoots = lru_cache(_PARTS_REMEMBERED)(self._misses_more_than)
        self.seconds = 0.0

    @property
    def value(self) -> int | None:
        """Under an objective, that of the best set that does all that is hard."""
        return self._best.value(self._question) if self._best and not self._best.faults(self._question) else None

    def hopeless(self, pieces: Pieces) -> bool:
        question = self._question
        allowed = len(question.required) - 1 - (-1 if self.value is None else self.value)
        return not question.movable_labels and self._overshoots(pieces, allowed * (question.objective == "solved"))

    def examine(self, formula: Formula, model: Model, tolerance: int | None) -> Candidate:
        """Stops counting once the set has missed more than `tolerance` targets, and more than the best set."""
        began = time.perf_counter()
        question, (pieces, relabelled) = self._question, formula.decode(model)
        board, most = relabelled or question.puzzle, None
        if self._best and tolerance is not None:
            most = max(tolerance, len(question.required) - self._best.solved - 1)
        screen = self._screen if board == question.puzzle else Screen(board, question.required)
        unsolved = screen.missed_by(pieces, None if most is None else most + 1, self._budget)
        score, tiled = None, {}
        if most is None or len(unsolved) <= most:
            if question.forbidden:
                tiled = find_tilings(board, pieces, question.forbidden, fit=question.fit, budget=self._budget)
            score = Score(len(question.required) - len(unsolved), len(question.forbidden) - len(tiled))
            if question.tilings:  # They are counted only for a set that misses nothing.
                score = (
                    score._replace(outside=score.solved) if unsolved else count(question, pieces, None, self._budget)
                )

        def counted(targets: Sequence[Target]) -> dict[Target, Target]:
            return {t: formula.position(board, t) for t in targets if t not in formula.soft or formula.soft[t] in model}

        missed = list(counted(unsolved).values())
        unwanted = {position: read_tiling(board, tiled[target]) for target, position in counted(list(tiled)).items()}
        news = score is not None and self._is_news(formula, pieces, relabelled, score)
        if broken := formula.positions and set(missed).intersection(formula.positions):
            raise _wrong_model(formula, f"that does not solve {min(broken)}, though it must")
        self.seconds += time.perf_counter() - began
        return Candidate(question, pieces, missed, unwanted, self.hopeless, score, relabelled, news, model)

    def _misses_more_than(self, pieces: Pieces, most: int) -> bool:
        return most < 0 or len(self._screen.missed_by(pieces, most + 1, self._budget)) > most

    def _is_news(self, formula: Formula, pieces: Pieces, relabelled: Puzzle | None, score: Score) -> bool:
        question = self._question
        answers = not question.maximize and not score.faults(question)
        if self._best and score.rank(question) <= self._best.rank(question) and not answers:
            return False
        if problem := next(set_problems(question, pieces), None):
            if breaches(question, pieces):
                return False
            raise _wrong_model(formula, f"in which {problem}")
        key = canonical_set(pieces, question.puzzle.grid, question.puzzle.flip), relabelled
        self._best, known = score, key in self._reported
        self._reported.add(key)
        return not known


def breaches(question: Question, pieces: Pieces) -> list[Pieces]:
    """The parts of a set that break a maker's rules, which an encoding may leave to the loop."""
    parts: list[Pieces] = [(piece,) for piece in dict.fromkeys(pieces) if shape_fault(question, piece)]
    tiny = tuple(piece for piece in pieces if piece.size <= question.tiny_size)
    return [*parts, tiny[: len(tiny) - excess + 1]] if (excess := excess_tiny(question, pieces)) else parts


def _wrong_model(formula: Formula, fault: str) -> CalsynthError:
    return CalsynthError(f"the encoding {formula.encoding.choices.encoding} gave a set {fault}")
