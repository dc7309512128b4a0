"""What the attempts of one CEGAR search share: the work done, the figures, and the sets already reported."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from calsynth.encodings.formula import Formula
from calsynth.encodings.palette import certain_targets
from calsynth.kernel.screening import Screen
from calsynth.model.budget import Budget
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.synth.cegar.refinement import Candidate, Picker
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options

NAME = "cegar"

_TURN = 30_000


class Campaign:
    def __init__(self, question: Question, options: Options, budget: Budget) -> None:
        self.question, self.options, self.budget = question, options, budget
        self.picker = Picker(options)
        self.work = 0
        self.stats: dict[str, Any] = {"round": 0, "encoding_seconds": 0.0, "solving_seconds": 0.0}
        self._turn_began = 0
        self._best: tuple[int, int] | None = None
        self._reported: set[tuple[Pieces, Puzzle | None]] = set()
        self.screen = Screen(question.puzzle, certain_targets(question))

    @property
    def value(self) -> int | None:
        """Under an objective, that of the best set that does all that is hard."""
        return self._best[1] if self.question.maximize and self._best and not self._best[0] else None

    def dismisses(self, misses: int | None) -> bool:
        """Whether a set of which the screen says this can be neither an answer nor the best so far."""
        return self._best is not None and (misses is None or misses >= max(1, -self._best[0]))

    def is_news(self, candidate: Candidate) -> bool:
        """Whether it is the best so far, or another answer. It then counts as reported."""
        question, puzzle = self.question, self.question.puzzle
        rank = candidate.score.rank(question)
        if self._best is not None and rank <= self._best and (question.maximize or candidate.score.faults(question)):
            return False
        key = canonical_set(candidate.pieces, puzzle.grid, puzzle.flip), candidate.relabelled
        self._best, known = rank, key in self._reported
        self._reported.add(key)
        return not known

    def progress(self, formula: Formula) -> Finding:
        if stalled := self.work - self._turn_began >= _TURN:
            self._turn_began = self.work
        return Finding(NAME, stats=self.figures(formula), stalled=stalled)

    def figures(self, formula: Formula) -> dict[str, Any]:
        builder, dates = formula.builder, len(formula.positions)
        return self.stats | {"dates": dates, "variables": builder.variables, "clauses": builder.clauses}

    @contextlib.contextmanager
    def timed(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.stats[name] = round(self.stats[name] + time.perf_counter() - began, 6)
