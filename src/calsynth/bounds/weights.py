"""The general colouring argument: cell weights whose total the pieces cannot reach.

By Farkas' lemma such weights exist exactly when there is no fractional tiling. A linear program proposes them in
floating point; only whole numbers that pass `refutes` are returned.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from calsynth.kernel.boards import Mask
from calsynth.model.budget import Budget

Weights = Mapping[int, int]
"""By cell number."""

Kinds = Sequence[tuple[Sequence[Mask], int]]
"""For each shape, its placements, of which there must be some, and its number of copies."""

_TOLERANCE = 1e-7
_ROWS_PER_ROUND = 200


def refuting_weights(region: Mask, kinds: Kinds, budget: Budget) -> Weights | None:
    """Small whole weights that refute the kinds on the region, if there are any."""
    if (proposed := _propose(region, kinds, budget)) is None:
        return None
    largest = max(map(abs, proposed.values()))
    for scale in itertools.chain(range(1, 33), (1 << bits for bits in range(6, 40))):
        budget.check()
        weights = {cell: round(weight / largest * scale) for cell, weight in proposed.items()}
        if refutes(weights, kinds):
            return weights
    return None


def refutes(weights: Weights, kinds: Kinds) -> bool:
    """In a tiling the pieces' weights add up to the region's, so they must be able to reach it."""
    return sum(copies * heaviest(masks, weights) for masks, copies in kinds) < sum(weights.values())


def heaviest(masks: Sequence[Mask], weights: Weights) -> int:
    return max(sum(weights[cell] for cell in _numbers(mask)) for mask in masks)


def _numbers(mask: Mask) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


def _propose(region: Mask, kinds: Kinds, budget: Budget) -> dict[int, float] | None:
    """The weights of least absolute sum, which tend to be few, that leave the pieces short by 1.

    Few placements matter, so each joins the program only once it weighs more than its shape is allowed to.
    """
    import numpy as np
    from ortools.linear_solver import pywraplp

    solver = pywraplp.Solver.CreateSolver("GLOP")
    solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
    cells = list(_numbers(region))
    endless = solver.infinity()
    signed = {cell: (solver.NumVar(0, endless, ""), solver.NumVar(0, endless, "")) for cell in cells}
    caps = [solver.NumVar(-endless, endless, "") for _ in kinds]
    solver.Minimize(solver.Sum(itertools.chain(*signed.values())))

    def require(least: int, weighed: Sequence[int], sign: int, capped: Mapping[int, int]) -> None:
        """sign × (weight of the cells − the sum of count × cap over the kinds) ≥ least."""
        row = solver.Constraint(least, endless)
        for cell in weighed:
            row.SetCoefficient(signed[cell][0], sign)
            row.SetCoefficient(signed[cell][1], -sign)
        for kind, count in capped.items():
            row.SetCoefficient(caps[kind], -sign * count)

    require(1, cells, 1, {kind: copies for kind, (_, copies) in enumerate(kinds)})
    unused = [np.array([list(_numbers(mask)) for mask in masks]) for masks, _ in kinds]
    weights = np.zeros(region.bit_length())
    while True:
        budget.check()
        solver.SetTimeLimit(int(1000 * min(budget.remaining, 1e6)) + 1)
        if solver.Solve() != solver.OPTIMAL:
            budget.check()
            return None
        weights[cells] = [plus.solution_value() - minus.solution_value() for plus, minus in signed.values()]
        excesses = [weights[rows].sum(axis=1) - cap.solution_value() for rows, cap in zip(unused, caps, strict=True)]
        if all(excess.max(initial=0) <= _TOLERANCE for excess in excesses):
            return {cell: float(weights[cell]) for cell in cells}
        for kind, excess in enumerate(excesses):
            worst = np.argsort(-excess)[: _ROWS_PER_ROUND // len(kinds) + 1]
            worst = worst[excess[worst] > _TOLERANCE]
            for placement in unused[kind][worst].tolist():
                require(0, placement, -1, {kind: 1})
            unused[kind] = np.delete(unused[kind], worst, axis=0)
