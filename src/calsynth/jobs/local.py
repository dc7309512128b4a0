"""Shards on this machine's cores."""

import contextlib
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from multiprocessing.connection import Pipe, wait

from calsynth.jobs.processes import HEARTBEAT_SECONDS, Child, Ended
from calsynth.jobs.shards import Failed, Idle, Outcome, Task, Yielded, outcomes_of
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError

_TRIES = 3


class _Worker:
    def __init__(self, task: Task, budget: Budget, number: int) -> None:
        orders, self._orders = Pipe(duplex=False)

        def work() -> Iterator[Outcome]:
            self._orders.close()
            while True:
                yield from outcomes_of(task, orders.recv(), budget)

        with orders:
            self.child = Child(work)
        self.give(number)

    def give(self, number: int) -> None:
        self.number = number
        with contextlib.suppress(BrokenPipeError):  # The next read reports the death.
            self._orders.send(number)

    def stop(self) -> None:
        self.child.stop()
        self._orders.close()


def local_outcomes(
    task: Task, numbers: Sequence[int], jobs: int, budget: Budget
) -> Generator[Outcome | Idle, None, None]:
    """Outcomes as they arrive. A worker that dies is replaced, and its shard retried."""
    waiting = deque(numbers)
    workers: list[_Worker] = []
    deaths: Counter[int] = Counter()
    try:
        while waiting or workers:
            while waiting and len(workers) < jobs:
                workers.append(_Worker(task, budget, waiting.popleft()))
            ready = wait([worker.child.connection for worker in workers], min(HEARTBEAT_SECONDS, budget.remaining))
            if not ready:
                yield Idle()
            for worker in [worker for worker in workers if worker.child.connection in ready]:
                number, message = worker.number, worker.child.receive()
                if isinstance(message, Yielded):
                    yield message
                    continue
                if waiting and not isinstance(message, Ended):
                    worker.give(waiting.popleft())  # First, so that it works while the ledger is written.
                else:
                    worker.stop()
                    workers.remove(worker)
                if not isinstance(message, Ended):
                    yield message
                    continue
                deaths[number] += 1
                if deaths[number] < _TRIES:
                    waiting.appendleft(number)
                else:
                    yield Failed(number, CalsynthError(f"{message.error}, in the last of {_TRIES} tries"))
    finally:
        for worker in workers:
            worker.stop()
