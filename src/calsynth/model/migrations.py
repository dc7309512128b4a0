"""Brings a stored result up to the newest format. Older ledgers are read by the jobs that wrote them.

In format 1 a file did not name its kind, and each kind had its own keys for the status and the evidence.
"""

from collections.abc import Callable
from typing import Any

from calsynth.model.errors import InputError
from calsynth.model.formats import RESULT_FORMAT
from calsynth.model.records import Record, check_format, needed, optional, typed

Table = dict[str, Any]

_KEYS_OF_KIND = {
    "census": {"shards", "sets"},
    "collection": {"sets"},
    "fewest": {"at_least"},
    "largest": {"witness"},
    "proofs": {"claims", "format"},
    "cubes": {"prover"},
    "refusals": {"refusers"},
    "runs": {"endings"},
    "counts": {"counts", "total"},
    "comparison": {"rows", "methods"},
    "ranking": {"ranking"},
    "packings": {"packings", "question"},
    "strips": {"height", "excluded"},
    "sweep": {"histogram"},
    "regions": {"regions_counted"},
    "answer": {"tilings", "question"},
}
"""What tells the kinds of format 1 apart. The first that fits decides."""
_WITHOUT_A_FORMAT = ("counts", "ranking")


def kind_of(record: Record) -> str | None:
    """None if the record is no result."""
    if record.get("format") != 1 and "kind" in record and "format" in record:
        return str(record["kind"])
    known = next((kind for kind, keys in _KEYS_OF_KIND.items() if keys <= record.keys()), None)
    return known or ("answer" if "question" in record else None)


def upgraded(record: Record) -> Record:
    if (kind := kind_of(record)) is None:
        raise InputError("it is not a result of calsynth")
    if kind in _WITHOUT_A_FORMAT:
        record = {"format": 1, **record}
    check_format(record, RESULT_FORMAT)
    if record["format"] == RESULT_FORMAT:
        return record
    changes = _FROM_FORMAT_1[kind](record) if kind in _FROM_FORMAT_1 else {}
    return {**record, **changes, "kind": kind, "format": RESULT_FORMAT}


def _remarks(record: Record) -> Table:
    """The first release kept these among the statistics."""
    stats = optional(record, "stats", dict) or {}
    return {key: record.get(key, stats.get(key)) for key in ("note", "error")}


def _answer(record: Record) -> Table:
    stats = optional(record, "stats", dict) or {}
    refuted = {key: stats.get(key) for key in ("choices", "positions")} if "positions" in stats else None
    return _remarks(record) | {"unverified": stats.get("unchecked"), "refuted": refuted}


def _census(record: Record) -> Table:
    return _remarks(record) | {"provenance": {"version": record.get("version"), "method": "census"}}


def _fewest(record: Record) -> Table:
    ruled_out, witness = needed(record, "evidence", dict), optional(record, "witness", dict) or {}
    strongest = ruled_out.get(str(needed(record, "at_least", int) - 1))
    return {"ruled_out": ruled_out, "evidence": strongest, "question": witness.get("question")}


def _largest(record: Record) -> Table:
    """The refutation was stored as a bound and its evidence."""
    question = optional(optional(record, "witness", dict) or {}, "question", dict)
    if not question or (bound := optional(record, "upper_bound", int)) is None:
        return {"question": question}
    larger = question | {"min_size": bound + 1, "max_size": bound + 1}
    none = {"status": "none", "question": larger, "evidence": record.get("evidence")}
    return {"question": question, "refuted": {"kind": "answer", "format": RESULT_FORMAT, **none}}


def _cubes(record: Record) -> Table:
    return {"provenance": {"version": record.get("calsynth"), "method": "cubes", "solver": record.get("prover")}}


def _refusals(record: Record) -> Table:
    return {"counts": [record.get("fewest_pieces"), needed(record, "question", dict).get("pieces")]}


def _runs(record: Record) -> Table:
    interrupted = record.get("interrupted", False)
    return {"status": "unknown" if interrupted else "found", "interrupted": interrupted}


def _ranking(record: Record) -> Table:
    if "uncounted" in record:
        return {"measure": "tilings", "unmeasured": record["uncounted"]}
    return {"measure": "difficulty"}


def _sweep(record: Record) -> Table:
    best = {needed(typed(entry, dict), "shape", str): entry for entry in needed(record, "best", list)}
    return {"best": best, "status": "found" if record.get("status") == "done" else record.get("status")}


_FROM_FORMAT_1: dict[str, Callable[[Record], Table]] = {
    "answer": _answer,
    "packings": _answer,
    "collection": _remarks,
    "census": _census,
    "fewest": _fewest,
    "largest": _largest,
    "cubes": _cubes,
    "refusals": _refusals,
    "runs": _runs,
    "ranking": _ranking,
    "sweep": _sweep,
}
"""For each kind, the keys to set. Keys that the newest format lacks may stay, since they are not read."""
