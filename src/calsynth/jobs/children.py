"""Child processes that can be stopped at any moment, together with whatever they started.

Solvers cannot all be interrupted from within, so only a child gives a hard time limit. Children are forked, which
lets them see encodings registered in the parent.
"""

import contextlib
import ctypes
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe
from typing import Any, Generic, TypeVar

from calsynth.model.errors import CalsynthError

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Ended:
    """A child's last message."""

    error: CalsynthError | None = None


class Child(Generic[T]):
    """Runs a generator in a process group of its own, where a terminal's Ctrl-C does not reach it."""

    def __init__(self, work: Callable[[], Iterable[T]]) -> None:
        self.connection, writer = Pipe(duplex=False)
        self._reaped = False
        parent = os.getpid()
        sys.stdout.flush()
        sys.stderr.flush()
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self.pid = os.fork()
            if not self.pid:
                try:
                    self.connection.close()
                    _detach(parent, blocked)
                    _serve(work, writer)
                finally:
                    os._exit(0)
            with contextlib.suppress(OSError):
                os.setpgid(self.pid, self.pid)  # The child does the same; whichever is first closes the gap.
        finally:
            writer.close()
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def receive(self) -> T | Ended:
        """The next item. Call it when `connection` is ready."""
        try:
            message: T | Ended = self.connection.recv()
        except (EOFError, OSError):
            code = self.stop()
            cause = f"was killed by {signal.Signals(-code).name}" if code < 0 else f"ended with status {code}"
            return Ended(CalsynthError(f"the search process {cause}"))
        return message

    def stop(self) -> int:
        """Kills the child's whole group, and returns the child's exit code."""
        if self._reaped:
            return 0
        self._reaped = True
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.connection.close()
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def die_with_parent() -> None:
    """On Linux, has this process killed when its parent ends, even by a signal that cannot be caught."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _detach(parent: int, signal_mask: Iterable[int]) -> None:
    os.setpgid(0, 0)
    die_with_parent()
    if os.getppid() != parent:
        os._exit(0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, signal_mask)


def _serve(work: Callable[[], Iterable[Any]], writer: "Connection[Any, Any]") -> None:
    error = None
    try:
        for item in work():
            writer.send(item)
    except CalsynthError as raised:
        error = raised
    except MemoryError:
        error = CalsynthError("the search ran out of memory")
    except Exception:
        error = CalsynthError(f"the search failed:\n{traceback.format_exc().rstrip()}")
    writer.send(Ended(error))
