"""Ctrl-C while PySAT runs in the command's own process."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def pysat_interruptible() -> Iterator[None]:
    """PySAT catches Ctrl-C itself and raises an error of its own. This turns that back into `KeyboardInterrupt`."""
    import pysolvers

    handler = signal.getsignal(signal.SIGINT)
    try:
        yield
    except pysolvers.error as error:
        if "keyboard interrupt" not in str(error).lower():
            raise
        # PySAT jumps out of its handler, which stays installed, with the signal blocked.
        signal.signal(signal.SIGINT, handler)
        if hasattr(signal, "pthread_sigmask"):  # Windows blocks no signals.
            signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
        raise KeyboardInterrupt from None
