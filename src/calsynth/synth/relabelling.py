"""Where to put the labels so that a given set comes nearest to answering a question."""

import math
from collections.abc import Callable, Iterator

from calsynth.kernel.tiling import count_tilings
from calsynth.model.budget import Budget
from calsynth.model.grids import Cell
from calsynth.model.puzzles import Puzzle
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces

Layout = dict[str, Cell]


def best_board(
    question: Question,
    board: Puzzle,
    pieces: Pieces,
    tiled_cost: Callable[[int], float],
    move_cost: float,
    budget: Budget,
) -> Puzzle:
    """Swaps labels within their groups for as long as that helps, both from `board` and from the unchanged one.

    An unsolved required target costs one, and a forbidden one `tiled_cost` of its number of tilings.
    """
    puzzle = question.puzzle
    home, current = _layout(puzzle), _layout(board)
    counts = {puzzle.open_cells(t): count for t, count in count_tilings(puzzle, pieces, budget=budget).items()}
    # Labels only permute the counts, so only the targets that are not required tell layouts apart.
    required, forbidden = set(question.required), set(question.forbidden)
    special = [(target.split(), target in forbidden) for target in puzzle.all_targets if target not in required]
    named = {label for labels, _ in special for label in labels}

    def cost(layout: Layout) -> float:
        moved = sum(cell != home[label] for label, cell in layout.items())
        total = move_cost * moved if moved <= question.movable_labels else math.inf
        for labels, unwanted in special:
            count = counts[tuple(layout[label] for label in labels)]
            total += unwanted * tiled_cost(count) if count else -1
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


def _layout(puzzle: Puzzle) -> Layout:
    return {label: cell for cell, label in puzzle.labels.items()}
