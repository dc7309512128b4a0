"""Outside programs and their scratch files, neither of which outlasts the work, however that ends."""

import contextlib
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from calsynth.jobs.launching import Process, end, forget, launch, watch
from calsynth.jobs.processes import HEARTBEAT_SECONDS
from calsynth.model.budget import Budget


@contextlib.contextmanager
def running(command: Sequence[str], log: IO[bytes], complaints: IO[bytes] | None = None) -> Iterator[Process]:
    """Starts a program, which is killed after the block with its children. Without `complaints`, all goes to `log`."""
    program = launch(command, stdin=subprocess.DEVNULL, stdout=log, stderr=complaints or log)
    try:
        yield program
    finally:
        end(program)


def wait_for(program: Process, budget: Budget) -> None:
    """Raises `OutOfTime` if the budget ends before the program does."""
    while program.poll() is None:
        budget.check()
        with contextlib.suppress(subprocess.TimeoutExpired):
            program.wait(HEARTBEAT_SECONDS)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is removed even if this process is killed, which is how time limits are kept."""
    folder = tempfile.mkdtemp(prefix="calsynth-")
    try:
        watch(folder)
        yield Path(folder)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        forget(folder)
