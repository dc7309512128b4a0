"""Shards on a Dask cluster. Each worker needs the same calsynth as the client."""

import itertools
import queue
import time
from collections.abc import Generator, Sequence
from typing import Any

from calsynth.jobs.shards import Failed, Outcome, Task, attempt
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote

_CONNECT_SECONDS = 10
_HEARTBEAT_SECONDS = 0.2
_RECOUNT_SECONDS = 2
_SHARDS_PER_THREAD = 3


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


def _attempt_on_worker(task: Task, number: int, seconds: float) -> Outcome:
    return attempt(task, number, _WhileWanted(seconds))


def cluster_outcomes(
    task: Task, numbers: Sequence[int], address: str, budget: Budget
) -> Generator[Outcome | None, None, None]:
    """Outcomes as they arrive, and None while all is quiet. The scheduler reruns the shards of a worker that dies."""
    waiting = iter(enumerate(numbers))
    running: dict[Any, int] = {}
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    window, recount = 0, 0.0
    client = _connect(address, budget)
    try:
        while True:
            if client.status != "running":
                raise ConnectionError
            if time.monotonic() >= recount:  # Workers come and go.
                window = _SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
                recount = time.monotonic() + _RECOUNT_SECONDS
            for rank, number in itertools.islice(waiting, max(0, window - len(running))):
                future = client.submit(_attempt_on_worker, task, number, budget.remaining, pure=False, priority=-rank)
                running[future] = number
                future.add_done_callback(ended.put)
            if not running:
                return
            try:
                future = ended.get(timeout=min(_HEARTBEAT_SECONDS, budget.remaining))
            except queue.Empty:
                yield None
                continue
            try:
                outcome = future.result(timeout=_HEARTBEAT_SECONDS)
            except TimeoutError:  # Its worker died with the result, which is being computed again.
                future.add_done_callback(ended.put)
                continue
            except Exception as error:
                if future.cancelled():
                    raise ConnectionError from error
                outcome = Failed(running[future], CalsynthError(f"{type(error).__name__}: {error}"))
            del running[future]
            future.release()
            yield outcome
    except Exception as error:
        if isinstance(error, OSError) or client.status != "running":
            raise CalsynthError(f"lost the scheduler at {quote(address)}") from error
        raise
    finally:
        client.close()


def _connect(address: str, budget: Budget) -> Any:
    try:
        import distributed
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'calsynth[cluster]'") from error
    client: Any = distributed.Client
    try:
        return client(address, timeout=max(1, min(_CONNECT_SECONDS, budget.remaining)), set_as_default=False)
    except OSError as error:
        raise InputError(f"no Dask scheduler answers at {quote(address)}") from error
    except (ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"{quote(address)} is not a scheduler's address, such as tcp://HOST:8786") from error
