"""Results on stdout or in a file; errors on stderr."""

import enum
import os
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar

from rich.console import Console
from rich.text import Text
from typer import Option

from calsynth.cli.keeping import Extent, extent_of, place_for
from calsynth.model.errors import InputError
from calsynth.model.records import format_json, save_json
from calsynth.model.results import Stored
from calsynth.render.terminal import printable


class Exit(enum.IntEnum):
    DONE = 0
    NONE = 1
    BAD_INPUT = 2
    UNKNOWN = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def exit_code(status: str, interrupted: bool = False) -> Exit:
    return Exit.INTERRUPTED if interrupted else {"found": Exit.DONE, "none": Exit.NONE}.get(status, Exit.UNKNOWN)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means `none`.


@cache
def console() -> Console:
    return _Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def abandon_stdout() -> None:
    """After a failed write, or the flush at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(message: str) -> None:
    print(f"calsynth: {printable(message)}", file=sys.stderr)


Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


@dataclass(frozen=True)
class Output:
    heading: ClassVar = "Output"

    json: Json = False
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Also save the JSON here.")] = None

    def report(self, result: Stored | Mapping[str, Any], *lines: str | Text | Iterator[str | Text]) -> None:
        """Prints the result as JSON, or the lines. If the file cannot be saved, the JSON is printed in any case."""
        record: Mapping[str, Any] = {}
        if self.json or self.output:
            record = result.record() if isinstance(result, Stored) else result
        unsaved = self.output is not None
        try:
            if self.output:
                save_json(record, safe_place(self.output, extent_of(record)))
                unsaved = False
        finally:
            for part in () if self.json else lines:
                for line in part if isinstance(part, Iterator) else [part]:
                    _print_line(line)
            if self.json or unsaved:
                _print_json(record)


def safe_place(path: Path, extent: Extent) -> Path:
    """Where to save what a run reached. If that is not `path`, it says so."""
    place = place_for(path, extent)
    if place != path:
        complain(f"{path} may hold more than this unsettled run, so it is kept, and the new result goes to {place}")
    return place


def _print_line(line: str | Text) -> None:
    if isinstance(line, Text) and console().color_system:
        console().print(line)
    else:  # Without a background colour, the space that pads a row's last cell shows nothing.
        print("\n".join(map(str.rstrip, printable(str(line)).split("\n"))), flush=True)


def _print_json(record: Mapping[str, Any]) -> None:
    """In UTF-8, whatever the locale."""
    sys.stdout.buffer.write(format_json(record).encode(errors="backslashreplace") + b"\n")
    sys.stdout.flush()


def check_writable(path: Path) -> None:
    """Lets a long search fail before it starts, not after."""
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a directory")
    if not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: there is no directory {path.parent}")
    if not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
