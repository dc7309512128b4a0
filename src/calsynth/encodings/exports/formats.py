"""The file formats, what each can state, and compression."""

import contextlib
import gzip
import io
import lzma
import os
import zlib
from collections.abc import Iterator
from typing import IO, cast

from calsynth.model.errors import InputError, listing, unknown_name
from calsynth.model.files import FilePath
from calsynth.model.questions import Question
from calsynth.model.rules import set_flags, shape_flags

FORMATS = ("cnf", "wcnf", "wcnf-old", "icnf", "qdimacs", "cpsat")
MAXSAT_FORMATS = ("wcnf", "wcnf-old")
_SUFFIXES = {".cnf": "cnf", ".wcnf": "wcnf", ".icnf": "icnf", ".qdimacs": "qdimacs", ".pb.txt": "cpsat"}


def chosen_format(path: FilePath, name: str | None) -> str:
    if name is not None:
        if name not in FORMATS:
            raise unknown_name("format", name, FORMATS)
        return name
    plain = os.fspath(path).lower().removesuffix(".gz").removesuffix(".xz")
    for suffix, implied in _SUFFIXES.items():
        if plain.endswith(suffix):
            return implied
    raise InputError(f"cannot tell a format from the name {path}: end it in {listing(_SUFFIXES)}, or give --format")


def check_stateable(question: Question, format: str) -> None:
    if question.forbidden and question.maximize:
        raise InputError("no format can state forbidden targets together with --maximize; drop one, or use synth")
    if question.forbidden and format != "qdimacs":
        raise InputError(f"{format} cannot state that targets are forbidden; export to .qdimacs")
    if question.maximize and format not in (*MAXSAT_FORMATS, "cpsat"):
        raise InputError(f"{format} cannot state --maximize; export to .wcnf or .pb.txt")


def check_rules_stateable(question: Question, encoding: str) -> None:
    """A search tests these rules on each model, but a file must state them. Only a list of shapes can."""
    for flag, asked in (set_flags(question) | (shape_flags(question) if encoding != "catalogue" else {})).items():
        if asked:
            advice = "synth" if flag in set_flags(question) else "synth or --encoding catalogue"
            raise InputError(f"a whole formula in the encoding {encoding} cannot state {flag}; use {advice}")


def hard_prefix(question: Question, format: str) -> str:
    """What stands before a hard clause."""
    return {"wcnf": "h ", "wcnf-old": f"{len(question.required) + 1} "}.get(format, "")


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
        raise InputError(f"cannot be read: {error.strerror}") from error
