"""Live progress on stderr."""

import contextlib
import shutil
import sys
import time
from collections.abc import Iterator, Mapping

from calsynth.model.progress import Progress
from calsynth.render.terminal import printable

_ERASE_LINE = "\r\x1b[K"


@contextlib.contextmanager
def live_progress() -> Iterator[Progress]:
    """One line that a terminal keeps rewriting; elsewhere, a line every ten seconds."""
    terminal = sys.stderr.isatty()
    start = last_shown = time.monotonic()

    def show(figures: Mapping[str, object]) -> None:
        nonlocal last_shown
        if (now := time.monotonic()) - last_shown < (0.1 if terminal else 10):
            return
        last_shown = now
        parts = (f"{name.replace('_', ' ')} {value}" for name, value in figures.items())
        line = printable(", ".join([f"{now - start:.0f} s", *parts]))
        sys.stderr.write(_ERASE_LINE + line[: shutil.get_terminal_size().columns - 1] if terminal else line + "\n")
        sys.stderr.flush()

    try:
        yield show
    finally:
        if terminal:
            sys.stderr.write(_ERASE_LINE)
            sys.stderr.flush()
