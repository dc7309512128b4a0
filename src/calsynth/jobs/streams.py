"""A list of independent tasks, shared between processes, whose results are wanted as they come."""

import contextlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from calsynth.jobs.children import Ended
from calsynth.jobs.race import race, usable_cores
from calsynth.model.budget import Budget
from calsynth.model.limits import check_positive

T = TypeVar("T")
R = TypeVar("R")


def streams(
    work: Callable[[T], Iterable[R]], items: Sequence[T], jobs: int | None, budget: Budget
) -> Generator[tuple[int, R], None, None]:
    """Everything that `work` yields for each item, with the item's index. A task's error is raised here."""
    check_positive(jobs, "--jobs")
    jobs = min(jobs or usable_cores(), len(items))

    def share(first: int) -> Iterator[tuple[int, R]]:
        return ((index, result) for index in range(first, len(items), jobs) for result in work(items[index]))

    with contextlib.closing(race([partial(share, first) for first in range(jobs)], budget)) as messages:
        for message in messages:
            if isinstance(message, tuple):
                yield message
            elif isinstance(message, Ended) and message.error:
                raise message.error
