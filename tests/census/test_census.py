"""The census as users run it: shards, records, checks and the minimum."""

import json
from dataclasses import replace

import pytest

from calsynth import (
    InputError,
    JobOptions,
    Question,
    check_census,
    fewest_pieces,
    load_census,
    load_puzzle,
    parse_piece,
    save_census,
    take_census,
)
from calsynth.testing.brute_force import answering_sets, random_puzzle

ONE_JOB = JobOptions(jobs=1)
PUZZLE = random_puzzle(3, cells=11)
QUESTION = Question(PUZZLE, 4)


@pytest.fixture(scope="module")
def census():
    return take_census(QUESTION, ONE_JOB)


def test_it_lists_what_brute_force_does(census):
    assert (census.status, census.evidence.kind) == ("found", "exhaustive search")
    assert sorted(census.sets) == sorted(answering_sets(QUESTION))
    assert len(census.shards) > 3


@pytest.mark.parametrize(
    "rules",
    [
        {"distinct": True, "required": PUZZLE.targets[:2]},
        {"keep": (parse_piece("###"),)},
        {"required": PUZZLE.targets[:2], "forbidden": PUZZLE.targets[-1:]},
    ],
)
def test_other_rules_filter_the_sets(rules):
    question = Question(PUZZLE, 3, **rules)
    assert set(take_census(question, ONE_JOB).sets) == answering_sets(question)


def test_classes_of_largest_piece_share_the_sets_out(census):
    small, large = (take_census(QUESTION, ONE_JOB, largest=sizes) for sizes in [(1, 3), (4, 9)])
    assert small.sets and large.sets and small.sets + large.sets == census.sets
    assert "largest piece has 4 to 9 cells" in large.evidence.scope


def test_a_missing_shard_leaves_it_unknown_until_resumed(census, tmp_path):
    *others, last = census.shards
    partial = take_census(QUESTION, ONE_JOB, only=others)
    assert (partial.status, partial.evidence, partial.missing) == ("unknown", None, (last,))
    save_census(partial, tmp_path / "census.json")
    stored = load_census(tmp_path / "census.json")
    verdict = check_census(stored, 0)
    assert "not finished: 1 shards are missing" in verdict.problems[0] and verdict.checked[0].startswith("whether")
    stopped = take_census(QUESTION, JobOptions(time_limit=0), resume=stored)
    assert (stopped.shards, stopped.missing) == (partial.shards, partial.missing)
    resumed = take_census(QUESTION, ONE_JOB, resume=stored)
    assert (resumed.status, resumed.sets) == ("found", census.sets)


def test_a_ledger_given_to_resume_is_named(calsynth):
    census = ("census", "--puzzle", "m2-d4-w3", "--pieces", 2, "--jobs", 1)
    calsynth(*census, "--ledger", "two.db")
    assert "give it with --ledger" in calsynth(*census, "--resume", "two.db").stderr


def test_records_and_ledgers_of_another_question_are_refused(census, tmp_path):
    other = replace(QUESTION, pieces=3)
    with pytest.raises(InputError, match="another question"):
        take_census(other, ONE_JOB, resume=census)
    options = JobOptions(jobs=1, ledger=tmp_path / "ledger")
    take_census(other, options)
    with pytest.raises(InputError, match="question"):
        take_census(QUESTION, options)


def test_the_check_sees_each_kind_of_damage(census):
    assert check_census(census, len(census.shards), jobs=1).valid
    number, shard = next((number, shard) for number, shard in census.shards.items() if shard.sets)
    failing = tuple(map(parse_piece, ["######", "#", "#", "#"]))
    damages = {
        "other shapes": replace(shard, checksum=shard.checksum + 1),
        "gives other sets": replace(shard, sets=shard.sets[1:]),
        "does not answer": replace(shard, sets=(failing,)),
    }
    for complaint, damaged in damages.items():
        verdict = check_census(replace(census, shards={**census.shards, number: damaged}), 1000, jobs=1)
        assert complaint in " ".join(verdict.problems)
    assert "status is none" in check_census(replace(census, status="none"), 0).problems[0]


def test_what_it_cannot_do_is_named():
    with pytest.raises(InputError, match="--relabel"):
        take_census(replace(QUESTION, relabel=True))
    with pytest.raises(InputError, match="no shard 99"):
        take_census(QUESTION, only=[99])


def test_sizes_that_cannot_add_up():
    census = take_census(Question(load_puzzle(), 5, max_size=8))
    assert (census.status, census.evidence.kind) == ("none", "argument")


@pytest.mark.parametrize(("seed", "rules"), [(0, {}), (1, {}), (2, {"min_size": 2}), (3, {"distinct": True})])
def test_the_fewest_pieces_are_those_of_brute_force(seed, rules):
    question = Question(random_puzzle(seed, cells=9), 1, **rules)
    expected = next((k for k in range(1, 8) if answering_sets(replace(question, pieces=k))), None)
    fewest = fewest_pieces(question, ONE_JOB)
    assert fewest.status == ("found" if expected else "none")
    assert (fewest.witness and len(fewest.witness.pieces)) == expected
    assert set(fewest.evidence) == set(range(1, fewest.at_least))


def test_the_order_of_keys_in_the_file_does_not_matter(tmp_path, census):
    save_census(census, path := tmp_path / "census.json")
    record = json.loads(path.read_text())
    path.write_text(json.dumps(record | {"shards": dict(reversed(record["shards"].items()))}))
    assert load_census(path).shards == census.shards


def test_the_commands(calsynth, tmp_path, census):
    save_census(census, tmp_path / "small.json")
    result = calsynth("census", "--puzzle", "small.json", "--pieces", 4, "--json", "-o", "census.json")
    assert (result.returncode, len(result.json["sets"])) == (0, len(census.sets))
    assert calsynth("verify", "census.json").returncode == 0
    del result.json["shards"][next(name for name, row in result.json["shards"].items() if not row[2])]
    (tmp_path / "census.json").write_text(json.dumps(result.json))
    assert calsynth("verify", "census.json", "--sample", 0).returncode == 1
    assert calsynth("census", "--puzzle", "small.json", "--pieces", 1, "--largest", "1-9").returncode == 1
    assert calsynth("census", "--pieces", 5, "--largest", "many").returncode == 2
    fewest = calsynth("bound", "fewest-pieces", "--puzzle", "small.json", "--json", "-o", "fewest.json").json
    assert fewest["at_least"] == fewest["at_most"] == len(fewest["pieces"])
    assert calsynth("verify", "fewest.json").returncode == 0
