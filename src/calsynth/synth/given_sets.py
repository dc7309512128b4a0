"""Questions about a set that is already chosen."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from calsynth.kernel.tiling import list_tilings
from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget, OutOfTime
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece
from calsynth.model.tilings import Tiling
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.synth.certify import SetCheck
from calsynth.synth.headlines import answer_headline
from calsynth.verify import rule_problems, tiling_problem, verify_answer


def solve(
    puzzle: Puzzle, pieces: Sequence[Piece], target: Target, *, limit: int | None = 1, budget: Budget = UNLIMITED
) -> list[Tiling]:
    """Up to `limit` verified tilings of the target. An empty list means that an exhaustive search found none."""
    pieces = tuple(pieces)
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
        pieces = tuple(pieces or ())
        if not subject.fit:
            subject.puzzle.check_area(pieces)
        return verify_claim(Answer(subject, "unknown", pieces), budget, afresh=True)
    if pieces is not None:
        raise TypeError("an answer brings its own pieces")
    verdict = verify_claim(subject, budget)
    return answer_headline(subject).joined(verdict)


def verify_each(claims: Sequence[Answer], budget: Budget) -> list[Verdict]:
    """By tilings from the kernel."""
    verdicts: list[Verdict] = []
    try:
        for claim in claims:
            verdicts.append(verify_claim(claim, budget, afresh=True))
    except (OutOfTime, KeyboardInterrupt) as stop:
        if len(claims) > 1:
            valid = sum(verdict.valid for verdict in verdicts)
            stop.__notes__ = [
                f"Checked: the first {len(verdicts):,} of {len(claims):,} sets, of which {valid:,} are valid."
            ]
        raise
    return verdicts


def verify_claim(claim: Answer, budget: Budget, *, afresh: bool = False) -> Verdict:
    """With `afresh`, the kernel supplies the tilings. A time limit or Ctrl-C gains a note of what was verified."""
    question = claim.question
    if rule_problems(claim):
        return replace(verify_answer(claim), subject=question.describe())
    check = SetCheck(question, claim.pieces, claim.relabelled)
    try:
        if afresh:
            check.tile(question.required + question.forbidden, budget)
            claim = check.kernel_claim()
        elif question.objective == "refused":  # The kernel's tilings spare the verifier its slow search.
            check.tile([target for target in question.forbidden if target not in claim.rejected], budget)
        verdict = verify_answer(claim, budget, check.verifier)
    except (OutOfTime, KeyboardInterrupt) as stop:
        stop.add_note(check.extent())
        raise
    with contextlib.suppress(OutOfTime):
        check.try_impossible(budget)
    left_open = check.impossible_left_open()
    missing = taken_on_trust(*(f"{rule}, which is not loaded" for rule in question.missing_rules))
    tally = f"{len(question.required) - len(verdict.unsolved):,} of {len(question.required):,}"
    return replace(
        verdict,
        rejected=check.claim().rejected,
        subject=question.describe(),
        checked=(f"the rules for pieces, and a tiling of {tally} targets",),
        unchecked=(f"whether it refuses {left_open}",) if left_open else (),
    ).joined(missing)
