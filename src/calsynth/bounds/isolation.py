"""A hard time limit for work that cannot be interrupted from within."""

import contextlib
from collections.abc import Callable
from typing import TypeVar

from calsynth.jobs.children import Ended
from calsynth.jobs.race import race
from calsynth.model.budget import Budget

T = TypeVar("T")


def in_child(work: Callable[[], T], budget: Budget) -> T:
    """The work's result, which must not be None, or the error that ended it."""
    with contextlib.closing(race([lambda: [work()]], budget)) as reports:
        report = next(report for report in reports if report is not None)
    if isinstance(report, Ended):
        raise report.error or AssertionError("the child ended without a result")
    return report
