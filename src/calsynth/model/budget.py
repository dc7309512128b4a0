"""A time limit that long work polls."""

import math
import time

from calsynth.model.errors import CalsynthError, InputError


class OutOfTime(CalsynthError):
    """The time limit passed before the work was done."""


class Budget:
    """Starts its clock when made. The kernel calls `check` many times a second."""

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
        return max(0.0, self._limit - self.elapsed)

    def check(self) -> None:
        if not self.remaining:
            raise OutOfTime(f"the time limit of {self._limit:g} s has passed")


UNLIMITED = Budget()
