"""Where to put the labels so that a given set comes nearest to answering a question."""

import math
import operator
import random
from collections.abc import Iterator

from calsynth.kernel.annealing import Costs
from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.grids import Cell
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces

Layout = dict[str, Cell]

_COST_PER_MOVED_LABEL = 0.02


def best_board(question: Question, board: Puzzle, pieces: Pieces, costs: Costs, budget: Budget) -> Puzzle:
    """Swaps labels within their groups for as long as that helps, both from `board` and from the unchanged one."""
    puzzle = question.puzzle
    home = _layout(puzzle)
    current = home | _layout(board)
    counts = {puzzle.open_cells(t): count for t, count in count_tilings(puzzle, pieces, budget=budget).items()}
    # Labels only permute the counts, so only the targets that are not required tell layouts apart.
    required, forbidden = set(question.required), set(question.forbidden)
    special = [(target.split(), target in forbidden) for target in puzzle.all_targets if target not in required]
    named = {label for labels, _ in special for label in labels}

    def cost(layout: Layout) -> float:
        moved = sum(map(operator.ne, layout.values(), home.values()))
        total = _COST_PER_MOVED_LABEL * moved if moved <= question.movable_labels else math.inf
        for labels, unwanted in special:
            count = counts[tuple(layout[label] for label in labels)]
            total += unwanted * costs.of(count) if count else -1
        return total

    def swaps(layout: Layout) -> Iterator[Layout]:
        for group in puzzle.groups:
            for label in group.labels:
                budget.check()
                for other in group.labels:
                    if other != label and (label in named or layout[other] == home[label]):
                        yield layout | {label: layout[other], other: layout[label]}

    def descend(layout: Layout) -> Layout:
        while cost(better := min(swaps(layout), key=cost, default=layout)) < cost(layout) - 1e-9:
            layout = better
        return layout

    return puzzle.relabelled(min(descend(current), descend(home), key=cost))


def random_board(question: Question, generator: random.Random) -> Puzzle:
    """Swaps some labels of forbidden targets with others of their groups, as far as the question allows."""
    layout = _layout(question.puzzle)
    for _ in range(min(question.movable_labels // 2, len(question.forbidden))):
        group, label = generator.choice(
            list(zip(question.puzzle.groups, generator.choice(question.forbidden).split(), strict=True))
        )
        other = generator.choice(group.labels)
        layout[label], layout[other] = layout[other], layout[label]
    return question.puzzle.relabelled(layout)


def _layout(puzzle: Puzzle) -> Layout:
    return {label: cell for cell, label in puzzle.labels.items()}
