"""The program of a worker. It runs one job after another, and passes on what each yields and prints."""

import contextlib
import inspect
import io
import os
import pickle
import queue
import sys
import threading
import traceback
from collections.abc import Iterator
from typing import Any, NoReturn

from calsynth.jobs import guard, messages
from calsynth.jobs.handover import unpack
from calsynth.jobs.messages import Ended, Kind, pickled
from calsynth.model.budget import CALLED_OFF
from calsynth.model.errors import CalsynthError

# Python seldom gives memory back, so a worker that has grown beyond this is not kept for another job.
_MOST_RESTING_BYTES = 512 << 20


class _Parent:
    """The pipes to the parent. They are moved off the standard streams, which a solver may read or write."""

    def __init__(self) -> None:
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        self._output.write(messages.GREETING)
        self._writing = threading.RLock()
        self._arrived: queue.SimpleQueue[tuple[Kind, bytes]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, name=messages.OUR_THREAD, daemon=True).start()

    def send(self, kind: Kind, value: object) -> None:
        body = pickled(value)
        try:
            with self._writing:
                messages.send(self._output, kind, body)
        except OSError:
            _leave()

    def jobs(self) -> Iterator[bytes]:
        with contextlib.suppress(queue.Empty):
            while True:
                kind, body = self._arrived.get(timeout=messages.IDLE_SECONDS)
                if kind == Kind.JOB:  # Anything else was meant for a job that had already ended.
                    yield body

    def orders(self) -> Iterator[Any]:
        while True:
            kind, body = self._arrived.get()
            if kind != Kind.ORDER:
                return
            yield pickle.loads(body)

    def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                kind, body = messages.receive(self._input)
                if kind == Kind.STOP:
                    CALLED_OFF.set()
                elif kind == Kind.JOB:
                    CALLED_OFF.clear()
                self._arrived.put((kind, body))
        _leave()


class _Printed(io.RawIOBase):
    """Has the parent print the text, so that it shows in a notebook's cell too."""

    def __init__(self, parent: _Parent, stream: str) -> None:
        self._parent, self._stream = parent, stream

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: Any) -> int:
        self._parent.send(Kind.PRINTED, (self._stream, bytes(data).decode(errors="replace")))
        return len(data)


def _serve() -> NoReturn:
    parent = _Parent()
    for stream in ("stdout", "stderr"):
        binary = io.BufferedWriter(_Printed(parent, stream))
        setattr(sys, stream, io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n", line_buffering=True))
    for job in parent.jobs():
        ended = _run(job, parent)
        sys.stdout.flush()
        sys.stderr.flush()
        os.chdir(os.sep)  # Windows cannot remove a folder that a process is in.
        parent.send(Kind.ENDED, (_is_fit_for_more(), _editable_files(), pickled(ended)))
    _leave()


def _run(job: bytes, parent: _Parent) -> Ended:
    try:
        items = unpack(job)(parent.orders())
        for item in items:
            parent.send(Kind.ITEM, item)
            if CALLED_OFF.is_set():
                break
        if inspect.isgenerator(items):
            items.close()
    except CalsynthError as error:
        return Ended(error)
    except MemoryError:
        return Ended(CalsynthError("the search ran out of memory"))
    except Exception:
        return Ended(CalsynthError(f"the search failed:\n{traceback.format_exc().rstrip()}"))
    return Ended()


def _is_fit_for_more() -> bool:
    """Not if the job has left a thread or a program running: the parent then kills the worker, and those with it."""
    import psutil

    process = psutil.Process()
    has_threads = any(thread.name not in ("MainThread", messages.OUR_THREAD) for thread in threading.enumerate())
    ours = (guard.MODULE, messages.WORKER_MODULE)
    has_programs = any(not any(guard.runs_module(child, module) for module in ours) for child in process.children())
    return not has_threads and not has_programs and process.memory_info().rss <= _MOST_RESTING_BYTES


def _editable_files() -> list[str]:
    """The loaded modules that are not part of the Python installation. If one is edited, this worker is out of date."""
    files = (vars(module).get("__file__") for module in list(sys.modules.values()) if inspect.ismodule(module))
    installed = (os.path.join(sys.prefix, ""), os.path.join(sys.base_prefix, ""))
    return [file for file in files if isinstance(file, str) and not file.startswith(installed)]


def _leave() -> NoReturn:
    try:
        import psutil

        guard.kill_children(psutil.Process())
    finally:
        os._exit(0)


if __name__ == "__main__":
    try:
        _serve()
    except SystemExit as ending:  # A plug-in's `sys.exit`, which must not wait for the thread that listens.
        os._exit(ending.code if isinstance(ending.code, int) else 1)
