import json
from contextlib import closing

import pytest
from plain_tilings import plain_counts

from calsynth import (
    Budget,
    CalsynthError,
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
from calsynth.jobs.ledger import Ledger
from calsynth.jobs.shards import Finished
from calsynth.model.records import save_json
from calsynth.model.result_files import to_record
from calsynth.studies import hunt_runs
from calsynth.testing.brute_force import random_puzzle

SHOP = load_puzzle()


def hunt(puzzle, counts, forbidden, runs=2, sets=3_000, method="rigid", **options):
    jobs = JobOptions(jobs=1, **options)
    return hunt_refusals(puzzle, counts, forbidden, runs, jobs, sets_per_run=sets, method=method)


@pytest.fixture(scope="module")
def record():
    puzzle = random_puzzle(3, 16, (3, 4))
    whole = json.loads(json.dumps(to_record(hunt(puzzle, range(3, 8), puzzle.targets[::2], runs=1))))
    return whole | {"refusers": whole["refusers"][:1], "near_misses": whole["near_misses"][:1]}


@pytest.mark.parametrize("method", ["climb", "rigid"])
@pytest.mark.parametrize("seed", range(3))
def test_what_a_set_is_said_to_solve_and_refuse_is_so(seed, method):
    puzzle = random_puzzle(seed, 16, (3, 4))
    forbidden = puzzle.targets[seed::5]
    refusals = hunt(puzzle, range(3, 8), forbidden, method=method)
    assert {each.found_by for each in refusals.refusers + refusals.near_misses} == {method} == {*refusals.effort}
    for each in refusals.refusers + refusals.near_misses:
        untiled = {target for target, count in plain_counts(puzzle, each.pieces).items() if not count}
        assert untiled == {*each.unsolved, *each.rejected} and len(each.pieces) in range(3, 8)
    assert (refusals.status == "found") == any(each.rejected == forbidden for each in refusals.refusers)


def test_a_set_that_solves_nothing_is_no_near_miss():
    puzzle = random_puzzle(2, 16, (3, 4))
    refusals = hunt(puzzle, range(3, 8), puzzle.targets[::2], runs=1)
    assert max(len(each.unsolved) for each in refusals.near_misses) == len(refusals.question.required) - 1


def test_rigid_refuses_a_date():
    answer = synthesize(Question(SHOP, 11, forbidden=("Feb 30",)), Options(method="rigid", jobs=1, time_limit=120))
    assert (answer.status, answer.found_by) == ("found", "rigid") and "Feb 30" in answer.rejected


def test_a_ledger_belongs_to_its_method(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked = puzzle, range(3, 8), puzzle.targets[1::5], 1
    for method, other in [("climb", "rigid"), ("rigid", "climb")]:
        hunt(*asked, method=method, ledger=tmp_path / f"{method}.db")
        with pytest.raises(InputError, match="method"):
            hunt(*asked, method=other, ledger=tmp_path / f"{method}.db")


def test_a_ledger_is_resumed(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked = puzzle, range(3, 8), puzzle.targets[1::5]
    hunt(*asked, runs=1, method="climb", ledger=tmp_path / "hunt.db")
    resumed, fresh = (hunt(*asked, method="climb", ledger=ledger) for ledger in (tmp_path / "hunt.db", None))
    assert resumed.refusers == fresh.refusers != ()
    assert resumed.effort["climb"].sets_scored == fresh.effort["climb"].sets_scored


def test_a_ledger_with_more_runs_or_another_effort_says_so(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked, ledger = (puzzle, range(3, 8), puzzle.targets[1::5]), tmp_path / "hunt.db"
    assert hunt(*asked, runs=3, ledger=ledger).note is None
    assert hunt(*asked, runs=1, ledger=ledger).note == "The ledger has 2 more runs; to count all, give --runs 3."
    with pytest.raises(InputError, match="3000 there, and 40 here"):
        hunt(*asked, sets=40, ledger=ledger)


@pytest.mark.parametrize("has_ledger", [False, True])
def test_a_search_that_uses_up_the_time_loses_no_set(has_ledger, tmp_path, monkeypatch):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked, ledger = (puzzle, range(3, 8), puzzle.targets[1::5]), tmp_path / "hunt.db" if has_ledger else None
    hunt(*asked, runs=1, ledger=ledger)
    whole = hunt(*asked)

    def no_time_after(figures):
        monkeypatch.setattr(hunt_runs, "certify_in_time", lambda *_, **__: Budget(0).check())

    late = hunt_refusals(
        *asked, 2, JobOptions(jobs=1, ledger=ledger), sets_per_run=3_000, method="rigid", progress=no_time_after
    )
    assert (late.refusers, late.near_misses, late.note) == (whole.refusers, whole.near_misses, None)


def test_a_wrong_set_in_a_ledger_is_refused(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked = puzzle, range(3, 8), puzzle.targets[1::5]
    hunt(*asked, runs=1, ledger=tmp_path / "hunt.db")
    boast = {"pieces": ["#"] * 2 + ["####/####/####"], "unsolved": [], "rejected": asked[2], "found_by": "rigid"}
    with closing(Ledger(tmp_path / "hunt.db")) as ledger:
        ledger.add([Finished(1, {"scored": 1, "met": [boast]}, 1.0)], ledger.searches()[-1])
    with pytest.raises(CalsynthError, match="the verifier refuses"):
        hunt(*asked, ledger=tmp_path / "hunt.db")


@pytest.mark.parametrize(
    "edit",
    [
        lambda record: record.update(status="found"),
        lambda record: record.update(counts=[7, 7]),
        lambda record: record["refusers"][0].update(rejected=record["question"]["forbidden"]),
        lambda record: record["refusers"].append(record["near_misses"][0]),
        lambda record: record["near_misses"].append(record["refusers"][0]),
        lambda record: record["near_misses"][0]["unsolved"].pop(),
        lambda record: record["refusers"][0].update(pieces=["#", "#", "####/####/####"]),
    ],
)
def test_an_edited_claim_is_refused(record, edit, tmp_path):
    edited = json.loads(json.dumps(record))
    edit(edited)
    save_json(edited, tmp_path / "hunt.json")
    assert not verify_file(tmp_path / "hunt.json").valid


def test_the_record_is_valid(record, tmp_path):
    save_json(record, tmp_path / "hunt.json")
    verdict, refused = verify_file(tmp_path / "hunt.json"), len(record["refusers"][0]["rejected"])
    assert verdict.valid and not verdict.rejected and verdict.subject.endswith(f"refuses {refused} of 6")
    assert list(map(str, load_set(f"{tmp_path}/hunt.json:2"))) == record["near_misses"][0]["pieces"]


def test_a_hunt_without_a_set_has_nothing_to_check(record, tmp_path):
    save_json(record | {"refusers": [], "near_misses": []}, tmp_path / "hunt.json")
    with pytest.raises(InputError, match="nothing was checked"):
        verify_file(tmp_path / "hunt.json")


def test_bad_questions_are_named(calsynth):
    with pytest.raises(InputError, match="square grid"):
        hunt(hexagons := load_puzzle("hex43-v1"), range(7, 9), hexagons.targets[:1])
    assert "takes 1 to 41 pieces" in calsynth("bound", "refusals", "--pieces", "50-60").stderr
    assert "ends before it starts" in calsynth("bound", "refusals", "--pieces", "5-0").stderr
    assert "--runs" in calsynth("bound", "refusals", "--runs", 0).stderr
    assert "rigid" in calsynth("bound", "refusals", "--method", "genetic").stderr


def test_a_time_limit_gives_unknown(calsynth):
    result = calsynth("bound", "refusals", "--time-limit", 0.5, "--jobs", 1, "--json")
    assert (result.returncode, result.json["status"], result.json["effort"]) == (3, "unknown", {})
