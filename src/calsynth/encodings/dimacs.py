"""Clauses as DIMACS text, written and checked without holding them in memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

import numpy as np

from calsynth.encodings.solver_output import Assignment
from calsynth.model.errors import InputError
from calsynth.model.progress import Progress, silent

_BATCH_CLAUSES = 20_000
_CHUNK_BYTES = 1 << 22


class ClauseWriter:
    """A sink for a builder. The format allows no repeated or opposite literals, so it drops them."""

    def __init__(self, file: IO[bytes], prefix: str = "", progress: Progress = silent) -> None:
        self._file, self._prefix, self._progress = file, prefix, progress
        self._lines: list[str] = []
        self.clauses = 0

    def __call__(self, literals: Sequence[int]) -> None:
        if len(literals) == 2 and abs(literals[0]) != abs(literals[1]):  # Most are of this kind.
            self._lines.append(f"{self._prefix}{literals[0]} {literals[1]} 0\n")
        else:
            if len(set(map(abs, literals))) < len(literals):
                literals = list(dict.fromkeys(literals))
                if len(set(map(abs, literals))) < len(literals):
                    return
            self._lines.append(self._prefix + literal_line(literals))
        self.clauses += 1
        if len(self._lines) >= _BATCH_CLAUSES:
            self.flush()

    def flush(self) -> None:
        self._file.write("".join(self._lines).encode())
        self._lines.clear()
        self._progress({"clauses": self.clauses})


def literal_line(literals: Iterable[int]) -> str:
    return " ".join([*map(str, literals), "0\n"])


def line_chunks(file: IO[bytes]) -> Iterator[bytes]:
    """The rest of a file in large pieces that end with a line."""
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk + file.readline(_CHUNK_BYTES)


def first_unsatisfied(chunks: Iterable[bytes], assignment: Assignment, prefix: str = "") -> int | None:
    """The number, from 1, of the first clause that has no true literal, among the lines that start with the prefix."""
    clause = re.compile(rb"^[ \t]*%b[ \t]*(-?\d[-\d \t]*)" % prefix.replace(" ", r"[ \t]").encode(), re.MULTILINE)
    seen = 0
    for chunk in chunks:
        try:
            literals = np.fromstring(b" ".join(clause.findall(chunk)), dtype=np.int64, sep=" ")
            true_so_far = np.cumsum(assignment[np.abs(literals)] * np.sign(literals) > 0)
        except (ValueError, IndexError) as error:
            raise InputError(f"the formula is damaged after clause {seen:,}") from error
        true_in_clause = np.diff(true_so_far[literals == 0], prepend=0)
        if not true_in_clause.all():
            return seen + int(np.argmin(true_in_clause)) + 1
        seen += len(true_in_clause)
    return None
