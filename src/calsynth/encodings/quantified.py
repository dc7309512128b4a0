"""A question with forbidden targets as one quantified formula.

∃ the design, and a tiling of each required target
∀ the variables that the encoding would need for each forbidden target
∃ for each forbidden target, one of its clauses that these leave false
"""

from collections.abc import Sequence
from typing import NamedTuple

from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question


class Quantified(NamedTuple):
    formula: Formula
    prefix: list[tuple[str, range]]
    """As in QDIMACS: `e` or `a` with its variables, outermost first."""


def build_quantified(builder: CnfBuilder, question: Question, choices: Choices) -> Quantified:
    formula = Formula(builder, question, choices)
    for position in formula.all_positions():
        formula.require(position)
    exemptions = {position: formula.exemptions(position, forbidden=True) for position in formula.all_positions(True)}
    outer = builder.variables
    tilings = {position: _set_aside(builder, formula, position) for position in exemptions}
    universal = builder.variables
    for position, clauses in tilings.items():
        broken = [builder.fresh() for _ in clauses]
        for chosen, clause in zip(broken, clauses, strict=True):
            for literal in clause:
                builder.clause([-chosen, -literal])
        builder.clause([*exemptions[position], *broken])
    if universal == outer:
        return Quantified(formula, [("e", range(1, builder.variables + 1))])
    blocks = zip("eae", (0, outer, universal), (outer, universal, builder.variables), strict=True)
    return Quantified(formula, [(name, range(low + 1, high + 1)) for name, low, high in blocks if low < high])


def _set_aside(builder: CnfBuilder, formula: Formula, position: Target) -> list[Sequence[int]]:
    """The clauses that say that the set solves the position. They do not join the formula."""
    clauses: list[Sequence[int]] = []
    sink, count = builder.sink, builder.clauses
    builder.sink = clauses.append
    formula.encoding.solves(position, ())
    builder.sink, builder.clauses = sink, count
    return clauses
