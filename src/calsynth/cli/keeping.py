"""Keeps a stored result from being replaced by that of a run which got less far."""

import enum
import itertools
import math
import operator
import os
from pathlib import Path
from typing import Any, NamedTuple

from calsynth.model.errors import InputError
from calsynth.model.records import Record, load_json

_WORK_LEFT = ("interrupted", "missing", "unfinished", "unmeasured", "untried")
"""The keys in which the commands' results say that they were cut short."""
_BETTER_IF_HIGHER, _BETTER_IF_LOWER = ("value", "merit", "size", "at_least"), ("upper_bound", "at_most")
_COUNTS = ("shapes", "regions_counted")
_LISTS = ("shards", "sets", "rows", "ranking", "endings", "refusers", "near_misses", "packings", "tilings", "rejected")
"""The keys whose counts and lists grow as a run goes on."""
_WORK_DONE = ("pieces", "witness", "evidence", *_LISTS)
"""The keys in which a result that was cut short holds what it has."""
_COMPRESSIONS = (".gz", ".xz")


class Reach(enum.IntEnum):
    """How far a run got."""

    NOTHING = 0
    PART = 1
    ANSWER = 2
    """It has an answer, but not all that was asked: a set that is not known to be the best, say."""
    SETTLED = 3


class Extent(NamedTuple):
    reach: Reach
    merits: tuple[float, ...] = ()
    """How good its best set and its bounds are. Greater is better."""
    work: tuple[float, ...] = ()
    shards: frozenset[str] = frozenset()
    """The numbers of those that it holds, since as many others would not replace them."""

    def covers(self, other: "Extent") -> bool:
        """Whether it got as far. A better set does not make up for a worse bound."""
        if self.reach != other.reach:
            return self.reach > other.reach
        if self.merits != other.merits:
            return all(map(operator.ge, self.merits, other.merits))
        return self.work >= other.work and self.shards >= other.shards


def extent_of(record: Record) -> Extent:
    if isinstance(stats := record.get("stats"), dict):  # Those of `extreme` say how far it got.
        record = {key: stats.get(key) for key in ("merit", "unfinished")} | dict(record)
    shards = frozenset(map(str, record["shards"])) if isinstance(record.get("shards"), dict) else frozenset()
    return Extent(_reach(record), _merits(record), _work(record), shards)


def _reach(record: Record) -> Reach:
    status = record.get("status")
    cut_short = any(map(record.get, _WORK_LEFT))
    if status == "unknown" or (status is None and cut_short):
        return Reach.PART if any(map(record.get, _WORK_DONE)) else Reach.NOTHING
    is_open_optimum = record.get("value") is not None and not record.get("optimal")
    if cut_short or (status == "found" and is_open_optimum):
        return Reach.ANSWER
    return Reach.SETTLED


def _merits(record: Record) -> tuple[float, ...]:
    higher = (_number(record.get(key), -math.inf) for key in _BETTER_IF_HIGHER)
    lower = (-_number(record.get(key), math.inf) for key in _BETTER_IF_LOWER)
    most_refused = max((_length(each.get("rejected")) for each in _tables(record.get("refusers"))), default=0)
    return *higher, *lower, most_refused


def _work(record: Record) -> tuple[float, ...]:
    sets_scored = sum(_number(each.get("sets_scored"), 0) for each in _tables(record.get("effort")))
    counts = (_number(record.get(key), 0) for key in _COUNTS)
    return sets_scored, *counts, *(_length(record.get(key)) for key in _LISTS)


# The file in the way may hold any JSON, so these three take a value of any type.
def _number(value: Any, default: float) -> float:
    return value if isinstance(value, int | float) else default


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list | tuple | dict) else 0


def _tables(value: Any) -> list[Record]:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ()
    return [item for item in items if isinstance(item, dict)]


def place_for(path: Path, extent: Extent) -> Path:
    """`path`, or a free name beside it if it holds more than this run reached: `a.unsettled.json` for `a.json`."""
    if extent.reach is Reach.SETTLED or extent.covers(_stored_extent(path)):
        return path
    compression = path.suffix if path.suffix.lower() in _COMPRESSIONS else ""
    plain = Path(path.name.removesuffix(compression))
    marks = itertools.chain(["unsettled"], (f"unsettled-{number}" for number in itertools.count(2)))
    places = (path.with_name(f"{plain.stem}.{mark}{plain.suffix}{compression}") for mark in marks)
    return next(place for place in places if not os.path.lexists(place))


def _stored_extent(path: Path) -> Extent:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return Extent(Reach.NOTHING)
    try:
        return load_json(path, extent_of)
    except InputError:  # A table or a plot does not say how far its run got, so it is kept.
        return Extent(Reach.SETTLED)
