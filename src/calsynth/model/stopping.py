"""Work that keeps what it has when it is stopped."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from calsynth.model.budget import OutOfTime


@dataclass
class Stop:
    interrupted: bool = False


@contextlib.contextmanager
def stoppable() -> Iterator[Stop]:
    """Ends the block quietly at a time limit or Ctrl-C, and tells afterwards whether it was the latter."""
    stop = Stop()
    try:
        yield stop
    except OutOfTime:
        pass
    except KeyboardInterrupt:
        stop.interrupted = True
