"""A job, packed with all that makes a worker act as its parent would: the directory, the environment, the plug-ins."""

import contextlib
import importlib
import os
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from calsynth.jobs.messages import pickled_with_code
from calsynth.model.errors import InputError
from calsynth.model.plugins import Undelivered, adopt_parts, registered_parts

Work = Callable[[Iterator[Any]], Iterable[Any]]
"""From the orders that the parent sends while the job runs, to the items that go back."""


@dataclass(frozen=True)
class _Handover:
    directory: str | None
    environment: dict[str, str]
    temporary_folder: str | None
    parts: dict[str, dict[str, bytes | Undelivered]]
    """Each is pickled alone, so that one that cannot be sent fails only the searches that use it."""
    work: bytes


def pack(work: Work) -> bytes:
    try:
        pickled_work = pickled_with_code(work)
    except Exception as error:
        raise InputError(f"the work cannot be sent to a worker process: {error}") from error
    directory = None
    with contextlib.suppress(FileNotFoundError):
        directory = os.getcwd()
    parts = {
        group: {name: _pack_part(part) for name, part in named.items()} for group, named in registered_parts().items()
    }
    return pickle.dumps(_Handover(directory, dict(os.environ), tempfile.tempdir, parts, pickled_work))


def unpack(packed: bytes) -> Work:
    """Changes this process to match the one that packed the work."""
    handover: _Handover = pickle.loads(packed)
    if handover.directory:
        os.chdir(handover.directory)
    os.environ.clear()
    os.environ.update(handover.environment)
    tempfile.tempdir = handover.temporary_folder
    importlib.invalidate_caches()  # A module may have been written or installed since the last job.
    adopt_parts(
        {group: {name: _unpack_part(part) for name, part in named.items()} for group, named in handover.parts.items()}
    )
    work: Work = pickle.loads(handover.work)
    return work


def _pack_part(part: object) -> bytes | Undelivered:
    try:
        return pickled_with_code(part)
    except Exception as error:
        return Undelivered(str(error))


def _unpack_part(part: bytes | Undelivered) -> object:
    try:
        return pickle.loads(part) if isinstance(part, bytes) else part
    except Exception as error:
        return Undelivered(str(error))
