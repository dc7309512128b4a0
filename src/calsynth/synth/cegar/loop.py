"""The CEGAR loop: propose, judge, refine."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from calsynth.backends.solver import Result, Solver
from calsynth.encodings.formula import Formula
from calsynth.synth.cegar.candidates import Candidate, Judge
from calsynth.synth.cegar.guides import Guide
from calsynth.synth.cegar.refinements import Refinement, exclusion
from calsynth.synth.cegar.refiners import Refiner


class Step(NamedTuple):
    """One call of the solver, and what came of it."""

    result: Result
    candidate: Candidate | None = None
    added: Sequence[Refinement] = ()


def propose_and_refine(
    formula: Formula, solver: Solver, guide: Guide, judge: Judge, refiners: Sequence[Refiner]
) -> Iterator[Step]:
    """Ends when the formula is unsatisfiable: then every set that is wanted, of those that it describes, was met.

    No refinement removes a wanted set other than the candidate, and every round removes its candidate.
    """
    while True:
        assumptions = guide.assumptions()
        result = solver.solve(assumptions, guide.effort)
        step = Step(result)
        if result.status == "unsat" and not assumptions:
            yield step
            return
        if result.status == "sat" and not formula.encoding.repair(result.model):
            candidate = judge.examine(formula, result.model, guide.tolerance)
            added = [refinement for refiner in refiners for refinement in refiner.refine(candidate)]
            if not any(refinement.removes(candidate) for refinement in added):
                added.append(exclusion(candidate))
            for refinement in added:
                refinement.add_to(formula, result.model)
            step = Step(result, candidate, added)
        guide.observe(result, step.candidate)
        yield step
