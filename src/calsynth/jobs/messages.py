"""What a worker and its parent say to each other, over the worker's standard input and output."""

import enum
import pickle
import struct
import sys
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from types import FunctionType
from typing import IO, Any

import cloudpickle

from calsynth.model.errors import CalsynthError

WORKER_MODULE = "calsynth.jobs.serving"
GREETING = b"calsynth worker ready\n"
"""Ends whatever Python's start-up has printed. Only messages follow."""
OUR_THREAD = "calsynth messages"
"""The name of the threads that carry messages, which tells them from any that a job has left behind."""
IDLE_SECONDS = 600
"""A worker that has had no job for this long ends, and so gives back its memory."""

_HEADER = struct.Struct("<BQ")


class Kind(enum.IntEnum):
    # To the worker
    JOB = enum.auto()
    ORDER = enum.auto()
    STOP = enum.auto()
    # From the worker
    ITEM = enum.auto()
    PRINTED = enum.auto()
    ENDED = enum.auto()


@dataclass(frozen=True)
class Ended:
    """A job's last message."""

    error: CalsynthError | None = None


def send(pipe: IO[bytes], kind: Kind, body: bytes = b"") -> None:
    pipe.write(_HEADER.pack(kind, len(body)) + body)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[Kind, bytes]:
    """Raises `EOFError` if the other side has ended."""
    kind, length = _HEADER.unpack(_exactly(_HEADER.size, pipe))
    return Kind(kind), _exactly(length, pipe)


def _exactly(length: int, pipe: IO[bytes]) -> bytes:
    if len(data := pipe.read(length)) < length:
        raise EOFError
    return data


def pickled_with_code(value: object) -> bytes:
    """Functions and classes that a worker cannot import, such as those of a notebook's cell, travel whole."""
    _Pickler(file := BytesIO()).dump(value)
    return file.getvalue()


def pickled(value: object) -> bytes:
    """For a worker's reports, which are many and nearly always plain data."""
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError):
        return pickled_with_code(value)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle takes any module in `sys.modules` to be importable, but one that was loaded by its path is not."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            module = sys.modules.get(value.__module__)
            if module and module.__name__ in sys.modules and not _is_importable(module.__name__, tuple(sys.path)):
                cloudpickle.register_pickle_by_value(module)
        return super().reducer_override(value)


@cache
def _is_importable(module: str, import_path: tuple[str, ...]) -> bool:
    """The import path is an argument only so that an answer is not kept when it changes."""
    package = module.partition(".")[0]
    is_source = str(getattr(sys.modules[module], "__file__", "")).endswith(".py")
    return not is_source or any(finder.find_spec(package, None) for finder in sys.meta_path)
