import json
import os
import signal
from dataclasses import replace

import pytest

from calsynth import (
    InputError,
    Options,
    Question,
    collect,
    hint,
    load_collection,
    load_set,
    save_collection,
    verify_collection,
)
from calsynth.model.result_files import from_record, to_record
from calsynth.testing.brute_force import answering_sets, random_puzzle

SMALL = Question(random_puzzle(3, 11, (2, 2)), 4)
ANNEAL = Options(method="anneal", jobs=1, time_limit=60)


@pytest.fixture(scope="module")
def three():
    return collect(SMALL, 3, ANNEAL)


@pytest.mark.parametrize("method", ["cegar", "anneal", "grow", "merge"])
def test_sets_are_distinct_and_canonical(method):
    collection = collect(SMALL, 2, replace(ANNEAL, method=method, fallback=False))
    assert (collection.status, len(set(collection.sets))) == ("found", 2)
    assert set(collection.sets) <= answering_sets(SMALL)


def test_asking_for_too_many_lists_all_with_evidence():
    collection = collect(SMALL, 1000, Options(jobs=1, fallback=False))
    assert (collection.status, set(collection.sets)) == ("none", answering_sets(SMALL))
    assert f"other than the {len(collection.sets)} listed" in collection.evidence.scope


def test_ctrl_c_keeps_the_sets_so_far():
    def interrupt(figures):
        if figures["sets"].startswith("2/"):
            os.kill(os.getpid(), signal.SIGINT)

    collection = collect(SMALL, 1000, ANNEAL, progress=interrupt)
    assert (collection.status, collection.interrupted, len(collection.sets)) == ("unknown", True, 2)


def test_each_set_keeps_its_board_when_labels_move(tmp_path):
    question = Question(
        random_puzzle(3, 11, (2, 2)), 3, required=("a0 b0", "a1 b1"), forbidden=("a0 b1",), relabel=True
    )
    collection = collect(question, 2, ANNEAL)
    save_collection(collection, tmp_path / "sets.json")
    loaded = load_collection(tmp_path / "sets.json")
    assert (len(loaded.boards), loaded.puzzles) == (2, collection.puzzles)
    assert all(verdict.valid for verdict in verify_collection(loaded))


def test_verification_catches_repeats_and_wrong_sets(three):
    spoilt = replace(three, sets=(*three.sets, three.sets[0][::-1], load_set("###### # # #"), load_set("# # # #")))
    assert [verdict.valid for verdict in verify_collection(spoilt)] == [True] * 3 + [False] * 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 9}, "version 9"),
        ({"sets": 3}, "must be a list"),
        ({"sets": [["#"], "##"]}, r"sets\[1\]"),
        ({"status": []}, "status"),
        ({"question": None}, "question"),
        ({"boards": ["* *"]}, "boards"),
    ],
)
def test_damaged_files_are_refused(three, change, cause):
    with pytest.raises(InputError, match=cause):
        from_record(json.loads(json.dumps(to_record(three) | change)))


def test_commands_read_a_collection(calsynth, tmp_path, three):
    save_collection(three, tmp_path / "sets.json")
    assert calsynth("verify", "sets.json", "--json").json["valid"]
    ranking = calsynth("difficulty", "sets.json", "--json").json["ranking"]
    assert {row["set"] for row in ranking} == {"sets.json:1", "sets.json:2", "sets.json:3"}
    assert [row["mean"] for row in ranking] == sorted(row["mean"] for row in ranking)
    second = calsynth("solve", "a0", "b0", "--set", "sets.json:2", "--json").json
    assert second["pieces"] == list(map(str, three.sets[1]))
    for source in "sets.json", "sets.json:0", "sets.json:4":
        with pytest.raises(InputError, match=r"holds 3 sets; name one"):
            load_set(tmp_path / source)


def test_solve_lists_all_tilings_or_hints(calsynth):
    every = calsynth("solve", "Oct", "6", "--all", "--json").json
    assert every["total"] == len(set(map(tuple, every["tilings"]))) == 7
    hinted = calsynth("solve", "Oct", "6", "--hint", "2", "--json").json
    assert set("".join(hinted["tiling"])) == set("AB.-")


def test_a_hint_shows_the_largest_pieces():
    assert [hint(["ABB-", ".CCC"], count) for count in (0, 1, 2, 9)] == [
        ("...-", "...."),
        ("...-", ".CCC"),
        (".BB-", ".CCC"),
        ("ABB-", ".CCC"),
    ]
