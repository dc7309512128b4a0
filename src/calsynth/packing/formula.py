"""Packing as a formula: exact cover.

There is a variable for each placement of each kind of piece, so swapping identical pieces makes no new model.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from calsynth.backends.registry import open_solver
from calsynth.encodings.builder import Builder, Model
from calsynth.encodings.choices import Choices
from calsynth.jobs.processes import from_child
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError
from calsynth.model.shapes import Cells
from calsynth.packing.problem import Layout, Problem
from calsynth.packing.symmetry import Symmetries


class ExactCover:
    def __init__(self, problem: Problem, builder: Builder) -> None:
        self._builder, self._board, self._kinds = builder, problem.board, problem.inventory.kinds
        self._lies = builder.block(
            "lies", ((kind, mask) for kind, (placements, _) in enumerate(self._kinds) for mask in placements)
        )
        # Every cell is covered once.
        for cell in range(len(problem.board.cells)):
            builder.exactly_one([lies for (_, mask), lies in self._lies.items() if mask >> cell & 1])
        # Every kind of piece lies in as many places as it has copies. By area, one kind alone cannot do otherwise.
        for kind, (placements, copies) in enumerate(self._kinds if len(self._kinds) > 1 or problem.spare else ()):
            places = [self._lies[kind, mask] for mask in placements]
            if copies > 1:
                builder.count(places, 0 if problem.spare else copies, copies)
            elif problem.spare:
                builder.at_most_one(places)
            else:
                builder.exactly_one(places)

    def legend(self) -> Iterator[tuple[int, Cells]]:
        return ((lies, self._board.cells_of(mask)) for (_, mask), lies in self._lies.items())

    def decode(self, model: Model) -> Layout:
        """Longer than a layout should be if the model uses a kind too often."""
        layout = []
        for kind, (placements, copies) in enumerate(self._kinds):
            chosen = [mask for mask in placements if self._lies[kind, mask] in model]
            layout += chosen + [0] * (copies - len(chosen))
        return layout

    def forbid(self, layout: Layout) -> None:
        masks = iter(layout)
        placed = ((kind, mask) for kind, (_, copies) in enumerate(self._kinds) for mask in islice(masks, copies))
        self._builder.clause([-self._lies[kind, mask] for kind, mask in placed if mask])


@dataclass(frozen=True)
class SolverSearch:
    """All packings from a solver, a class of symmetric ones at a time. It runs in a child, so it can be stopped."""

    backend: str
    solver: str | None
    seed: int

    def classes(self, problem: Problem, budget: Budget) -> Generator[list[Layout], None, None]:
        return from_child(partial(self._enumerate, problem), budget)

    def _enumerate(self, problem: Problem) -> Iterator[list[Layout]]:
        solver = open_solver(self.backend, self.solver, Choices(), self.seed)
        formula, symmetries = ExactCover(problem, solver.builder), Symmetries(problem)
        while (result := solver.solve()).status == "sat":
            yield (images := symmetries.images(formula.decode(result.model)))
            for layout in images:
                formula.forbid(layout)
        if result.status != "unsat":
            raise CalsynthError(f"{solver.name} gave up")
