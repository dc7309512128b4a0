"""Keeps a stored result from being replaced by that of a run which got less far."""

import enum
import itertools
import os
from pathlib import Path

from calsynth.model.errors import InputError
from calsynth.model.records import Record, load_json

_WORK_LEFT = ("interrupted", "missing", "unmeasured", "untried")
"""The keys in which the commands' results say that they were cut short."""
_WORK_DONE = ("pieces", "sets", "shards", "rows", "ranking", "endings", "refusers", "near_misses", "evidence")
"""The keys in which a result that was cut short holds what it has."""
_COMPRESSIONS = (".gz", ".xz")


class Reach(enum.IntEnum):
    """How far a run got."""

    NOTHING = 0
    PART = 1
    ANSWER = 2
    """It has an answer, but not all that was asked: a set that is not known to be the best, say."""
    SETTLED = 3


def reach_of(record: Record) -> Reach:
    status = record.get("status")
    cut_short = any(map(record.get, _WORK_LEFT))
    if status == "unknown" or (status is None and cut_short):
        return Reach.PART if any(map(record.get, _WORK_DONE)) else Reach.NOTHING
    is_open_optimum = record.get("value") is not None and not record.get("optimal")
    if cut_short or (status == "found" and is_open_optimum):
        return Reach.ANSWER
    return Reach.SETTLED


def place_for(path: Path, reach: Reach) -> Path:
    """`path`, or a free name beside it if it holds more than this run reached: `a.unsettled.json` for `a.json`."""
    if reach is Reach.SETTLED or reach >= _stored_reach(path):
        return path
    compression = path.suffix if path.suffix.lower() in _COMPRESSIONS else ""
    plain = Path(path.name.removesuffix(compression))
    marks = itertools.chain(["unsettled"], (f"unsettled-{number}" for number in itertools.count(2)))
    places = (path.with_name(f"{plain.stem}.{mark}{plain.suffix}{compression}") for mark in marks)
    return next(place for place in places if not os.path.lexists(place))


def _stored_reach(path: Path) -> Reach:
    if not os.path.isfile(path) or not os.path.getsize(path):
        return Reach.NOTHING
    try:
        return load_json(path, reach_of)
    except InputError:  # A table or a plot does not say how far its run got, so it is kept.
        return Reach.SETTLED
