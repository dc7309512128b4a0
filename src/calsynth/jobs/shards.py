"""What a shard is, and how one is run."""

import json
import os
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError

Task = Callable[[int, Budget], Any]
"""From a shard's number to a JSON value. It may be called twice for a number, and must pickle to run on a cluster.

Workers live for the whole run, so a task can keep heavy tables in a cache. Local workers are forked, and share the
tables that were built before the run.
"""


@dataclass(frozen=True)
class Finished:
    number: int
    result: Any
    cpu_seconds: float


@dataclass(frozen=True)
class Failed:
    number: int
    error: CalsynthError


@dataclass(frozen=True)
class Idle:
    """No outcome has come for a moment."""

    cause: str | None = None
    """Why none can come for now."""


Outcome = Finished | Failed


def outcome_of(task: Task, number: int, budget: Budget) -> Outcome:
    start = _cpu_clock()
    try:
        result = json.loads(json.dumps(task(number, budget)))  # A fresh result must equal one from the ledger.
    except CalsynthError as error:
        return Failed(number, error)
    except MemoryError:
        return Failed(number, CalsynthError("out of memory"))
    except Exception:
        return Failed(number, CalsynthError(traceback.format_exc().rstrip()))
    return Finished(number, result, _cpu_clock() - start)


def _cpu_clock() -> float:
    # By thread, since a cluster's worker may run several shards at once.
    times = os.times()
    return time.thread_time() + times.children_user + times.children_system
