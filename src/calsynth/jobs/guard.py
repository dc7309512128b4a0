"""A small process that cleans up after the one that started it, even if that one is ended by `kill -9`.

A worker cannot do this for itself, since a solver may keep its Python from running for hours. The guard is told of
each process and folder on its input, which the system closes when the owner ends in any way.
"""

import contextlib
import json
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil

MODULE = "calsynth.jobs.guard"


def runs_module(process: "psutil.Process", module: str) -> bool:
    import psutil

    with contextlib.suppress(psutil.Error):
        return process.cmdline()[-2:] == ["-m", module]
    return False


def kill_tree(pid: int) -> None:
    """Kills a process and all that it has started, but for guards, which have yet to remove its folders."""
    import psutil

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        try:
            process.suspend()  # Or it could start another child after they are listed.
            kill_children(process)
        finally:
            process.kill()


def kill_children(process: "psutil.Process") -> None:
    for child in process.children():
        if not runs_module(child, MODULE):
            kill_tree(child.pid)


def _keep_watch() -> None:
    """Each line says whether to clean up a process, given by its number, or a folder, given by its path."""
    watched: set[int | str] = set()
    for line in sys.stdin.buffer:
        is_watched, charge = json.loads(line)
        if is_watched:
            watched.add(charge)
        else:
            watched.discard(charge)
    for charge in watched:
        if isinstance(charge, int):
            kill_tree(charge)
    for charge in watched:
        if isinstance(charge, str):
            import shutil

            shutil.rmtree(charge, ignore_errors=True)


if __name__ == "__main__":
    _keep_watch()
