"""Which files a command line reads and writes. They are found from the flags, so no command has to list its own."""

import glob
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calsynth.cli.output import check_writable
from calsynth.model.errors import InputError
from calsynth.model.files import is_database
from calsynth.model.library import builtin_sets
from calsynth.model.limits import MAX_CELLS

_READING_OPTIONS = {
    ("census", "--resume"),
    ("decode", "--proof"),
    ("pack", "--decode"),
    ("cut", "--font"),
    ("booklet", "--font"),
}
"""By command. Every other option that takes a path is taken to write it, which is the safe mistake for a new one."""

_MAY_BE_A_FILE = re.compile(r"FILE|SET|REGION")
"""In the help's placeholder for a text that is read, such as `NAME|FILE`."""


@dataclass(frozen=True)
class NamedFile:
    flag: str
    path: Path
    origin: str
    """How the command line names it, for messages."""


def check_named_files(context: Any) -> None:
    """Refuses an output that cannot be written, or that is also an input or another output, by any name."""
    inputs, outputs = _named_files(context)
    for output in outputs:
        check_writable(output.path)
        if output.flag != "--ledger" and is_database(output.path):
            raise InputError(f"{output.origin} would overwrite a ledger; name another file")
    outputs += [companion for output in outputs for companion in _companions(output, context)]
    read = [(file, _identity(file.path)) for file in inputs]
    written: dict[object, NamedFile] = {}
    for output in outputs:
        if (identity := _identity(output.path)) is None:
            continue
        if identity in written:
            raise InputError(f"{written[identity].origin} and {output.origin} are one file; name different files")
        written[identity] = output
        for file, its_identity in read:
            goes_on_in_place = (file.flag, output.flag) == ("--resume", "-o")
            if its_identity == identity and not goes_on_in_place:
                raise InputError(f"{output.origin} would overwrite the input {file.origin}; name another file")


def _named_files(context: Any) -> tuple[list[NamedFile], list[NamedFile]]:
    inputs, outputs = [], []
    for parameter in context.command.params:
        given = context.params.get(parameter.name)
        if given is None or parameter.metavar == "DIRECTORY":
            continue
        flag, is_option = parameter.opts[0], parameter.param_type_name == "option"
        for value in given if isinstance(given, list | tuple) else [given]:
            origin = f"{flag} {value}" if is_option else str(value)
            if parameter.type.name == "path":
                if is_option and (context.command.name, flag) not in _READING_OPTIONS:
                    outputs.append(NamedFile(flag, Path(value), origin))
                else:
                    inputs.append(NamedFile(flag, Path("/dev/stdin" if value == "-" else value), origin))
            elif isinstance(value, str) and (".py:" in value or _MAY_BE_A_FILE.search(parameter.metavar or "")):
                texts = {value, *value.split(",")} if (parameter.metavar or "").endswith(",…") else {value}
                inputs += [NamedFile(flag, path, origin) for text in texts for path in _file_behind(text)]
    return inputs, outputs


def _file_behind(text: str) -> Iterator[Path]:
    """The file that a path, a `FILE:N`, a `FILE.py:NAME` or a built-in name stands for, if any."""
    collection = re.sub(r"(?<=\.py):.*|:[0-9]+$", "", text)
    if os.path.exists(text):
        yield Path(text)
    elif os.path.exists(collection):
        yield Path(collection)
    elif builtin := builtin_sets().get(text.lower()):
        yield builtin


def _companions(output: NamedFile, context: Any) -> list[NamedFile]:
    """The further files that the command writes, under names that it makes from this one."""
    path, names = output.path, []
    if output.flag == "--ledger":
        if context.command.name == "fewest-pieces":
            names = [f"{path}.{pieces}" for pieces in range(1, MAX_CELLS + 1)]
        elif context.params.get("proof"):
            names = [f"{path}.proof"]
        names += [f"{os.path.realpath(ledger)}-journal" for ledger in [str(path), *names]]
    elif context.params.get("bed"):
        names = glob.glob(f"{glob.escape(str(path.with_suffix('')))}-[1-9]*{glob.escape(path.suffix)}")
    return [NamedFile(output.flag, Path(name), f"{name} (which {output.origin} writes too)") for name in names]


def _identity(path: Path) -> object | None:
    """Equal for all names of one file, links included. None for a pipe or a device, which has nothing to lose."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
