"""Every format that calsynth stores, with the newest version that it writes. Each older version must stay readable."""

from collections.abc import Mapping
from typing import Any

ANSWER_FORMAT = 1
COLLECTION_FORMAT = 1
"""A census is a collection with more keys."""
FEWEST_FORMAT = 1
LARGEST_FORMAT = 1
RANKING_FORMAT = 1
REFUSALS_FORMAT = 1
RUNS_FORMAT = 1
PROOF_FORMAT = 1
CUBES_FORMAT = 1
EXPORT_FORMAT = 1
SUITE_FORMAT = 1
COMPARISON_FORMAT = 1
LEDGER_FORMAT = 1
PACKING_EXPORT_FORMAT = 1
STRIPS_FORMAT = 1
SWEEP_FORMAT = 1
SEARCH_FORMAT = 1

_MARKS = {
    "census": ("shards", "sets"),
    "collection": ("sets",),
    "fewest": ("at_least",),
    "largest": ("witness",),
    "refusals": ("refusers",),
    "runs": ("endings",),
    "answer": ("question", "status"),
}


def kind_of(record: Mapping[str, Any]) -> str | None:
    """Which of the JSON formats that hold sets a record has. They carry no name, so their keys tell."""
    return next((kind for kind, keys in _MARKS.items() if all(key in record for key in keys)), None)
