"""Shards on a Dask cluster. Each worker needs the same calsynth as the client."""

import contextlib
import itertools
import logging
import queue
import time
from collections.abc import Generator, Iterator, Sequence
from typing import Any

import calsynth
from calsynth.jobs.race import HEARTBEAT_SECONDS
from calsynth.jobs.shards import Failed, Outcome, Task, attempt
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError, quote

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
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


def _attempt_on_worker(task: Task, number: int, seconds: float, version: str) -> Outcome:
    if version != calsynth.__version__:
        return Failed(number, InputError(f"a worker has calsynth {calsynth.__version__}, but this is {version}"))
    return attempt(task, number, _WhileWanted(seconds))


def cluster_outcomes(
    task: Task, numbers: Sequence[int], address: str, budget: Budget
) -> Generator[Outcome | None, None, None]:
    """Outcomes as they arrive, and None while all is quiet. The scheduler reruns the shards of a worker that dies."""
    waiting = iter(enumerate(numbers))
    running: dict[Any, int] = {}
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    window, recount = 0, 0.0
    with _connected(address, budget) as client:
        while True:
            if client.status != "running":
                raise ConnectionError
            if time.monotonic() >= recount:  # Workers come and go.
                window = _SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
                recount = time.monotonic() + _RECOUNT_SECONDS
            for rank, number in itertools.islice(waiting, max(0, window - len(running))):
                arguments = task, number, budget.remaining, calsynth.__version__
                future = client.submit(_attempt_on_worker, *arguments, pure=False, priority=-rank)
                running[future] = number
                future.add_done_callback(ended.put)
            if not running:
                return
            try:
                future = ended.get(timeout=min(HEARTBEAT_SECONDS, budget.remaining))
            except queue.Empty:
                yield None
                continue
            try:
                outcome = future.result(timeout=HEARTBEAT_SECONDS)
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


@contextlib.contextmanager
def _connected(address: str, budget: Budget) -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'calsynth[cluster]'") from error
    with contextlib.ExitStack() as stack:
        # Dask logs a traceback for each failure that is reported here in a line.
        log = logging.getLogger("distributed.client")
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
