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
    """A file's text in UTF-8, -16, -32 or else Windows-1252, with plain line ends."""
    from bs4 import UnicodeDammit

    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")
    text = data and UnicodeDammit(data, [json.detect_encoding(data), "cp1252", "latin-1"]).unicode_markup
    return unicodedata.normalize("NFC", text or "").replace("\r\n", "\n").replace("\r", "\n")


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
