"""Each claim of each stored format is edited in turn. Its check refuses the file, or says it did not check that."""

import copy
import json
from dataclasses import replace

import pytest

from calsynth import (
    InputError,
    JobOptions,
    Options,
    Question,
    check_census,
    collect,
    fewest_pieces,
    generate,
    largest_piece,
    survey,
    synthesize,
    take_census,
    verify_file,
)
from calsynth.bounds.records import fewest_record, largest_record
from calsynth.model.answer_files import answer_record
from calsynth.model.collections import collection_record
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.studies.generating import runs_record
from calsynth.synth.census.records import census_from_record, census_record
from calsynth.synth.census.running import search_evidence

BOARD = parse_puzzle("Jan Feb Mar *\n1 2 3 4\n* * * *\n", "small")
THREE, ONE_JOB = Question(BOARD, 3), Options(jobs=1)
FAILING = ["#####", "####", "#"]
OTHER = {"kind": "checked proof", "scope": "9 pieces tiling another board", "detail": "so it is"}

RESULTS = {
    "answer": lambda: answer_record(synthesize(THREE, ONE_JOB)),
    "none": lambda: answer_record(synthesize(Question(BOARD, 2), ONE_JOB)),
    "maximum": lambda: answer_record(
        synthesize(Question(BOARD, 1, maximize=True), Options(jobs=1, fallback=False, encoding="motions"))
    ),
    "collection": lambda: collection_record(collect(THREE, 5, ONE_JOB)),
    "survey": lambda: collection_record(survey(THREE, [1, 4, 5], jobs=1)),
    "census": lambda: census_record(take_census(THREE, JobOptions(jobs=1))),
    "fewest": lambda: fewest_record(fewest_pieces(THREE, JobOptions(jobs=1))),
    "largest": lambda: largest_record(largest_piece(BOARD)),
    "runs": lambda: runs_record(THREE, "grow", generate(THREE, 1, Options(method="grow", jobs=1))),
}
GONE = object()
QUESTION = [("question.pieces", 4), ("question.max_size", 4), ("question.forbidden", ["Jan 1"])]
SETS = [("sets.0", FAILING), ("sets", []), ("profiles", {"1 1 8": 1}), ("format", 99), *QUESTION]
# Each of these, alone, makes the file false.
REFUSED = {
    "answer": [
        *QUESTION,
        *[("status", "none"), ("pieces", FAILING), ("pieces", []), ("tilings.Jan 1", GONE), ("rejected", ["Jan 1"])],
        *[("unsolved", ["Jan 1"]), ("evidence", OTHER), ("value", 12), ("optimal", True), ("format", 99)],
        *[("question.tilings", {"fewest": 50, "most": None}), ("question.max_box", [2]), ("question.max_tiny", 0)],
    ],
    "maximum": [
        *[("status", "none"), ("value", 9), ("upper_bound", 0), ("upper_bound", 9), ("optimal", False), ("format", 99)],
        *[
            ("evidence", None),
            ("evidence", OTHER),
            ("unsolved", []),
            ("rejected", list(BOARD.targets)),
            ("tilings", {}),
        ],
        *[("pieces", ["####/####/##.."]), ("question.no_holes", True), ("question.maximize", False)],
    ],
    "collection": [*SETS, ("status", "unknown"), ("evidence", None), ("evidence", OTHER)],
    "survey": [*SETS, ("status", "unknown"), ("evidence", OTHER)],
    "census": [
        *[*SETS, ("status", "none"), ("status", "unknown"), ("largest", [4, 4]), ("missing", [4000]), ("shards", {})],
        *[("evidence", None), ("evidence", OTHER), ("evidence.kind", "checked proof"), ("evidence.kind", "argument")],
        *[("evidence.scope", OTHER["scope"]), ("evidence.detail", "and gave no set")],
    ],
    "fewest": [
        *[("status", "none"), ("status", "unknown"), ("at_least", 2), ("at_least", 4), ("at_most", 2), ("format", 99)],
        *[("pieces", FAILING), ("evidence.2", GONE), ("evidence.2", OTHER), ("evidence.3", OTHER), ("witness", None)],
        *[("witness.status", "none"), ("witness.pieces", FAILING), ("witness.question.required", ["Jan 1"])],
    ],
    "largest": [
        *[("status", "none"), ("status", "unknown"), ("size", 7), ("size", 5), ("upper_bound", 5), ("upper_bound", 7)],
        *[("pieces.0", "######"), ("pieces.0", "##"), ("evidence", None), ("evidence", OTHER), ("format", 99)],
        *[("witness.question.required", ["Jan 1"]), ("witness.question.min_size", 1), ("witness", None)],
    ],
    "runs": [("endings.0", ["#####", "####", "#"]), ("profiles", {}), ("format", 99), ("question.keep", ["####/####"])],
}
HISTORY = {"found_by", "method", "seconds", "cpu_seconds", "interrupted", "stats", "provenance", "note"}
HISTORY |= {"version", "search", "shard_columns"}
# What no file can show, so that its check must own up to it.
UNCHECKED = {
    "maximum": "no set scores more than",
    "collection": "no set is missing",
    "survey": "no set is missing",
    "census": "no set is missing",
    "fewest": "no set has fewer than 3 pieces",
    "largest": "no piece has more than 6 cells",
    "runs": "the number of pieces",
}


@pytest.fixture(scope="module")
def records():
    return {name: json.loads(json.dumps(make())) for name, make in RESULTS.items()}


def edited(record, place, value):
    inner = record = copy.deepcopy(record)
    *path, last = (int(step) if step == "0" else step for step in place.split("."))
    for step in path:
        inner = inner[step]
    if value is GONE:
        del inner[last]
    else:
        assert last == 0 or inner.get(last, GONE) != value
        inner[last] = value
    return record


@pytest.fixture
def verify(tmp_path):
    def run(record):
        (tmp_path / "file.json").write_text(json.dumps(record))
        return verify_file(tmp_path / "file.json")

    return run


@pytest.mark.parametrize("name", REFUSED)
def test_each_claim_is_checked_or_said_not_to_be(records, verify, name):
    record = records[name]
    verdict = verify(record)
    assert verdict.valid and verdict.in_part == (name in UNCHECKED and name != "runs")
    assert UNCHECKED.get(name, "") in " ".join(verdict.unchecked) and "which method ran" in verdict.unchecked[-1]
    assert set(record) <= {place.split(".")[0] for place, _ in REFUSED[name]} | HISTORY
    for place, value in REFUSED[name]:
        try:
            wrong = edited(record, place, value)
            verdict = check_census(census_from_record(wrong), 0, jobs=1) if name == "census" else verify(wrong)
        except InputError:
            continue
        assert not verdict.valid, place


def test_a_none_is_never_called_valid(records, verify):
    with pytest.raises(InputError, match="nothing was checked"):
        verify(records["none"])
    for place, value in [("evidence", None), ("evidence", OTHER), ("question.pieces", 3), ("status", "found")]:
        assert not verify(edited(records["none"], place, value)).valid, place
    forged = records["answer"] | {"status": "none", "evidence": OTHER | {"scope": THREE.describe()}}
    assert "holds a set" in verify(forged).problems[0]


def test_a_census_without_its_set_is_caught_or_valid_only_in_part(records, calsynth, tmp_path):
    census = census_from_record(records["census"])
    (holder,) = (number for number, shard in census.shards.items() if shard.sets)
    assert check_census(census, 0, jobs=1).rerun == (holder,)

    def without_set(**changes):
        shards = {**census.shards, holder: replace(census.shards[holder], sets=(), **changes)}
        forged = replace(census, status="none", sets=(), found_by=(), shards=shards)
        return replace(forged, evidence=search_evidence(forged))

    assert "gives other sets" in check_census(without_set(), 0, jobs=1).problems[0]
    (tmp_path / "forged.json").write_text(json.dumps(census_record(without_set(branches=(0, 0, 0)))))
    first, *_, unchecked, _ = calsynth("check-census", "forged.json", "--sample", 0).stdout.splitlines()
    assert first.startswith(f"valid in part, with 0 of {len(census.shards)} shards run again")
    assert unchecked == f"Not checked: that the other {len(census.shards)} shards hold no set."
    assert calsynth("check-census", "forged.json", "--sample", 99).stdout.startswith("not valid")


def test_the_command_says_what_it_left_unchecked(records, calsynth, tmp_path):
    (tmp_path / "largest.json").write_text(json.dumps(records["largest"]))
    lines = calsynth("verify", "largest.json").stdout.splitlines()
    assert (
        lines[0].startswith("valid in part: 1 piece of 6 cells") and "Not checked: that no piece has more" in lines[2]
    )
    (tmp_path / "other.json").write_text(json.dumps({"pieces": records["answer"]["pieces"], "total": 5}))
    (tmp_path / "small.txt").write_text(BOARD.board_text())
    assert "Not checked: anything else" in calsynth("verify", "other.json", "--puzzle", "small.txt").stdout
