"""Shards on this machine's cores."""

from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from functools import partial

from calsynth.jobs.processes import HEARTBEAT_SECONDS, Ended
from calsynth.jobs.shards import Failed, Idle, Outcome, Task, Yielded, outcomes_of
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError

_TRIES = 3


def local_outcomes(
    task: Task, numbers: Sequence[int], jobs: int, budget: Budget
) -> Generator[Outcome | Idle, None, None]:
    """Outcomes as they arrive. A worker that dies is replaced, and its shard retried."""
    from calsynth.jobs.children import Child, Inbox

    waiting, inbox = deque(numbers), Inbox()
    running: dict[Child, int] = {}
    deaths: Counter[int] = Counter()

    def give_next_shard(child: Child) -> None:
        running[child] = waiting.popleft()
        child.order(running[child])

    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                give_next_shard(Child(partial(_run_as_ordered, task, budget), inbox))
            if not (arrival := inbox.get(min(HEARTBEAT_SECONDS, budget.remaining))):
                yield Idle()
                continue
            child, message = arrival
            if isinstance(message, Ended):
                child.kill()
                number = running.pop(child)
                deaths[number] += 1
                if deaths[number] < _TRIES:
                    waiting.appendleft(number)
                else:
                    yield Failed(number, CalsynthError(f"{message.error}, in the last of {_TRIES} tries"))
                continue
            if not isinstance(message, Yielded):
                if waiting:
                    give_next_shard(child)  # First, so that it works while the ledger is written.
                else:
                    child.release()
                    del running[child]
            yield message
    finally:
        for child in running:
            child.kill()


def _run_as_ordered(task: Task, budget: Budget, numbers: Iterator[int]) -> Iterator[Outcome]:
    for number in numbers:
        yield from outcomes_of(task, number, budget)
