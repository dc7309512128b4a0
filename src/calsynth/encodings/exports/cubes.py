"""Splits a formula into cubes by look-ahead on its design variables."""

import heapq
from collections.abc import Sequence

from pysat.solvers import Minisat22

from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula
from calsynth.encodings.interrupts import pysat_interruptible
from calsynth.model.questions import Question

Cube = tuple[int, ...]

_CANDIDATES = 24


def split(question: Question, choices: Choices, count: int) -> list[Cube]:
    """The leaves of a decision tree, so they are disjoint and cover every assignment, whatever the formula.

    The leaf that fixes the fewest design variables is split next, on the variable whose two values fix the most.
    There are fewer than `count` only if no leaf is left to split.
    """
    with pysat_interruptible(), Minisat22() as solver:
        builder = CnfBuilder(solver.add_clause, choices.at_most_one)
        design = Formula(builder, question, choices).design
        everything = len(design) + 1
        of_design = set(design)

        def fixed(cube: Cube) -> set[int] | None:
            """None if propagation refutes the cube."""
            consistent, implied = solver.propagate(cube)
            return of_design.intersection(map(abs, (*implied, *cube))) if consistent else None

        def depth(cube: Cube) -> int:
            return everything if (variables := fixed(cube)) is None else len(variables)

        def best_split(cube: Cube, free: Sequence[int]) -> int:
            def gain(variable: int) -> int:
                first, second = depth((*cube, variable)), depth((*cube, -variable))
                # A branch that is refuted at once would waste a cube.
                return 0 if everything in (first, second) else (first - here) * (second - here)

            here = depth(cube)
            return max(free[:: -(-len(free) // _CANDIDATES)], key=gain)

        leaves: list[tuple[int, Cube]] = [(0, ())]
        while len(leaves) < count and leaves[0][0] < len(design):
            _, cube = heapq.heappop(leaves)
            taken = fixed(cube) or set()
            variable = best_split(cube, [variable for variable in design if variable not in taken])
            for child in (*cube, variable), (*cube, -variable):
                heapq.heappush(leaves, (depth(child), child))
    return sorted((cube for _, cube in leaves), reverse=True)
