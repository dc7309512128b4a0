"""From a candidate set to a verified answer."""

from dataclasses import replace
from typing import NamedTuple

from calsynth.kernel.tiling import find_tilings, solved_targets
from calsynth.model.answers import Answer
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces
from calsynth.model.tilings import Tiling
from calsynth.verify import verify_answer


class Score(NamedTuple):
    solved: int
    refused: int

    def faults(self, question: Question) -> int:
        """How many hard targets are missed."""
        unsolved = 0 if question.objective == "solved" else len(question.required) - self.solved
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
    return Score(len(tiled) - unwanted, len(question.forbidden) - unwanted)


def judge(
    question: Question, pieces: Pieces, found_by: str, relabelled: Puzzle | None = None, budget: Budget = UNLIMITED
) -> Answer:
    """`found` if the set does all that is hard in the question and the verifier agrees; otherwise `unknown`."""
    claim, witnesses = kernel_claim(question, pieces, relabelled, budget)
    reached = Score(len(claim.tilings), len(set(claim.rejected).intersection(question.forbidden)))
    if reached.faults(question):
        return replace(claim, found_by=found_by, value=None)
    verdict = verify_answer(claim, witnesses, budget)
    if not verdict.valid:
        raise CalsynthError(f"the verifier refuses the set from {found_by}: {verdict.problems[0]}")
    return replace(claim, status="found", found_by=found_by, rejected=verdict.rejected)


def kernel_claim(
    question: Question, pieces: Pieces, relabelled: Puzzle | None = None, budget: Budget = UNLIMITED
) -> tuple[Answer, dict[Target, Tiling]]:
    """What the kernel says that a set does, unverified, and its tilings of impossible and forbidden targets."""
    puzzle = relabelled or question.puzzle
    unwanted = {*question.forbidden, *(() if question.fit else puzzle.impossible)}
    required = set(question.required)
    targets = [target for target in puzzle.all_targets if target in required or target in unwanted]
    tilings = find_tilings(puzzle, pieces, targets, fit=question.fit, budget=budget)
    rejected = tuple(target for target in targets if target in unwanted and target not in tilings)
    solved = {target: tiling for target, tiling in tilings.items() if target in required}
    claim = Answer(
        question,
        "unknown",
        pieces,
        solved,
        rejected=rejected,
        relabelled=puzzle if question.relabel else None,
        value=Score(len(solved), len(set(rejected).intersection(question.forbidden))).value(question),
    )
    return claim, {target: tiling for target, tiling in tilings.items() if target in unwanted}
