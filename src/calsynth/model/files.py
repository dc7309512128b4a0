"""Reading text as people save it, and writing files so that a failure loses nothing."""

import contextlib
import gzip
import io
import lzma
import os
import shutil
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_TEXT_BYTES

FilePath = str | os.PathLike[str]

_ENCODINGS = (
    "ascii",
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "utf-32-le",
    "utf-32-be",
    "cp1252",
)


def read_text(path: FilePath, limit: int = MAX_TEXT_BYTES) -> str:
    """A file's text in UTF-8, -16, -32 or Windows-1252, with plain line ends. It may be compressed."""
    return as_text(read_bytes(path, limit), path)


def read_bytes(path: FilePath, limit: int) -> bytes:
    with located(f"cannot read {path}"), decompressing(path, once=True) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB")
    return data


def as_text(data: bytes, path: FilePath) -> str:
    import chardet

    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(1, len(data)))["encoding"]
    if encoding is None:
        raise InputError(f"cannot read {path}: it is not text; save it as plain text or CSV, in UTF-8")
    text = data.decode(encoding, errors="replace")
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
            with scratch.open("r+b") as written:  # Windows syncs only a file that is open for writing.
                os.fsync(written.fileno())
            if final.exists():
                shutil.copymode(final, scratch)
            scratch.replace(final)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def write_text(path: FilePath, text: str) -> None:
    with replacing(path) as scratch, open(scratch, "wb") as file, compressing(file, path) as packed:
        # A puzzle may take its name from a file name that is not Unicode.
        packed.write(text.encode("utf-8", "backslashreplace"))


@contextlib.contextmanager
def compressing(file: IO[bytes], path: FilePath) -> Iterator[IO[bytes]]:
    """As the path's suffix asks. No name or time is stored, so the bytes repeat."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".gz":
        with gzip.GzipFile("", "wb", 4, file, mtime=0) as packed:
            yield cast(IO[bytes], packed)
    elif suffix == ".xz":
        with lzma.LZMAFile(file, "wb", preset=1) as squeezed:
            yield squeezed
    else:
        yield file


@contextlib.contextmanager
def decompressing(path: FilePath, once: bool = False) -> Iterator[IO[bytes]]:
    """By the file's content, whatever its name. Only what is read `once` may be a pipe."""
    try:
        with open(path, "rb") as file:
            if not once and not file.seekable():
                raise InputError("it must be a file, not a pipe")
            magic = file.peek(6)
            opener = gzip.open if magic[:2] == b"\x1f\x8b" else lzma.open if magic[:5] == b"\xfd7zXZ" else None
            with cast(io.BufferedReader, opener(file)) if opener else file as plain:
                yield plain
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError(f"the compressed data is truncated or damaged ({error})") from error
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error


def is_database(path: FilePath) -> bool:
    """Whether it is a ledger, or another SQLite file. A pipe is not read."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    header = b"SQLite format 3\0"
    with open(path, "rb") as file:
        return file.read(len(header)) == header
