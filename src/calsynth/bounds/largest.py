"""The largest connected piece that fits on every target.

A connected piece always has a cell that it can lose and stay connected. So if no piece of some size fits, no larger
one does, and the answer rests on two fit questions: one `found`, and the next `none`.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from calsynth.kernel.boards import board_of
from calsynth.kernel.shapes import ShapeList, TooManyShapes
from calsynth.model.answers import Answer, Evidence, Status
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError, unknown_name
from calsynth.model.option_fields import Flag
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.results import Stored
from calsynth.model.shapes import Piece, Pieces
from calsynth.model.stopping import stoppable
from calsynth.synth.certify import GRACE_SECONDS, certify_in_time
from calsynth.synth.driver import synthesize
from calsynth.synth.options import AUTO, Options, is_left_to_us, wants_fallback
from calsynth.synth.standings import known_none

ENUMERATE = "enumerate"
WAYS = (AUTO, ENUMERATE, "cegar", "anneal")
LOCAL_SECONDS = 30.0
"""Local search cannot tell when it is done, so it always has a time limit."""

# Past this, the list of shapes takes more time and memory than a solver does.
_MOST_SHAPES = 4_000_000


@dataclass(frozen=True, kw_only=True)
class LargestOptions(Options):
    method: Annotated[str, Flag("How to search.", "|".join(WAYS))] = AUTO
    encoding: Annotated[str, Flag("For cegar: motions, grid or a plug-in.", "NAME")] = "motions"


@dataclass(frozen=True)
class LargestPiece(Stored):
    fitting: Answer | None = None
    """A verified piece of the greatest size found, with a placement on each target."""
    refuted: Answer | None = None
    """The `none` for the least size refuted."""
    pieces: Pieces = ()
    """After a complete enumeration, every piece of that size. Otherwise the one found."""
    seconds: float = 0.0
    interrupted: bool = False

    kind: ClassVar[str] = "largest"
    stored_as: ClassVar = {"fitting": "witness"}

    @property
    def size(self) -> int:
        return self.fitting.pieces[0].size if self.fitting and self.fitting.pieces else 0

    @property
    def upper_bound(self) -> int | None:
        return self.refuted.question.min_size - 1 if self.refuted else None

    @property
    def status(self) -> Status:
        """`found` once the bounds meet."""
        return "found" if self.size == self.upper_bound else "unknown"

    def summary(self) -> dict[str, Any]:
        answer = self.fitting or self.refuted
        return {
            "question": answer and answer.question,
            "status": self.status,
            "evidence": self.refuted and self.refuted.evidence,
            "provenance": (self.refuted and self.refuted.provenance) or (answer and answer.provenance),
            "size": self.size,
            "upper_bound": self.upper_bound,
        }

    def sets_to_play(self) -> Answer:
        if not self.fitting:
            raise InputError("this bound has no witness, so it holds no set")
        return self.fitting


def largest_piece(
    puzzle: Puzzle, targets: Sequence[Target] = (), options: Options | None = None, *, progress: Progress = silent
) -> LargestPiece:
    """Over the targets, or all real ones. `options.method` is `auto`, `enumerate`, `cegar` or `anneal`.

    `auto` enumerates the shapes. Where there are too many, it asks for one size after another, as `synthesize` does.
    """
    options = options or LargestOptions()
    if options.method not in WAYS:
        raise unknown_name("method", options.method, WAYS)
    limit = LOCAL_SECONDS if options.time_limit is None and options.method == "anneal" else options.time_limit
    series = _Series(Question(puzzle, 1, required=tuple(targets), fit=True), Budget(limit), progress)
    with stoppable() as stop:
        series.run(options)
    return replace(series.result, seconds=series.budget.elapsed, interrupted=stop.interrupted)


class _Series:
    """Asks for one size after another, and holds the best answers so far."""

    def __init__(self, question: Question, budget: Budget, progress: Progress) -> None:
        self._question, self.budget, self._progress = question, budget, progress
        self.result = LargestPiece()

    def run(self, options: Options) -> None:
        if options.method == ENUMERATE or is_left_to_us(options):
            try:
                self._enumerate(options)
                return
            except TooManyShapes as error:
                if not wants_fallback(options):
                    raise TooManyShapes("too many shapes fit to list them all; use --method cegar") from error
            options = replace(options, method=AUTO)
        area = self._question.puzzle.area
        self._ask(area + 1, options)
        while self.result.status != "found":
            # Local search never refutes, so it must climb.
            middle = (self.result.size + (self.result.upper_bound or 0) + 1) // 2
            self._ask(self.result.size + 1 if options.method == "anneal" else middle, options)

    def _of_size(self, size: int) -> Question:
        return replace(self._question, min_size=size, max_size=size)

    def _ask(self, size: int, options: Options) -> None:
        answer = synthesize(
            self._of_size(size),
            replace(options, time_limit=self.budget.remaining),
            progress=lambda figures: self._progress({"largest so far": self.result.size, "trying": size, **figures}),
        )
        if answer.status == "found":
            self.result = replace(self.result, fitting=answer, pieces=answer.pieces)
        elif answer.status == "none":
            self.result = replace(self.result, refuted=answer)
        if answer.interrupted:
            raise KeyboardInterrupt
        if answer.status == "unknown":
            self.budget.check()
            cause = answer.error or answer.note or "the search gave up"
            raise CalsynthError(f"{self.result.size} cells fit, but {size} stay open: {cause}")

    def _enumerate(self, options: Options) -> None:
        puzzle = self._question.puzzle
        shapes, size = ShapeList(puzzle, self._question.required, _MOST_SHAPES), 0
        try:
            while count := shapes.count(size + 1, self.budget):
                size += 1
                self._progress({"largest so far": size, "shapes": count})
            self._witness(shapes.pieces(size, self.budget), self.budget)
        except (OutOfTime, KeyboardInterrupt, TooManyShapes):
            if size:
                with contextlib.suppress(OutOfTime):
                    self._witness(
                        [board_of(puzzle).piece(mask) for mask in shapes.masks(size, stop=1)], Budget(GRACE_SECONDS)
                    )
            raise
        listed = sum(shapes.count(smaller) for smaller in range(1, size + 1))
        question = self._of_size(size + 1)
        detail = f"{listed:,} shapes fit, and none of the {shapes.count(size):,} with {size} cells can take another"
        evidence = Evidence("exhaustive search", question.describe(), detail)
        self.result = replace(self.result, refuted=known_none(question, options, evidence, ENUMERATE))

    def _witness(self, pieces: Sequence[Piece], budget: Budget) -> None:
        answers = [certify_in_time(self._of_size(piece.size), (piece,), ENUMERATE, budget=budget) for piece in pieces]
        if any(answer.status != "found" for answer in answers):
            raise CalsynthError("contradiction: an enumerated shape does not fit on every target")
        self.result = replace(self.result, fitting=answers[0], pieces=tuple(pieces))
