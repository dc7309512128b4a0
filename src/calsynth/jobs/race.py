"""Several generators at once, each in its own process."""

import contextlib
import os
from collections.abc import Callable, Generator, Iterable, Sequence
from multiprocessing.connection import wait
from typing import TypeVar

from calsynth.jobs.children import Child, Ended
from calsynth.model.budget import Budget

T = TypeVar("T")

HEARTBEAT_SECONDS = 0.2
"""The longest wait for a result, after which progress is shown and the clock is read."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def race(runners: Sequence[Callable[[], Iterable[T]]], budget: Budget) -> Generator[T | Ended | None, None, None]:
    """Items as they arrive, `Ended` for each runner that ends, and None while all are quiet.

    Raises `OutOfTime` at the time limit. However it ends, no child is left.
    """
    with contextlib.ExitStack() as stack:
        children = []
        for runner in runners:
            children.append(child := Child(runner))
            stack.callback(child.stop)
        while children:
            budget.check()
            ready = wait([child.connection for child in children], min(HEARTBEAT_SECONDS, budget.remaining))
            if not ready:
                yield None
            for child in [child for child in children if child.connection in ready]:
                message = child.receive()
                if isinstance(message, Ended):
                    children.remove(child)
                    child.stop()
                yield message
