"""The command line. Each command is a thin call of a public function."""

import io
import os
import signal
import sys

from calsynth.cli.app import build_app
from calsynth.cli.output import Exit, abandon_stdout, complain
from calsynth.model.errors import CalsynthError, InputError, PlugInError


def main() -> None:
    # Being told to terminate should save the best result and stop the children, as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115 (it is None if the caller closed it)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Labels may lie outside the locale's alphabet.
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
