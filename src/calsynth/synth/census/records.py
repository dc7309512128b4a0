"""A census and its file, which is a collection with a line for each shard."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from calsynth.model.collections import Collection, collection_from_record, collection_record, size_profiles
from calsynth.model.errors import InputError, quote
from calsynth.model.files import FilePath
from calsynth.model.records import Record, disagreements, load_json, needed, optional, save_json, whole_numbers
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

    @property
    def cpu_seconds(self) -> float:
        return sum(shard.milliseconds for shard in self.shards.values()) / 1000


def census_record(census: Census) -> dict[str, Any]:
    rows = {
        str(number): [shard.leaders, shard.checksum, len(shard.sets), shard.milliseconds, *shard.branches]
        for number, shard in census.shards.items()
    }
    return collection_record(census) | {
        "version": census.version,
        "search": census.search,
        "largest": census.largest and list(census.largest),
        "cpu_seconds": census.cpu_seconds,
        "missing": list(census.missing),
        "shard_columns": list(_COLUMNS),
        "shards": rows,
    }


def census_from_record(record: Record) -> Census:
    """Reads what the record claims. `check_census` says whether it holds."""
    rows = needed(record, "shards", dict)
    collection = collection_from_record(record)
    shards, taken = {}, 0
    # The sets are listed shard by shard, and a tool that sorts a file's keys would put 10000 before 9000.
    for name in sorted(rows, key=lambda name: (len(name), name)):
        row = whole_numbers(rows, name)
        if not (name.isascii() and name.isdecimal() and len(name) < 10) or len(row) < len(_COLUMNS):
            raise InputError(f"the shard {quote(name)} is malformed")
        leaders, checksum, count, milliseconds, *branches = row
        shards[int(name)] = Shard(leaders, checksum, collection.sets[taken : taken + count], milliseconds, (*branches,))
        taken += count
    if taken != len(collection.sets):
        raise InputError(f"the shards account for {taken} sets, but {len(collection.sets)} are listed")
    for problem in disagreements(record, {"profiles": size_profiles(collection.sets)}):
        raise InputError(problem)
    largest = whole_numbers(record, "largest")
    if len(largest) not in (0, 2):
        raise InputError("'largest' must be two sizes")
    return Census(
        **vars(collection),
        largest=(largest[0], largest[1]) if largest else None,
        shards=shards,
        missing=whole_numbers(record, "missing"),
        version=needed(record, "version", str),
        search=optional(record, "search", int) or 1,
    )


def load_census(path: FilePath) -> Census:
    return load_json(path, census_from_record)


def save_census(census: Census, path: FilePath) -> None:
    save_json(census_record(census), path)
