"""Shards on a Dask cluster. Each worker needs the same calsynth as the client."""

import contextlib
import itertools
import logging
import time
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import calsynth
from calsynth.jobs.shards import Failed, Idle, Outcome, Task, outcomes_of
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.02
_RECOUNT_SECONDS = 1
_SHARDS_PER_THREAD = 8


class _WhileWanted(Budget):
    """Dask cannot stop a running task, so the budget ends when the client no longer wants the result."""

    def __init__(self, seconds: float) -> None:
        from distributed import get_worker

        super().__init__(seconds)
        worker: Any = get_worker()
        self._state = worker.state.tasks.get(worker.get_current_task())

    @property
    def remaining(self) -> float:
        return 0.0 if self._state is None or self._state.state == "cancelled" else super().remaining


def _on_worker(task: Task, number: int, seconds: float, version: str) -> Outcome:
    if version != calsynth.__version__:
        return Failed(number, InputError(f"a worker has calsynth {calsynth.__version__}, but this is {version}"))
    *_, last = outcomes_of(task, number, _WhileWanted(seconds))
    return last


def cluster_outcomes(
    task: Task, numbers: Sequence[int], address: str, budget: Budget
) -> Generator[Outcome | Idle, None, None]:
    """Outcomes as they arrive. The scheduler reruns the shards of a worker that dies."""
    waiting = iter(enumerate(numbers))
    running: dict[Any, int] = {}
    threads, recount = 0, 0.0
    with _connected(address, budget) as client:
        from distributed import as_completed

        # It fetches results in the background. `result(timeout=…)` would cancel a slow fetch, and lose the shard.
        ended = as_completed(loop=client.loop, with_results=True, raise_errors=False)
        while True:
            if client.status != "running":
                raise ConnectionError
            if time.monotonic() >= recount:  # Workers come and go.
                threads, recount = _threads(client, threads, budget), time.monotonic() + _RECOUNT_SECONDS
            for rank, number in itertools.islice(waiting, max(0, _SHARDS_PER_THREAD * max(1, threads) - len(running))):
                arguments = task, number, budget.remaining, calsynth.__version__
                future = client.submit(_on_worker, *arguments, pure=False, priority=-rank)
                running[future] = number
                ended.add(future)
            if not running:
                return
            if not (batch := ended.next_batch(block=False)):
                time.sleep(_POLL_SECONDS)
                yield Idle(None if threads else f"the cluster at {quote(address)} has no workers")
            for future, result in batch:
                if future.cancelled():
                    raise ConnectionError
                number = running.pop(future)
                if future.status == "error":
                    result = Failed(number, CalsynthError(f"{result[0].__name__}: {result[1]}"))
                future.release()
                yield result


def _threads(client: Any, before: int, budget: Budget) -> int:
    """How many the workers have. A scheduler that hangs must not hold up the time limit."""
    try:
        return sum(client.nthreads(callback_timeout=min(_CONNECT_SECONDS, budget.remaining + 0.1)).values())
    except TimeoutError:
        return before


@contextlib.contextmanager
def _connected(address: str, budget: Budget) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'calsynth[cluster]'") from error
    with contextlib.ExitStack() as stack:
        # Dask logs a traceback for each failure that is reported here in a line.
        for log in map(logging.getLogger, ("distributed.client", "tornado.application")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        try:
            get_address_host_port(address, strict=False)
            seconds = max(1, min(_CONNECT_SECONDS, budget.remaining))
            client = Client(address, timeout=seconds, set_as_default=False)
        except OSError as error:
            raise InputError(f"no Dask scheduler answers at {quote(address)}") from error
        except (ValueError, RuntimeError) as error:
            raise InputError(f"{quote(address)} is not a scheduler's address, such as tcp://HOST:8786") from error
        stack.callback(client.close)
        try:
            yield client
        except Exception as error:
            if isinstance(error, OSError) or client.status != "running":
                raise CalsynthError(f"lost the scheduler at {quote(address)}") from error
            raise
