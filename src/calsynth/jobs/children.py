"""A job in a worker process, as its parent sees it."""

import contextlib
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from calsynth.jobs.handover import Work, pack
from calsynth.jobs.messages import OUR_THREAD, Ended, Kind, pickled
from calsynth.jobs.workers import POOL
from calsynth.model.errors import CalsynthError

# How long a job that is no longer wanted may take to notice. Then it is killed, and the next job needs a new worker.
_STOPPING_SECONDS = 1.0
# A job that yields faster than its parent reads is held up once it is this many messages ahead.
_MOST_UNREAD = 64


class Child:
    """Starts the work at once. Its messages go to the inbox. Call `release` or `kill` when they are not wanted."""

    def __init__(self, work: Work, inbox: "Inbox") -> None:
        job = pack(work)
        self._inbox, self._room = inbox, threading.Semaphore(_MOST_UNREAD)
        self.is_wanted = True
        self._has_ended = threading.Event()
        self._is_reusable = False
        self._worker = POOL.take()
        try:
            self._worker.send(Kind.JOB, job)
            _in_background(self._read)
        except BaseException:
            self._worker.kill()
            raise

    def order(self, value: object) -> None:
        self._worker.send(Kind.ORDER, pickled(value))

    def release(self) -> None:
        """Asks the job to stop, and returns at once. The worker is kept if the job obeys soon, and killed if not."""
        if not self._stop_listening():
            return
        if self._has_ended.is_set():
            self._retire()
        else:
            self._worker.send(Kind.STOP)
            POOL.expect(self._worker)
            _in_background(self._retire)

    def kill(self) -> None:
        if self._stop_listening():
            self._worker.kill()

    def mark_read(self) -> None:
        self._room.release()

    def _stop_listening(self) -> bool:
        """False if that was done before, in which case the worker may have another job by now."""
        was_wanted, self.is_wanted = self.is_wanted, False
        self._room.release()
        return was_wanted

    def _retire(self) -> None:
        if self._has_ended.wait(_STOPPING_SECONDS) and self._is_reusable:
            POOL.put_back(self._worker)
        else:
            self._worker.kill()

    def _read(self) -> None:
        """Runs in a thread, since Windows cannot wait for several pipes at once."""
        try:
            kind, body = self._worker.receive()
            while kind != Kind.ENDED:
                if self.is_wanted:
                    self._room.acquire()
                    self._inbox.put(self, kind, body)
                kind, body = self._worker.receive()
            self._is_reusable, editable_files, body = pickle.loads(body)
            self._worker.rest(editable_files)
        except EOFError:
            body = pickled(Ended(CalsynthError(f"the search process {_cause_of_death(self._worker.kill())}")))
        self._has_ended.set()
        self._inbox.put(self, Kind.ENDED, body)


class Inbox:
    """The messages of any number of children, in the order of their arrival."""

    def __init__(self) -> None:
        self._messages: queue.SimpleQueue[tuple[Child, Kind, bytes]] = queue.SimpleQueue()

    def put(self, child: Child, kind: Kind, body: bytes) -> None:
        self._messages.put((child, kind, body))

    def get(self, seconds: float) -> tuple[Child, Any] | None:
        """A child with its next item or its `Ended`. None if the time has passed, or if a child has only printed."""
        try:
            child, kind, body = self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        child.mark_read()
        if not child.is_wanted:
            return None
        message = pickle.loads(body)
        if kind != Kind.PRINTED:
            return child, message
        stream, text = message
        print(text, end="", file=getattr(sys, stream), flush=True)
        return None


def _in_background(function: Callable[[], None]) -> None:
    threading.Thread(target=function, name=OUR_THREAD, daemon=True).start()


def _cause_of_death(exit_code: int) -> str:
    with contextlib.suppress(ValueError):
        return f"was killed by {signal.Signals(-exit_code).name}"
    return f"ended with status {exit_code}"
