"""From a candidate set to a verified answer: the kernel tiles each target once, and the verifier reads each tiling."""

import contextlib
import itertools
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from calsynth.kernel.boards import board_of
from calsynth.kernel.tiling import count_tilings, find_places, find_tilings, solved_targets
from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget, OutOfTime
from calsynth.model.errors import CalsynthError, listing
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.model.stopping import stoppable
from calsynth.verify import MaskVerifier, Verifier, rule_problems, set_problems, verify_answer

GRACE_SECONDS = 0.7
"""Enough to verify a set on a usual calendar, and little enough that a command ends within a second of its limit."""
# The most that is spent on the impossible dates when the question does not mention them.
_UNASKED_CPU_SECONDS = 2.0
# Targets × cells that the kernel tiles in one call. Work is lost only back to the last call.
_CELLS_PER_BATCH = 200_000


class Score(NamedTuple):
    solved: int
    refused: int
    outside: int = 0
    """How many of the solved targets have too few or too many tilings."""

    def faults(self, question: Question) -> int:
        """How many hard targets are missed. A target is hard unless the objective counts it."""
        unsolved = 0 if question.objective == "solved" else len(question.required) - self.solved + self.outside
        return unsolved + (0 if question.objective == "refused" else len(question.forbidden) - self.refused)

    def value(self, question: Question) -> int | None:
        return {"solved": self.solved, "refused": self.refused, None: None}[question.objective]

    def rank(self, question: Question) -> tuple[int, int]:
        """Greater is better."""
        return -self.faults(question), self.value(question) or 0


def score(question: Question, pieces: Pieces, relabelled: Puzzle | None = None, budget: Budget = UNLIMITED) -> Score:
    """By the kernel alone."""
    targets = question.required + question.forbidden
    tiled = solved_targets(relabelled or question.puzzle, pieces, targets, fit=question.fit, budget=budget)
    unwanted = len(set(tiled).intersection(question.forbidden))
    outside = _outside_range(question, pieces, budget)
    return Score(len(tiled) - unwanted, len(question.forbidden) - unwanted, len(outside))


def _outside_range(question: Question, pieces: Pieces, budget: Budget) -> list[Target]:
    counts = count_tilings(question.puzzle, pieces, question.required, budget=budget) if question.tilings else {}
    return [target for target, count in counts.items() if count and not question.allows_count(count)]


def certify(
    question: Question, pieces: Pieces, found_by: str, relabelled: Puzzle | None = None, budget: Budget = UNLIMITED
) -> Answer:
    """The answer that a search's last candidate makes. It may take `GRACE_SECONDS` more than the budget has left.

    If time runs out or Ctrl-C comes, the set is kept as `unknown`, with the tilings verified so far and a note.
    """
    check = SetCheck(question, pieces, relabelled, found_by)
    budget = Budget(budget.remaining + GRACE_SECONDS)
    answer = None  # It stays None if `stoppable` ends the block before the verdict.
    with stoppable() as stop:
        answer = check.answer(budget)
        if answer.status == "found":
            check.try_impossible(budget)
    if answer is None:
        note = f"{'Interrupted' if stop.interrupted else 'Time ran out'} while verifying the set. {check.extent()}"
        answer = replace(check.claim(), value=None, note=note, unverified=max(1, len(check.unchecked())))
    elif answer.status == "found":
        answer = check.with_impossible(answer)
    return replace(answer, interrupted=stop.interrupted)


def certify_in_time(
    question: Question, pieces: Pieces, found_by: str, relabelled: Puzzle | None = None, budget: Budget = UNLIMITED
) -> Answer:
    """Like `certify`, for the middle of other work: there is no grace, and a time limit or Ctrl-C is raised."""
    check = SetCheck(question, pieces, relabelled, found_by)
    try:
        answer = check.answer(budget)
    except (OutOfTime, KeyboardInterrupt) as stop:
        stop.add_note(f"The set {' '.join(map(str, pieces))} from {found_by} was being verified. {check.extent()}")
        raise
    if answer.status != "found":
        return answer
    with contextlib.suppress(OutOfTime):
        check.try_impossible(budget)
    return check.with_impossible(answer)


def verified_misses(question: Question, pieces: Pieces, found_by: str, budget: Budget) -> tuple[Target, ...] | None:
    """The required targets without a verified tiling, or None if the set fails the question in another way.

    It is for long lists of sets: where only tilings are asked for, none is drawn.
    """
    budget.check()
    if any(set_problems(question, pieces)):
        return None
    if question.forbidden or question.tilings or question.fit:
        answer = certify_in_time(question, pieces, found_by, budget=budget)
        return answer.unsolved if answer.status == "found" or answer.unsolved else None
    targets, places = find_places(question.puzzle, pieces, question.required, budget)
    if not _mask_verifier(question.puzzle).all_right(pieces, targets, places):
        raise CalsynthError(f"the verifier refuses the tilings of a set from {found_by}: {' '.join(map(str, pieces))}")
    return tuple(itertools.filterfalse(set(targets).__contains__, question.required))


@lru_cache(maxsize=4)
def _mask_verifier(puzzle: Puzzle) -> MaskVerifier:
    return MaskVerifier(puzzle, board_of(puzzle).cells)


class SetCheck:
    """One set on its way through the kernel and the verifier. It can say at any time how far it has come."""

    def __init__(
        self, question: Question, pieces: Pieces, relabelled: Puzzle | None = None, found_by: str | None = None
    ) -> None:
        board = relabelled or question.puzzle
        self._bare = Answer(question, "unknown", pieces, {}, found_by, (), board if question.relabel else None)
        self._question, self._puzzle = question, self._bare.puzzle
        self._untiled: set[Target] = set()
        asked = {*question.required, *question.forbidden}
        self._unasked = [] if question.fit else [target for target in board.impossible if target not in asked]
        self.verifier = Verifier(self._puzzle, pieces, question.fit)

    def answer(self, budget: Budget) -> Answer:
        """`found` if the set does all that is hard in the question and the verifier agrees; otherwise `unknown`."""
        question = self._question
        for problem in rule_problems(self._bare):
            raise self._verifier_error(problem)
        self.tile(question.required + question.forbidden, budget)
        claim = self.claim()
        outside = _outside_range(question, claim.pieces, budget)
        refused = self._untiled.intersection(question.forbidden)
        if Score(len(claim.tilings), len(refused), len(outside)).faults(question):
            note = f"The best set has too few or too many tilings on {listing(outside)}." if outside else None
            return replace(claim, rejected=self._among(self._untiled, question.forbidden), value=None, note=note)
        claim = self.kernel_claim()
        for problem in verify_answer(claim, budget, self.verifier).problems:
            raise self._verifier_error(problem)
        return replace(claim, status="found")

    def tile(self, targets: Sequence[Target], budget: Budget) -> None:
        """In batches, so that the work is kept when there are too many targets for the time."""
        step = _CELLS_PER_BATCH // len(self._puzzle.cells)
        for batch in (targets[start : start + step] for start in range(0, len(targets), step)):
            tilings = find_tilings(self._puzzle, self._bare.pieces, batch, fit=self._question.fit, budget=budget)
            self._untiled.update(itertools.filterfalse(tilings.__contains__, batch))
            for target, tiling in tilings.items():
                budget.check()
                if problem := self.verifier.read(target, tiling):
                    raise self._verifier_error(f"{target}: {problem}")

    def claim(self) -> Answer:
        """The set, with all that the verifier has established so far."""
        shown, solvable = self.verifier.tilings, self.verifier.solvable
        tilings = {target: tuple(shown[target]) for target in self._question.required if target in shown}
        unwanted = {*self._question.forbidden, *self._unasked}
        rejected = self._among({target for target in unwanted if solvable.get(target) is False})
        return replace(self._bare, tilings=tilings, rejected=rejected)

    def kernel_claim(self) -> Answer:
        """With the refusals and the value that the kernel gives, for the verifier to judge."""
        claim, refused = self.claim(), self._among(self._untiled, self._question.forbidden)
        return replace(claim, rejected=refused, value=Score(len(claim.tilings), len(refused)).value(self._question))

    def try_impossible(self, budget: Budget) -> None:
        """It is good to know which impossible dates a set refuses, but unless that was asked, not worth a wait."""
        with budget.at_most_cpu(_UNASKED_CPU_SECONDS) as allowance:
            self.tile([target for target in self._unasked if target not in self.verifier.solvable], allowance)
            for target in self._unasked:
                self.verifier.can_tile(target, allowance)

    def with_impossible(self, answer: Answer) -> Answer:
        left = self.impossible_left_open()
        note = f"Whether the set refuses {left} was not asked, and is not settled." if left else None
        return replace(answer, rejected=self.claim().rejected, note=note)

    def impossible_left_open(self) -> str:
        return listing(target for target in self._unasked if target not in self.verifier.solvable)

    def unchecked(self) -> list[Target]:
        """The required and forbidden targets that are not settled yet."""
        settled = {*self.verifier.solvable, *self._untiled.intersection(self._question.required)}
        if self._question.tilings:
            settled -= self.verifier.tilings.keys() - self.verifier.counts.keys()
        return [target for target in self._question.required + self._question.forbidden if target not in settled]

    def extent(self) -> str:
        question, claim = self._question, self.claim()
        refusals = len(set(claim.rejected).intersection(question.forbidden))
        verified = f"Verified: tilings of {len(claim.tilings):,} of {len(question.required):,} targets"
        if question.forbidden:
            verified += f", and {refusals:,} of {len(question.forbidden):,} refusals"
        if question.tilings:
            verified += f", and how many tilings {len(self.verifier.counts):,} have"
        return f"{verified}. Not checked: {listing(self.unchecked(), 3) or 'the verdict as a whole'}."

    def _among(self, chosen: set[Target], targets: Sequence[Target] | None = None) -> tuple[Target, ...]:
        return tuple(filter(chosen.__contains__, self._puzzle.all_targets if targets is None else targets))

    def _verifier_error(self, problem: str) -> CalsynthError:
        return CalsynthError(f"the verifier refuses the set from {self._bare.found_by or 'the kernel'}: {problem}")
