"""Work that keeps what it has when it is stopped."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from calsynth.model.budget import OutOfTime


@dataclass
class Stop:
    interrupted: bool = False
    note: str = ""
    """What the work said of itself as it was stopped."""


@contextlib.contextmanager
def stoppable() -> Iterator[Stop]:
    """Ends the block quietly at a time limit or Ctrl-C, and tells afterwards whether it was the latter."""
    stop = Stop()
    try:
        yield stop
    except (OutOfTime, KeyboardInterrupt) as cause:
        stop.interrupted, stop.note = isinstance(cause, KeyboardInterrupt), " ".join(getattr(cause, "__notes__", ()))
