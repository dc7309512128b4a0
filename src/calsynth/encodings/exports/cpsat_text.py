"""A CP-SAT model in protobuf's text format."""

from typing import IO

from calsynth.encodings.choices import Choices
from calsynth.encodings.cpsat import CpSatBuilder
from calsynth.encodings.exports.legend import Naming
from calsynth.encodings.formula import Formula
from calsynth.model.progress import Progress
from calsynth.model.questions import Question


class NamingCpSatBuilder(CpSatBuilder, Naming):
    pass


def write_cpsat(
    file: IO[bytes], builder: CpSatBuilder, question: Question, choices: Choices, progress: Progress
) -> Formula:
    """A parser joins the repeated fields of a text, so the model is written, and forgotten, a target at a time."""
    proto = builder.model.proto
    formula = Formula(builder, question, choices)
    if formula.soft:  # Counts the targets left unsolved, as the cost in a WCNF does.
        proto.objective.vars.extend([variable - 1 for variable in formula.soft.values()])
        proto.objective.coeffs.extend([-1] * len(formula.soft))
        proto.objective.offset = len(formula.soft)
    for position in formula.all_positions():
        formula.require(position)
        # One line for each variable or constraint takes half the space.
        file.write(f"{proto}\n".replace("\n    ", " ").replace("\n  ", " ").replace("\n}", " }").encode())
        proto.variables.clear()
        proto.constraints.clear()
        proto.clear_objective()
        progress({"clauses": builder.clauses})
    return formula
