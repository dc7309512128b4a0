"""Worker processes. Starting one takes a good part of a second, so they rest between jobs and are used again."""

import atexit
import contextlib
import os
import subprocess
import threading
import time

from calsynth.jobs import messages
from calsynth.jobs.launching import end, import_path, in_forked_copies, launch_module
from calsynth.jobs.messages import Kind

# Waiting longer than this for a worker that is leaving its last job is slower than starting another.
_START_SECONDS = 0.3


class Worker:
    def __init__(self) -> None:
        self._import_path, self._started_at = import_path(), time.time()
        self._process = launch_module(messages.WORKER_MODULE, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._has_greeted = False
        self._killing = threading.Lock()
        self._editable_files: list[str] = []
        self._resting_since = 0.0

    def send(self, kind: Kind, body: bytes = b"") -> None:
        with contextlib.suppress(OSError, ValueError):  # It is dead, which `receive` reports.
            messages.send(self._input, kind, body)

    def receive(self) -> tuple[Kind, bytes]:
        """Raises `EOFError` if the worker is dead."""
        try:
            if not self._has_greeted:
                self._has_greeted = any(line.endswith(messages.GREETING) for line in self._output)
            return messages.receive(self._output)
        except (OSError, ValueError) as error:
            raise EOFError from error

    def kill(self) -> int:
        """With all that it has started. Gives its exit code."""
        with self._killing:
            code = end(self._process)
            with contextlib.suppress(OSError):
                self._input.close()
            self._output.close()
        POOL.remove(self)
        return code

    def rest(self, editable_files: list[str]) -> None:
        self._editable_files, self._resting_since = editable_files, time.time()

    def is_usable(self) -> bool:
        """Whether it is sure to be there for the next job, and has the code that a new worker would import."""
        may_leave_soon = time.time() - self._resting_since > messages.IDLE_SECONDS / 2
        if may_leave_soon or self._process.poll() is not None or self._import_path != import_path():
            return False
        try:
            return all(os.path.getmtime(file) < self._started_at for file in self._editable_files)
        except OSError:
            return False

    def cpu_seconds(self) -> float:
        import psutil

        with contextlib.suppress(psutil.Error):
            return float(sum(psutil.Process(self._process.pid).cpu_times()[:4]))
        return 0.0


class _Pool:
    """All the workers of this process. Any thread may use it."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._all: set[Worker] = set()
        self._stopping: set[Worker] = set()
        self._resting: list[Worker] = []

    def take(self) -> Worker:
        while worker := self._take_resting():
            if worker.is_usable():
                return worker
            worker.kill()
        worker = Worker()
        with self._changed:
            self._all.add(worker)
        return worker

    def expect(self, worker: Worker) -> None:
        """It has been asked to stop its job, and will soon be put back or killed."""
        with self._changed:
            self._stopping |= self._all & {worker}

    def put_back(self, worker: Worker) -> None:
        with self._changed:
            self._stopping.discard(worker)
            self._resting.append(worker)
            self._changed.notify_all()

    def remove(self, worker: Worker) -> None:
        with self._changed:
            self._all.discard(worker)
            self._stopping.discard(worker)
            self._resting = [other for other in self._resting if other is not worker]
            self._changed.notify_all()

    def kill_all(self) -> None:
        for worker in self._workers():
            worker.kill()

    def cpu_seconds(self) -> float:
        """Of the living workers. The system adds a child's time to its parent's only when it has ended."""
        return sum(worker.cpu_seconds() for worker in self._workers())

    def disown(self) -> None:
        _disowned.extend(self._all)
        self._changed, self._all, self._stopping, self._resting = threading.Condition(), set(), set(), []

    def _workers(self) -> list[Worker]:
        with self._changed:
            return list(self._all)

    def _take_resting(self) -> Worker | None:
        with self._changed:
            self._changed.wait_for(lambda: self._resting or not self._stopping, _START_SECONDS)
            return self._resting.pop() if self._resting else None


# A forked copy keeps the original's workers here, since collecting them would close pipes that threads have locked.
_disowned: list[Worker] = []

POOL = _Pool()
atexit.register(POOL.kill_all)
in_forked_copies(POOL.disown)
