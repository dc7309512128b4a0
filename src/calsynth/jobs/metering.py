"""The CPU time and the memory of this process's workers, by calls that Linux, macOS and Windows all have."""

import contextlib
import time

import psutil

from calsynth.jobs import guard

# Listing a process's children reads the whole process table, which takes milliseconds.
_LISTING_SECONDS = 0.1
# Not every system tells a process that sleeps from one that waits for a core. But the second gets some CPU time in any
# second, even with dozens of rivals, so a stretch with next to none is taken for sleep.
_STRETCH_SECONDS = 1.0
_LEAST_SHARE_WHEN_AWAKE = 0.015


class Meter:
    """Measures from the moment it is made, and sees only what is there when `read` is called."""

    def __init__(self) -> None:
        self.cpu_seconds = 0.0
        """Of this process and all that it has started."""
        self.asleep_seconds = 0.0
        """In which those that it has started did next to nothing."""
        self.peak_bytes = 0
        """The most resident memory that they had together."""
        self._processes = _descendants()
        self._own_times: dict[psutil.Process, float] = {}
        self._their_cpu = 0.0
        self._read_processes()
        self._their_start, self._our_start = self._their_cpu, time.process_time()
        self._listed_at = time.monotonic()
        self._stretch_start = self._listed_at, self._their_cpu

    def read(self) -> None:
        started, now = time.process_time(), time.monotonic()
        if now - self._listed_at >= _LISTING_SECONDS:
            self._processes, self._listed_at = _descendants(), now
        self._read_processes()
        since, cpu_then = self._stretch_start
        if (length := now - since) >= _STRETCH_SECONDS:
            if self._their_cpu - cpu_then < _LEAST_SHARE_WHEN_AWAKE * length:
                self.asleep_seconds += length
            self._stretch_start = now, self._their_cpu
        self._our_start += time.process_time() - started  # Measuring is not the work that is measured.
        self.read_own_time()

    def read_own_time(self) -> None:
        """Leaves out what the others have done since the last `read`, such as searching on after their answer."""
        self.cpu_seconds = self.our_cpu_seconds + self._their_cpu - self._their_start

    @property
    def our_cpu_seconds(self) -> float:
        return time.process_time() - self._our_start

    def _read_processes(self) -> None:
        resident, with_ended_children = 0, 0.0
        for process in self._processes:
            with contextlib.suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                self._own_times[process] = times.user + times.system
                with_ended_children += sum(times[:4])
                resident += process.memory_info().rss
        # Linux adds the time of an ended child to its parent's. Elsewhere, only the child's last reading is known.
        self._their_cpu = max(self._their_cpu, with_ended_children, sum(self._own_times.values()))
        self.peak_bytes = max(self.peak_bytes, resident)


def _descendants() -> list[psutil.Process]:
    return [child for child in psutil.Process().children(recursive=True) if not guard.runs_module(child, guard.MODULE)]
