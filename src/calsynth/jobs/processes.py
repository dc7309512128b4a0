"""Work in other processes, which can be stopped at any moment together with whatever they started.

Solvers cannot all be interrupted from within, so only another process gives a hard time limit. The work is pickled,
so it may be a closure, but what it changes in memory stays in the worker.
"""

import contextlib
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from calsynth.jobs.messages import Ended
from calsynth.model.budget import Budget

__all__ = ["HEARTBEAT_SECONDS", "Ended", "from_child", "in_child", "race", "usable_cores"]

T = TypeVar("T")

HEARTBEAT_SECONDS = 0.2
"""The longest wait for a result, after which progress is shown and the clock is read."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def race(runners: Sequence[Callable[[], Iterable[T]]], budget: Budget) -> Generator[T | Ended | None, None, None]:
    """Items as they arrive, `Ended` for each runner that ends, and None while all are quiet.

    Raises `OutOfTime` at the time limit, when the runners are killed. If the caller closes the race, they have a
    second to stop by themselves, which keeps their workers for the next one.
    """
    from calsynth.jobs.children import Child, Inbox

    budget.check()
    inbox, children = Inbox(), []
    try:
        for runner in runners:
            children.append(Child(partial(_without_orders, runner), inbox))
        while any(child.is_wanted for child in children):
            budget.check()
            if not (arrival := inbox.get(min(HEARTBEAT_SECONDS, budget.remaining))):
                yield None
                continue
            child, message = arrival
            if isinstance(message, Ended):
                child.release()
            yield message
    except GeneratorExit:
        for child in children:
            child.release()
        raise
    finally:
        for child in children:
            child.kill()


def from_child(work: Callable[[], Iterable[T]], budget: Budget) -> Generator[T, None, None]:
    """All that the work yields, under a hard time limit. Its error is raised here."""
    with contextlib.closing(race([partial(_wrapped, work)], budget)) as messages:
        for message in messages:
            if isinstance(message, tuple):
                yield message[0]
            elif message and message.error:
                raise message.error


def in_child(work: Callable[[], T], budget: Budget) -> T:
    """The work's result or error, under a hard time limit."""
    with contextlib.closing(from_child(lambda: [work()], budget)) as results:
        return next(results)


def _without_orders(runner: Callable[[], Iterable[T]], orders: Iterator[object]) -> Iterable[T]:
    return runner()


def _wrapped(work: Callable[[], Iterable[T]]) -> Iterator[tuple[T]]:
    """An item may be None, which a race also gives while it is quiet."""
    for item in work():
        yield (item,)
