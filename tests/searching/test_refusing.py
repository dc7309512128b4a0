import json
import random
from collections import Counter
from itertools import islice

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
from calsynth.kernel.rigid import NO_SET, REFUSAL_COSTS, RigidSet, RigidWalk
from calsynth.model.budget import UNLIMITED
from calsynth.model.records import save_json
from calsynth.model.result_files import to_record
from calsynth.studies.refusing import TAKING_TURNS
from calsynth.synth.local.strategies import STRATEGIES
from calsynth.testing.brute_force import random_puzzle

SHOP = load_puzzle()


def hunt(puzzle, counts, forbidden, runs=3, sets=3_000, strategy=None, **options):
    jobs = JobOptions(jobs=1, **options)
    return hunt_refusals(puzzle, counts, forbidden, runs, jobs, sets_per_run=sets, strategy=strategy)


@pytest.fixture(scope="module")
def record():
    puzzle = random_puzzle(3, 16, (3, 4))
    whole = json.loads(json.dumps(to_record(hunt(puzzle, range(3, 8), puzzle.targets[::2], runs=1))))
    return whole | {"refusers": whole["refusers"][:1], "near_misses": whole["near_misses"][:1]}


@pytest.mark.parametrize("seed", range(4))
def test_what_a_set_is_said_to_solve_and_refuse_is_so(seed):
    puzzle = random_puzzle(seed, 16, (3, 4))
    forbidden = puzzle.targets[seed::5]
    refusals = hunt(puzzle, range(3, 8), forbidden)
    assert refusals.refusers + refusals.near_misses and tuple(refusals.effort) == TAKING_TURNS
    for each in refusals.refusers + refusals.near_misses:
        untiled = {target for target, count in plain_counts(puzzle, each.pieces).items() if not count}
        assert untiled == {*each.unsolved, *each.rejected} and len(each.pieces) in range(3, 8)
    assert (refusals.status == "found") == any(each.rejected == forbidden for each in refusals.refusers)


def test_a_set_that_solves_nothing_is_no_near_miss():
    puzzle = random_puzzle(2, 16, (3, 4))
    refusals = hunt(puzzle, range(3, 8), puzzle.targets[::2], runs=1)
    assert max(len(each.unsolved) for each in refusals.near_misses) == len(refusals.question.required) - 1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_each_strategy_refuses_a_date(strategy):
    options = Options(method="rigid", settings={"strategy": strategy}, jobs=1, time_limit=120)
    answer = synthesize(Question(SHOP, 11, forbidden=("Feb 30",)), options)
    assert (answer.status, answer.found_by) == ("found", "rigid") and "Feb 30" in answer.rejected


@pytest.mark.parametrize("counts", [range(3, 8), range(5, 6)])
def test_crossed_sets_have_the_pieces_asked_for(counts):
    puzzle = random_puzzle(1, 16, (3, 4))
    question = Question(puzzle, counts[-1], required=puzzle.targets[1:], forbidden=puzzle.targets[:1])
    walk = RigidWalk(question, counts, REFUSAL_COSTS, 0)
    children = islice(STRATEGIES["crossover"].descents(walk, random.Random(0), UNLIMITED), 50, 120)
    sets = [walk.pieces(descent.best) for descent in children]
    assert {len(pieces) for pieces in sets} <= {*counts}
    assert {sum(piece.size for piece in pieces) for pieces in sets} == {puzzle.area}


def test_a_replaced_piece_leaves_the_dominoes_if_it_can():
    walk = RigidWalk(Question(SHOP, 20, forbidden=SHOP.impossible), range(7, 21), REFUSAL_COSTS, 0)
    first = {size: (1 << size) - 1 for size in (8, 10, 15, 23, 27)}
    parent = RigidSet((first[15], first[10]), 2 + 6 + 4)
    sizes = [Counter(piece.size for piece in walk.pieces(walk.replaced(parent, 1, first[n]))) for n in (8, 15)]
    assert sizes == [{15: 1, 8: 1, 2: 6, 1: 6}, {15: 2, 2: 5, 1: 1}]
    assert walk.replaced(parent, 1, first[23]).pieces == 7 and walk.replaced(parent, 1, first[27]) == NO_SET


def test_a_ledger_belongs_to_its_strategy(tmp_path):
    puzzle = random_puzzle(1, 16, (3, 4))
    asked = puzzle, range(3, 8), puzzle.targets[1::5], 2
    alone = hunt(*asked, strategy="tempering", ledger=tmp_path / "hunt.db")
    assert {name: effort.runs for name, effort in alone.effort.items()} == {"tempering": 2}
    assert {each.found_by for each in alone.refusers + alone.near_misses} == {"rigid with tempering"}
    for other in (None, "crossover"):
        with pytest.raises(InputError, match="strategy"):
            hunt(*asked, strategy=other, ledger=tmp_path / "hunt.db")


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
    assert verify_file(tmp_path / "hunt.json").valid
    assert list(map(str, load_set(f"{tmp_path}/hunt.json:2"))) == record["near_misses"][0]["pieces"]


def test_bad_questions_are_named(calsynth):
    with pytest.raises(InputError, match="square grid"):
        hunt(hexagons := load_puzzle("hex43-v1"), range(7, 9), hexagons.targets[:1])
    assert "not a range" in calsynth("bound", "refusals", "--pieces", "50-60").stderr
    assert "--runs" in calsynth("bound", "refusals", "--runs", 0).stderr
    assert "crossover" in calsynth("bound", "refusals", "--strategy", "genetic").stderr


def test_a_time_limit_gives_unknown(calsynth):
    result = calsynth("bound", "refusals", "--time-limit", 0.5, "--jobs", 1, "--json")
    assert (result.returncode, result.json["status"], result.json["effort"]) == (3, "unknown", {})
