"""Outside programs and their scratch files, neither of which outlasts the work, however that ends."""

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from calsynth.jobs.processes import HEARTBEAT_SECONDS, KILL_GROUP, release_guard, start_guard
from calsynth.model.budget import Budget


@contextlib.contextmanager
def running(command: Sequence[str], log: IO[bytes], handles: Sequence[int] = ()) -> Iterator["subprocess.Popen[bytes]"]:
    """Starts a program that prints to `log` and inherits `handles`. It and its children are killed after the block."""
    guard, program = start_guard(KILL_GROUP), None
    try:
        program = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, pass_fds=handles, process_group=guard.pid
        )
        yield program
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(guard.pid, signal.SIGKILL)
        release_guard(guard)
        if program:
            program.wait()


def wait_for(program: "subprocess.Popen[bytes]", budget: Budget) -> None:
    """Raises `OutOfTime` if the budget ends before the program does."""
    while program.poll() is None:
        budget.check()
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.wait(HEARTBEAT_SECONDS)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is removed even if this process is killed, which is how time limits are kept."""
    folder = tempfile.mkdtemp(prefix="calsynth-")
    guard = start_guard('command -p rm -rf -- "$1"', folder)
    try:
        yield Path(folder)
    finally:
        release_guard(guard)
