"""What the kernel makes of a solver's candidate, and what the formula learns from it."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from calsynth.encodings.builder import Model
from calsynth.encodings.formula import Formula
from calsynth.kernel.tiling import find_tilings, solved_targets
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.shapes import Cells, Pieces
from calsynth.model.tilings import read_tiling
from calsynth.synth.certify import Score
from calsynth.synth.options import Options
from calsynth.verify import set_problems


@dataclass(frozen=True)
class Candidate:
    pieces: Pieces
    relabelled: Puzzle | None
    score: Score
    missed: list[Target]
    """The positions that the model counts on solving, but the set does not."""
    unwanted: dict[Target, list[Cells]]
    """The positions that the model counts on refusing, each with a tiling."""


def examine(formula: Formula, model: Model, budget: Budget) -> Candidate:
    question = formula.question
    pieces, relabelled = formula.decode(model)
    if problem := next(set_problems(question, pieces), None):
        raise CalsynthError(f"the encoding {formula.encoding.choices.encoding} gave a set in which {problem}")
    board = relabelled or question.puzzle
    solved = set(solved_targets(board, pieces, question.required, fit=question.fit, budget=budget))
    tiled = (
        find_tilings(board, pieces, question.forbidden, fit=question.fit, budget=budget) if question.forbidden else {}
    )

    def counted_on(target: Target) -> bool:
        return target not in formula.soft or formula.soft[target] in model

    def position(target: Target) -> Target:
        return " ".join(map(question.puzzle.labels.__getitem__, board.open_cells(target))) if relabelled else target

    return Candidate(
        pieces,
        relabelled,
        Score(len(solved), len(question.forbidden) - len(tiled)),
        [position(target) or target for target in question.required if target not in solved and counted_on(target)],
        {position(t) or t: read_tiling(board, tiling) for t, tiling in tiled.items() if counted_on(t)},
    )


class Picker:
    """Chooses which of the positions that a candidate misses join the formula."""

    def __init__(self, options: Options) -> None:
        self._rule, self._batch = options.pick, options.batch
        self._random = random.Random(options.seed)
        self._failures: Counter[Target] = Counter()

    def pick(self, missed: Sequence[Target]) -> list[Target]:
        self._failures.update(missed)
        order = list(missed)
        if self._rule != "first":
            self._random.shuffle(order)
        if self._rule == "frequent":
            order.sort(key=self._failures.__getitem__, reverse=True)
        return order[: self._batch]
