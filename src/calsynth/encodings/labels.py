"""Where the labels lie, as variables.

    at[l, h]   label l lies on the cell that bears h on the board as given

A *position* is a choice of one cell in each group, named by the target that leaves them open on the board as given.
"""

from calsynth.encodings.builder import Builder, Model
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question


class Labels:
    def __init__(self, builder: Builder, question: Question) -> None:
        self._puzzle = puzzle = question.puzzle
        pairs = ((label, home) for group in puzzle.groups for label in group.labels for home in group.labels)
        self.at = at = builder.block("at", pairs)
        for group in puzzle.groups:
            for label in group.labels:
                builder.exactly_one([at[label, home] for home in group.labels])
                builder.exactly_one([at[other, label] for other in group.labels])
        builder.count((-at[label, label] for label in puzzle.labels.values()), 0, question.movable_labels)

    def elsewhere(self, target: Target, position: Target) -> list[int]:
        """Literals of which one is true unless the target lies on the position."""
        return [-self.at[pair] for pair in zip(target.split(), position.split(), strict=True)]

    def board(self, model: Model) -> Puzzle:
        cell_of = {label: cell for cell, label in self._puzzle.labels.items()}
        return self._puzzle.relabelled({label: cell_of[home] for (label, home), at in self.at.items() if at in model})
