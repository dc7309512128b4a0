"""Clauses as DIMACS text, written as they are made."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO

from calsynth.model.progress import Progress, silent

_BATCH_CLAUSES = 20_000
_CHUNK_BYTES = 1 << 22


@dataclass(frozen=True)
class Dimacs:
    variables: int
    clauses: int
    lines: bytes = field(repr=False)
    """The clauses, without a header."""

    def text(self) -> bytes:
        return f"p cnf {self.variables} {self.clauses}\n".encode() + self.lines

    def sha256(self) -> str:
        return hashlib.sha256(self.lines).hexdigest()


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
