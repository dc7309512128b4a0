"""A trace: one line of JSON for each round of a search."""

import contextlib
import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from calsynth.model.errors import InputError
from calsynth.model.files import FilePath
from calsynth.model.progress import Round


@contextlib.contextmanager
def trace_writer(path: FilePath) -> Iterator[Callable[[Round], None]]:
    """Each line is written whole and at once, so the file can be followed, and outlives a kill.

    It is opened only for the first line, or at the end, so that a search that is refused leaves an earlier trace.
    """
    with contextlib.ExitStack() as stack:
        opened = cache(lambda: stack.enter_context(open(path, "w", encoding="utf-8", buffering=1)))

        def write(round: Round) -> None:
            words = {"pieces": list(map(str, round.pieces)), "added": list(map(str, round.added))}
            print(json.dumps(round._asdict() | words | {"seconds": float(f"{round.seconds:.4f}")}), file=opened())

        yield write
        opened()


def read_trace(path: FilePath) -> list[dict[str, Any]]:
    rounds = []
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                rounds.append(_round(line, f"{path}, line {number}"))
    if not rounds:
        raise InputError(f"{path} holds no round")
    return rounds


def _round(line: str, place: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{place} is not a line of JSON, as synth --trace writes them") from error
    if not isinstance(record, dict) or not isinstance(record.get("seconds"), int | float):
        raise InputError(f"{place} is no round of a trace: it has no seconds")
    for name in ("faults", "clauses", "dates", "conflicts", "bound"):
        if not isinstance(record.get(name), int | None):
            raise InputError(f"{place}: {name} must be a whole number")
    return record
