"""Reading text as people save it, and writing files so that a failure loses nothing."""

import contextlib
import json
import os
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_TEXT_BYTES

FilePath = str | os.PathLike[str]


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    """A file's text in UTF-8, -16 or -32, with or without a byte-order mark, with plain line ends."""
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line} is not Unicode text; save the file as UTF-8") from error
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


@contextlib.contextmanager
def located(place: object) -> Iterator[None]:
    """Puts a file name or line number in front of any input error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


@contextlib.contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` in one step if the block succeeds."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            yield Path(path)  # A pipe or a device must be written to, not replaced.
            return
        final = Path(os.path.realpath(path))
        scratch = final.with_name(f".{os.urandom(4).hex()}.{final.name[-60:]}")
        try:
            yield scratch
            with scratch.open("rb") as written:
                os.fsync(written.fileno())
            if final.exists():
                shutil.copymode(final, scratch)
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: FilePath, text: str) -> None:
    with replacing(path) as scratch:
        # A puzzle may take its name from a file name that is not Unicode.
        scratch.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
