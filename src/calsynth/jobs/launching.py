"""Starts processes that a terminal's Ctrl-C does not reach, and that do not outlive this one."""

import atexit
import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from calsynth.jobs import guard

Process: TypeAlias = "subprocess.Popen[bytes]"

_OWN_GROUP_ON_WINDOWS = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


def launch(command: Sequence[str], **arguments: Any) -> Process:
    """Takes the arguments of `subprocess.Popen`. Pass the process to `end` afterwards, even if it has ended."""
    process = _detached(command, **arguments)
    watch(process.pid)
    return process


def launch_module(module: str, **arguments: Any) -> Process:
    return launch(_python_running(module), env=_with_our_imports(), **arguments)


def end(process: Process) -> int:
    """Kills the process with all that it has started, and gives its exit code."""
    if process.poll() is None:
        guard.kill_tree(process.pid)
    code = process.wait()
    forget(process.pid)
    return code


def watch(charge: int | str) -> None:
    """If this process ends first, the process with this number is killed, or the folder at this path is removed."""
    _guard.tell(True, charge)


def forget(charge: int | str) -> None:
    _guard.tell(False, charge)


def import_path() -> list[str]:
    """`sys.path`, in a form that does not depend on the current directory."""
    try:
        return [os.path.abspath(entry) for entry in sys.path]
    except FileNotFoundError:  # The current directory has been removed.
        return [entry for entry in sys.path if os.path.isabs(entry)]


def in_forked_copies(start_afresh: Callable[[], None]) -> None:
    """calsynth never forks, but its caller may. The copy must leave the original's processes alone."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start_afresh)


def _detached(command: Sequence[str], **arguments: Any) -> Process:
    """In a group of its own, which Ctrl-C does not reach.

    It stays in our session, since Linux shares the cores among sessions, and would ignore `nice` between two.
    """
    return subprocess.Popen(command, process_group=0, creationflags=_OWN_GROUP_ON_WINDOWS, **arguments)


def _python_running(module: str) -> list[str]:
    return [sys.executable, "-P", *(f"-W{option}" for option in sys.warnoptions), "-m", module]


def _with_our_imports() -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": os.pathsep.join(import_path())}


class _Guard:
    """This process's guard, which is started when it is first needed."""

    def __init__(self) -> None:
        self._process: Process | None = None
        self._lock = threading.Lock()

    def tell(self, is_watched: bool, charge: int | str) -> None:
        with self._lock:
            if self._process is None and is_watched:
                streams = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
                self._process = _detached(_python_running(guard.MODULE), env=_with_our_imports(), bufsize=0, **streams)
            if self._process and self._process.stdin:
                with contextlib.suppress(OSError):  # Work can go on if someone has killed the guard.
                    self._process.stdin.write(json.dumps([is_watched, charge]).encode() + b"\n")

    def release(self) -> None:
        with self._lock:
            if self._process:
                self._process.communicate()
            self._process = None

    def disown(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            self._process.returncode = 0  # It is not this process's to wait for.
        self._process, self._lock = None, threading.Lock()


_guard = _Guard()
atexit.register(_guard.release)
in_forked_copies(_guard.disown)
