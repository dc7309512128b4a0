"""A time limit that long work polls."""

import contextlib
import math
import threading
import time
from collections.abc import Iterator

from calsynth.model.errors import CalsynthError, InputError


class OutOfTime(CalsynthError):
    """The time limit passed before the work was done."""


CALLED_OFF = threading.Event()
"""Set in a worker process whose job is no longer wanted. Every budget of that process is then spent."""


class Budget:
    """Starts its clock when made. The kernel calls `check` many times a second.

    A copy in another process of the same machine ends at the same moment, since they share the monotonic clock.
    """

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not seconds >= 0:
            raise InputError(f"the time limit must be zero or more seconds, not {seconds}")
        self._start = time.monotonic()
        self._limit = math.inf if seconds is None else seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        """Seconds left: infinite without a limit, and never negative."""
        return 0.0 if CALLED_OFF.is_set() else max(0.0, self._limit - self.elapsed)

    def check(self) -> None:
        if not self.remaining:
            raise OutOfTime("the time limit has passed")

    @contextlib.contextmanager
    def at_most_cpu(self, seconds: float) -> Iterator["Budget"]:
        """A part of this budget, for work that may be left undone: the block ends quietly when the part is spent.

        It counts processor time, so that the load on the machine does not change what gets done.
        """
        with contextlib.suppress(_Spent):
            yield _Part(self, seconds)


class _Spent(Exception):
    pass


class _Part(Budget):
    def __init__(self, whole: Budget, seconds: float) -> None:
        super().__init__(whole.remaining)
        self._whole, self._end = whole, time.process_time() + seconds

    def check(self) -> None:
        self._whole.check()
        if time.process_time() > self._end:
            raise _Spent


UNLIMITED = Budget()
