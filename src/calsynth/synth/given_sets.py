"""Questions about a set that is already chosen."""

from collections.abc import Sequence

from calsynth.kernel.tiling import find_tilings, list_tilings
from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece
from calsynth.model.tilings import Tiling
from calsynth.synth.certify import kernel_claim
from calsynth.verify import Verdict, rule_problems, tiling_problem, verify_answer


def solve(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = 1, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """Up to `limit` verified tilings of the target. An empty list means that an exhaustive search found none."""
    tilings = list_tilings(puzzle, pieces, target, limit=limit, budget=budget)
    for tiling in tilings:
        budget.check()
        if problem := tiling_problem(puzzle, pieces, target, tiling):
            raise CalsynthError(f"the verifier refuses the kernel's tiling of {target}: {problem}")
    return tilings


def verify_set(
    subject: Answer | Question, pieces: Sequence[Piece] | None = None, *, budget: Budget = UNLIMITED
) -> Verdict:
    """Checks an answer by the tilings that it holds, or `pieces` against a question by tilings from the kernel."""
    if isinstance(subject, Question):
        if not subject.fit:
            subject.puzzle.check_area(pieces or ())
        return verify_answer(*kernel_claim(subject, tuple(pieces or ()), budget=budget), budget)
    if pieces is not None:
        raise TypeError("an answer brings its own pieces")
    if any(rule_problems(subject)):
        return verify_answer(subject)
    # The verifier's own search is slow, so the kernel offers tilings of the impossible targets.
    puzzle = subject.puzzle
    witnesses = find_tilings(puzzle, subject.pieces, puzzle.impossible, fit=subject.question.fit, budget=budget)
    return verify_answer(subject, witnesses, budget)
