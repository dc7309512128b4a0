"""What a shard is, and how one is run."""

import json
import os
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError

Task = Callable[[int, Budget], Any]
"""From a shard's number to a JSON value. It may be called twice for a number, and must pickle.

A task may be a generator, whose result is the list of all that it yields. If it is stopped on this machine, what it
has yielded so far is kept, though not in the ledger.

Workers live for the whole run, so a task can keep heavy tables in a cache. Each worker builds its own.
"""


@dataclass(frozen=True)
class Finished:
    number: int
    result: Any
    cpu_seconds: float


@dataclass(frozen=True)
class Yielded:
    """One item from a generator that is still running."""

    number: int
    item: Any


@dataclass(frozen=True)
class Failed:
    number: int
    error: CalsynthError


@dataclass(frozen=True)
class Idle:
    """No outcome has come for a moment."""

    cause: str | None = None
    """Why none can come for now."""


Outcome = Yielded | Finished | Failed


def outcomes_of(task: Task, number: int, budget: Budget) -> Iterator[Outcome]:
    """The last is `Finished` or `Failed`."""
    start = _cpu_clock()
    try:
        result = task(number, budget)
        if isinstance(result, Iterator):
            items, result = result, []
            for item in map(_as_from_ledger, items):
                result.append(item)
                yield Yielded(number, item)
        yield Finished(number, _as_from_ledger(result), _cpu_clock() - start)
    except CalsynthError as error:
        yield Failed(number, error)
    except MemoryError:
        yield Failed(number, CalsynthError("out of memory"))
    except Exception:
        yield Failed(number, CalsynthError(traceback.format_exc().rstrip()))


def _as_from_ledger(value: object) -> Any:
    return json.loads(json.dumps(value))


def _cpu_clock() -> float:
    from calsynth.jobs.workers import POOL

    # By thread, since a cluster's worker may run several shards at once.
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system + POOL.cpu_seconds()
