import json

import pytest
from plain_tilings import plain_counts

from calsynth import (
    InputError,
    JobOptions,
    Options,
    Question,
    hunt_refusals,
    load_puzzle,
    load_set,
    synthesize,
    verify_file,
)
from calsynth.model.records import save_json
from calsynth.studies.refusing import refusals_record
from calsynth.synth.local.strategies import STRATEGIES
from calsynth.testing.brute_force import random_puzzle

SHOP = load_puzzle()


def hunt(puzzle, counts, forbidden, runs=3, sets=3_000, **options):
    return hunt_refusals(puzzle, counts, forbidden, runs, JobOptions(jobs=1, **options), sets_per_run=sets)


@pytest.fixture(scope="module")
def record():
    whole = json.loads(json.dumps(refusals_record(hunt(SHOP, range(8, 15), SHOP.impossible, 1, 20_000))))
    return whole | {"refusers": whole["refusers"][:1], "near_misses": whole["near_misses"][:1]}


@pytest.mark.parametrize("seed", range(4))
def test_what_a_set_is_said_to_solve_and_refuse_is_so(seed):
    puzzle = random_puzzle(seed, 16, (3, 4))
    forbidden = puzzle.targets[seed::5]
    refusals = hunt(puzzle, range(3, 8), forbidden)
    assert refusals.refusers + refusals.near_misses and list(refusals.effort) == list(STRATEGIES)
    for each in refusals.refusers + refusals.near_misses:
        untiled = {target for target, count in plain_counts(puzzle, each.pieces).items() if not count}
        assert untiled == {*each.unsolved, *each.rejected} and len(each.pieces) in range(3, 8)
    assert (refusals.status == "found") == any(each.rejected == forbidden for each in refusals.refusers)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_refuses_a_date(strategy):
    options = Options(method="rigid", settings={"strategy": strategy}, jobs=1, time_limit=120)
    answer = synthesize(Question(SHOP, 11, forbidden=("Feb 30",)), options)
    assert (answer.status, answer.found_by) == ("found", "rigid") and "Feb 30" in answer.rejected


def test_a_ledger_is_resumed(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked = puzzle, range(3, 8), puzzle.targets[1::5]
    first = hunt(*asked, runs=2, ledger=tmp_path / "hunt.db")
    resumed, fresh = hunt(*asked, runs=3, ledger=tmp_path / "hunt.db"), hunt(*asked, runs=3)
    assert (resumed.refusers, resumed.near_misses) == (fresh.refusers, fresh.near_misses)
    assert resumed.effort["archive"] == first.effort["archive"] and "weighting" not in first.effort


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record.update(status="found"),
        lambda record: record.update(fewest_pieces=14),
        lambda record: record["refusers"][0].update(rejected=SHOP.impossible),
        lambda record: record["refusers"].append(record["near_misses"][0]),
        lambda record: record["near_misses"].append(record["refusers"][0]),
        lambda record: record["near_misses"][0]["unsolved"].pop(),
        lambda record: record["refusers"][0].update(pieces=["#"] * 9 + ["####/" * 7 + "####"]),
    ],
)
def test_an_edited_claim_is_refused(record, edit, tmp_path):
    edited = json.loads(json.dumps(record))
    edit(edited)
    save_json(edited, tmp_path / "hunt.json")
    assert not verify_file(tmp_path / "hunt.json").valid


def test_the_record_is_valid(record, tmp_path):
    save_json(record, tmp_path / "hunt.json")
    assert verify_file(tmp_path / "hunt.json").valid
    assert list(map(str, load_set(f"{tmp_path}/hunt.json:2"))) == record["near_misses"][0]["pieces"]


def test_bad_questions_are_named(calsynth):
    with pytest.raises(InputError, match="square grid"):
        hunt(hexagons := load_puzzle("hex43-v1"), range(7, 9), hexagons.targets[:1])
    assert "not a range" in calsynth("bound", "refusals", "--pieces", "50-60").stderr
    assert "--runs" in calsynth("bound", "refusals", "--runs", 0).stderr


def test_a_time_limit_gives_unknown(calsynth):
    result = calsynth("bound", "refusals", "--time-limit", 0.5, "--jobs", 1, "--json")
    assert (result.returncode, result.json["status"], result.json["effort"]) == (3, "unknown", {})
