"""Checks a solver's output against DIMACS text, without holding the clauses in memory."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from calsynth.backends.solver_output import Assignment
from calsynth.model.errors import InputError


def first_unsatisfied(chunks: Iterable[bytes], assignment: Assignment, prefix: str = "") -> int | None:
    """The number, from 1, of the first clause that has no true literal, among the lines that start with the prefix."""
    seen = 0
    for chunk in chunks:
        try:
            literals = _literals(chunk, prefix)
            true_so_far = np.cumsum(assignment[np.abs(literals)] * np.sign(literals) > 0)
        except (ValueError, IndexError) as error:
            raise InputError(f"the formula is damaged after clause {seen:,}") from error
        true_in_clause = np.diff(true_so_far[literals == 0], prepend=0)
        if not true_in_clause.all():
            return seen + int(np.argmin(true_in_clause)) + 1
        seen += len(true_in_clause)
    return None


def highest_variable(chunks: Iterable[bytes]) -> int:
    """That the clauses use, which may be less than the header says."""
    try:
        return max((int(np.abs(_literals(chunk)).max(initial=0)) for chunk in chunks), default=0)
    except ValueError as error:
        raise InputError("the formula is damaged") from error


def _literals(chunk: bytes, prefix: str = "") -> NDArray[np.int64]:
    clause = rb"^[ \t]*%b[ \t]*(-?\d[-\d \t]*)" % prefix.replace(" ", r"[ \t]").encode()
    return np.fromstring(b" ".join(re.findall(clause, chunk, re.MULTILINE)), dtype=np.int64, sep=" ")
