"""Work in child processes, which can be stopped at any moment together with whatever they started.

Solvers cannot all be interrupted from within, so only a child gives a hard time limit. Children are forked, which
lets them see encodings registered in the parent.
"""

import contextlib
import os
import signal
import subprocess
import sys
import traceback
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection, Pipe, wait
from typing import Any, Generic, TypeVar

from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError

T = TypeVar("T")

HEARTBEAT_SECONDS = 0.2
"""The longest wait for a result, after which progress is shown and the clock is read."""

KILL_GROUP = "kill -s KILL 0"
_guards: set["subprocess.Popen[bytes]"] = set()


def start_guard(last_act: str, *arguments: str) -> "subprocess.Popen[bytes]":
    """A shell that leads a new process group, and runs `last_act` when it is released or this process ends.

    It waits for the end of its input, so it notices even a SIGKILL.
    """
    command, quiet = ["/bin/sh", "-c", f"read line; {last_act}", "guard", *arguments], subprocess.DEVNULL
    guard = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, process_group=0)
    _guards.add(guard)
    return guard


def release_guard(guard: "subprocess.Popen[bytes]") -> None:
    _guards.discard(guard)
    guard.communicate()


@dataclass(frozen=True)
class Ended:
    """A child's last message."""

    error: CalsynthError | None = None


class Child(Generic[T]):
    """Runs a generator in a process group of its own, where a terminal's Ctrl-C does not reach it."""

    def __init__(self, work: Callable[[], Iterable[T]]) -> None:
        sys.stdout.flush()
        sys.stderr.flush()
        parent, self._reaped = os.getpid(), False
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            self._guard = start_guard(KILL_GROUP)
            self.connection, writer = Pipe(duplex=False)
            with writer:
                self.pid = os.fork()
                if not self.pid:
                    try:
                        self.connection.close()
                        _detach(parent, self._guard.pid, blocked)
                        _serve(work, writer)
                    finally:
                        os._exit(0)
            with contextlib.suppress(OSError):
                os.setpgid(self.pid, self._guard.pid)  # The child does the same; whichever is first closes the gap.
        finally:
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
            os.killpg(self._guard.pid, signal.SIGKILL)
        release_guard(self._guard)
        self.connection.close()
        return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def race(runners: Sequence[Callable[[], Iterable[T]]], budget: Budget) -> Generator[T | Ended | None, None, None]:
    """Items as they arrive, `Ended` for each runner that ends, and None while all are quiet.

    Raises `OutOfTime` at the time limit. However it ends, no child is left.
    """
    with contextlib.ExitStack() as stack:
        children = []
        for runner in runners:
            children.append(child := Child(runner))
            stack.callback(child.stop)
        while children:
            budget.check()
            ready = wait([child.connection for child in children], min(HEARTBEAT_SECONDS, budget.remaining))
            if not ready:
                yield None
            for child in [child for child in children if child.connection in ready]:
                message = child.receive()
                if isinstance(message, Ended):
                    children.remove(child)
                    child.stop()
                yield message


def from_child(work: Callable[[], Iterable[T]], budget: Budget) -> Generator[T, None, None]:
    """All that the work yields, under a hard time limit. Its error is raised here."""
    with contextlib.closing(race([lambda: ((item,) for item in work())], budget)) as messages:
        for message in messages:
            if isinstance(message, tuple):  # Wrapped, since an item may be None too.
                yield message[0]
            elif message and message.error:
                raise message.error


def in_child(work: Callable[[], T], budget: Budget) -> T:
    """The work's result or error, under a hard time limit."""
    with contextlib.closing(from_child(lambda: [work()], budget)) as results:
        return next(results)


def _let_go_of_guards() -> None:
    """A forked process must not keep its parent's guards waiting."""
    while _guards:
        guard = _guards.pop()
        assert guard.stdin
        guard.stdin.close()
        guard.returncode = 0  # It is not this process's to wait for.


os.register_at_fork(after_in_child=_let_go_of_guards)


def _detach(parent: int, group: int, signal_mask: Iterable[int]) -> None:
    os.setpgid(0, group)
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
