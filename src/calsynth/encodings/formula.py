"""The formula of a question: an encoding's constraints, joined to soft targets, forbidden targets and moving labels."""

import random
from collections.abc import Iterable, Sequence
from functools import cached_property

from calsynth.encodings.builder import Builder, Model
from calsynth.encodings.choices import Choices
from calsynth.encodings.choosing import suited
from calsynth.encodings.encoding import ENCODINGS, pinned
from calsynth.encodings.labels import Labels
from calsynth.encodings.totalizer import unary_sum
from calsynth.model.errors import InputError, listing
from calsynth.model.puzzles import Puzzle, Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Cells, Pieces

# Past this sum of penalties, nearly every design is allowed, and further limits only add clauses.
_PENALTY_LIMITS = 10
# The share of penalties that a seed raises: enough to change the order of sets, too little to spoil it.
_SHARE_RAISED = 0.15


class Formula:
    """Starts with the design alone, which is all that decoding needs. The same calls always give the same formula.

    Its methods take positions (see labels.py), which are simply the targets unless labels move.
    """

    def __init__(self, builder: Builder, question: Question, choices: Choices, lazy: bool = False) -> None:
        question.require_rules()
        self.builder, self.question = builder, question
        choices = suited(question, choices)
        self.encoding = ENCODINGS[choices.encoding](builder, question, pinned(choices), lazy)
        self.design = self.encoding.variables
        self._labels = Labels(builder, question) if question.movable_labels else None
        counted = {"solved": question.required, "refused": question.forbidden, None: ()}[question.objective]
        self.soft = builder.block("scores", counted) if counted else {}
        """For each target that the objective counts, the variable that says that it scores."""
        self.design_variables = builder.variables
        """Decoding reads no variable above this one."""
        self.positions: list[Target] = []
        """Those required so far."""
        self._exemptions: dict[tuple[Target, bool], list[int]] = {}

    @property
    def restriction(self) -> str | None:
        """None if UNSAT means that the question has no answer. Otherwise it means that only for these sets."""
        return self.encoding.restriction

    @property
    def targets_held(self) -> int:
        """How many positions an UNSAT rests on: those required so far, and the encoding's reference."""
        return len({*self.positions, self.encoding.reference} - {None})

    def require(self, position: Target) -> None:
        """The set solves the position, if a required target lies there."""
        self.positions.append(position)
        self.encoding.solves(position, self.exemptions(position, forbidden=False))

    def refuse(self, model: Model, position: Target, placements: Sequence[Cells]) -> None:
        """Rules out the model's design, and others that tile the position alike, if a forbidden target lies there."""
        unless = self.exemptions(position, forbidden=True)
        self.builder.clause([*unless, *self.encoding.differs(model)])
        self.encoding.refuse(model, position, placements, unless)

    def exclude(self, model: Model) -> None:
        """Rules out the model's design, wherever the labels lie."""
        self.builder.clause(self.encoding.differs(model))

    def cut(self, model: Model, pieces: Pieces, position: Target | None = None) -> None:
        """Rules out designs that have these pieces of the model, or only that a target on the position counts."""
        unless = () if position is None else self.exemptions(position, forbidden=False)
        whole = len(pieces) == self.question.pieces
        self.builder.clause([*unless, *(self.encoding.differs(model) if whole else self.encoding.lacks(model, pieces))])

    def demand(self, value: int) -> None:
        """At least so many soft targets score."""
        self.builder.clause([self._at_least[value]] if value in self._at_least else [])

    @cached_property
    def _at_least(self) -> dict[int, int]:
        return unary_sum(self.builder, [(1, literal) for literal in self.soft.values()], len(self.soft))

    def penalty_limits(self, seed: int) -> list[int]:
        """Literals to assume, one after another: each allows the encoding's penalties a greater sum.

        Any seed but 0 raises some penalties by one, so that different seeds meet different sets first.
        """
        noise = random.Random(seed)
        terms = list(self.encoding.penalties())
        if seed:
            terms = [(cost + 1 if noise.random() < _SHARE_RAISED else cost, literal) for cost, literal in terms]
        return [-above for above in unary_sum(self.builder, terms, _PENALTY_LIMITS).values()]

    def decode(self, model: Model) -> tuple[Pieces, Puzzle | None]:
        """The set, and the board if labels may move. Not verified."""
        unmoved = self.question.puzzle if self.question.relabel else None
        return self.encoding.pieces(model), self._labels.board(model) if self._labels else unmoved

    def position(self, board: Puzzle, target: Target) -> Target:
        """Where a target lies on a board that `decode` gave."""
        labels = self.question.puzzle.labels
        return " ".join(map(labels.__getitem__, board.open_cells(target))) if self._labels else target

    def all_positions(self, forbidden: bool = False) -> tuple[Target, ...]:
        """Every position on which a required target, or a forbidden one, can lie."""
        targets = self.question.forbidden if forbidden else self.question.required
        return self.question.puzzle.all_targets if self._labels and targets else targets

    def exemptions(self, position: Target, forbidden: bool) -> list[int]:
        """Literals that lift the constraints on a position: its target is soft and given up, or lies elsewhere.

        They are all false if a required target, or a forbidden one, lies on the position and counts.
        """

        def unscored(target: Target) -> list[int]:
            return [-self.soft[target]] if target in self.soft else []

        if not self._labels:
            return unscored(position)
        if (position, forbidden) not in self._exemptions:
            occupied = self.builder.fresh()
            for target in self.question.forbidden if forbidden else self.question.required:
                self.builder.clause([*self._labels.elsewhere(target, position), *unscored(target), occupied])
            self._exemptions[position, forbidden] = [-occupied]
        return self._exemptions[position, forbidden]


def build_formula(
    builder: Builder, question: Question, choices: Choices, positions: Iterable[Target] | None = None
) -> Formula:
    """The whole formula of a question without forbidden targets or, with `positions`, the relaxation to those."""
    if question.forbidden and positions is None:
        raise InputError(f"no plain formula can say that {listing(question.forbidden)} have no tiling; use QDIMACS")
    formula = Formula(builder, question, choices)
    possible = formula.all_positions()
    for position in possible if positions is None else positions:
        if position not in possible:
            raise InputError(f"{position} is not required by the question")
        formula.require(position)
    return formula
