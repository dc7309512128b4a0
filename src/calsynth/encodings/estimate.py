"""The size of a question's CNF formula, without building all of it."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple

from calsynth.encodings.choices import Choices
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula
from calsynth.model.questions import Question

_SAMPLE_CLAUSES = 3_000_000


class Size(NamedTuple):
    variables: int
    clauses: int
    literals: int
    at_least: bool
    """Even the sample was too large to count to its end."""


class _Enough(Exception):
    pass


def estimate_size(question: Question, choices: Choices) -> Size:
    """Counts the design and up to two targets, and scales them up. Forbidden targets count like required ones."""
    literals, finished = 0, False

    def count(clause: Sequence[int]) -> None:
        nonlocal literals
        literals += len(clause)
        if builder.clauses > _SAMPLE_CLAUSES:
            raise _Enough

    def size() -> tuple[int, int, int]:
        return builder.variables, builder.clauses, literals

    builder = CnfBuilder(count, choices.at_most_one)
    try:
        formula = Formula(builder, question, choices)
    except _Enough:
        return Size(*size(), at_least=True)
    design, positions = size(), formula.all_positions()
    with contextlib.suppress(_Enough):
        for position in dict.fromkeys([positions[len(positions) // 3], positions[2 * len(positions) // 3]]):
            formula.require(position)
        finished = True
    scale = (len(positions) + len(formula.all_positions(forbidden=True))) / len(formula.positions)
    variables, clauses, literals = (round(a + (b - a) * scale) for a, b in zip(design, size(), strict=True))
    return Size(variables, clauses, literals, at_least=not finished)
