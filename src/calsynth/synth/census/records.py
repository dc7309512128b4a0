"""A census: a collection, with an account of each shard that was searched."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from calsynth.model.collections import Collection
from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath
from calsynth.model.records import needed, whole_numbers
from calsynth.model.shapes import Pieces

_COLUMNS = ("leaders", "checksum", "sets", "cpu milliseconds", "branches with 1, 2, … pieces")


@dataclass(frozen=True)
class Shard:
    leaders: int
    """How many shapes it tried as the largest piece."""
    checksum: int
    sets: tuple[Pieces, ...]
    milliseconds: int
    branches: tuple[int, ...]


@dataclass(frozen=True)
class Census(Collection):
    """When every shard has run, it is `found` or `none`, and `sets` holds all that there are. Else it is `unknown`."""

    largest: tuple[int, int] | None = None
    """The range to which the largest piece's size was restricted."""
    shards: Mapping[int, Shard] = field(default_factory=dict)
    missing: tuple[int, ...] = ()
    version: str = ""
    """The release that wrote it."""
    search: int = 1
    """The version of the search that ran all its shards."""

    kind: ClassVar[str] = "census"

    @property
    def cpu_seconds(self) -> float:
        return sum(shard.milliseconds for shard in self.shards.values()) / 1000

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"cpu_seconds": self.cpu_seconds, "shard_columns": _COLUMNS}

    @staticmethod
    def to_file(record: dict[str, Any]) -> dict[str, Any]:
        """A shard is one row of numbers. Its sets are the next so many of `sets`."""
        rows = {
            number: [shard["leaders"], shard["checksum"], len(shard["sets"]), shard["milliseconds"], *shard["branches"]]
            for number, shard in record["shards"].items()
        }
        return record | {"shards": rows}

    @staticmethod
    def from_file(record: dict[str, Any]) -> dict[str, Any]:
        rows, sets = needed(record, "shards", dict), needed(record, "sets", list)
        shards, taken = {}, 0
        # A tool that sorts a file's keys would put 10000 before 9000.
        for number in sorted(rows, key=lambda number: (len(number), number)):
            if len(row := whole_numbers(rows, number)) < len(_COLUMNS):
                raise InputError(f"the shard {quote(number)} is malformed")
            leaders, checksum, count, milliseconds, *branches = row
            shard = {"leaders": leaders, "checksum": checksum, "milliseconds": milliseconds, "branches": branches}
            shards[number] = shard | {"sets": sets[taken : taken + count]}
            taken += count
        if taken != len(sets):
            raise InputError(f"the shards account for {taken} sets, but {len(sets)} are listed")
        return record | {"shards": shards}


def load_census(path: FilePath) -> Census:
    """Reads what the file claims. `check_census` says whether it holds."""
    return Census.load(path)


def save_census(census: Census, path: FilePath) -> None:
    census.save(path)
