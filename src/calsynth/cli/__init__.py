"""The command line. A command reads its flags, calls a public function, and shows the result."""

import atexit
import io
import os
import signal
import sys
import warnings
from functools import cache
from typing import Any

from calsynth.cli.app import build_app
from calsynth.cli.output import Exit, abandon_stdout, complain
from calsynth.model.errors import CalsynthError, InputError, InputWarning, PlugInError


def _show_input_warnings_plainly() -> None:
    """Once each, and without the line of source that Python would add."""
    show_usually, say_once = warnings.showwarning, cache(complain)

    def show(message: Warning | str, *details: Any, **named: Any) -> None:
        if isinstance(message, InputWarning):
            say_once(str(message))
        else:
            show_usually(message, *details, **named)

    warnings.showwarning = show


def _ignore_signals() -> None:
    """Once the command has ended, Ctrl-C could only keep its workers from being stopped."""
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, signal.SIG_IGN)


def main() -> None:
    # Being told to terminate should save the best result and stop the children, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115 (it is None if the caller closed it)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Labels may lie outside the locale's alphabet.
    _show_input_warnings_plainly()
    try:
        build_app(sys.argv[1:])(prog_name="calsynth")
    except CalsynthError as error:
        complain(str(error))
        sys.exit(Exit.BAD_INPUT if isinstance(error, InputError | PlugInError) else Exit.UNKNOWN)
    except MemoryError:
        complain("out of memory")
        sys.exit(Exit.UNKNOWN)
    except KeyboardInterrupt:
        sys.exit(Exit.INTERRUPTED)
    except OSError as error:
        complain(f"{error.filename or 'output'}: {error.strerror or error}")
        abandon_stdout()
        sys.exit(Exit.BAD_INPUT)
    finally:
        atexit.register(_ignore_signals)  # The last to be registered runs first.
