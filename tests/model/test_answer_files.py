"""Stored files. Those in format1/ stand for what users have saved: they must never be edited or regenerated."""

import gzip
import json
import lzma
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import InputError, Question, load_answer, load_puzzle, load_set, parse_piece, save_answer, verify_set
from calsynth.model.files import read_text, replacing

STORED = Path(__file__).parent / "format1"
PUZZLE = load_puzzle(STORED / "puzzle.toml")


def test_a_stored_puzzle_and_set():
    assert (PUZZLE.name, PUZZLE.grid.name, PUZZLE.flip, PUZZLE.area) == ("küçük", "square", False, 8)
    assert PUZZLE.impossible == ("Feb 30 ön", "Feb 30 arka")
    assert PUZZLE.open_cells("Feb 1 arka") == ((0, 1), (1, 0), (2, 1))
    assert list(map(str, PUZZLE.pieces)) == ["~##./.##", "##/#.", "#"]
    assert load_set(STORED / "set.txt") == PUZZLE.pieces


def test_a_stored_answer():
    answer = load_answer(STORED / "answer.json")
    rules = {"maximize": True, "relabel": True, "distinct": True, "no_holes": True, "max_moved": 2}
    assert answer.question == Question(PUZZLE, 3, max_size=5, keep=PUZZLE.pieces[:1], **rules)
    assert (answer.status, answer.pieces, answer.upper_bound) == ("found", PUZZLE.pieces, 6)
    assert answer.puzzle.labels[0, 0] == "Feb"
    assert answer.tilings and verify_set(answer).valid


def test_a_stored_refutation():
    answer = load_answer(STORED / "none.json")
    assert (answer.status, answer.evidence.kind) == ("none", "argument")


@pytest.mark.parametrize("name", ["answer.json", "none.json"])
def test_a_saved_answer_reads_back(tmp_path, name):
    answer = load_answer(STORED / name)
    save_answer(answer, tmp_path / name)
    assert load_answer(tmp_path / name) == answer


@pytest.mark.parametrize(("suffix", "codec"), [("xz", lzma), ("gz", gzip)])
def test_files_may_be_compressed(tmp_path, suffix, codec):
    answer, path = load_answer(STORED / "answer.json"), tmp_path / f"answer.json.{suffix}"
    save_answer(answer, path)
    assert json.loads(codec.decompress(path.read_bytes()))["status"] == "found"
    assert load_answer(path) == answer and load_set(path) == answer.pieces
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="truncated or damaged"):
        load_answer(path)
    path.write_bytes(codec.compress(b" " * 2**21))
    with pytest.raises(InputError, match="larger than the limit of 1 MB"):
        read_text(path)


def test_sorted_keys_keep_the_calendar_order(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(json.loads((STORED / "answer.json").read_bytes()), sort_keys=True))
    assert list(load_answer(tmp_path / "a.json").tilings) == ["Jan 1 ön", "Feb 1 ön"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "format version 99 is not one that this calsynth reads"),
        ({"status": "fund"}, "'status' must be one of found, none, unknown"),
        ({"pieces": "##"}, "'pieces' must be a list"),
        ({"tilings": {"Jan 1 ön": [1]}}, "Jan 1 ön.* must be text"),
        ({"question": None}, "'question' is missing"),
        ({"value": 1.5}, "'value' must be a whole number"),
    ],
)
def test_a_faulty_answer_is_told_its_fault(tmp_path, change, message):
    (tmp_path / "a.json").write_text(json.dumps(json.loads((STORED / "answer.json").read_bytes()) | change))
    with pytest.raises(InputError, match=f"a.json: .*{message}"):
        load_answer(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("text", "message"),
    [('{\n"format": 1,', "line 2: not valid JSON"), ('{"a": 1, "a": 2}', "twice"), ("[]", "object")],
)
def test_broken_json(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(InputError, match=message):
        load_answer(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"pieces": 0}, "at least 1"),
        ({"min_size": 3, "max_size": 2}, "--max-size 2 is below --min-size 3"),
        ({"required": ("Jan 1 ön",), "forbidden": ("Jan 1 ön",)}, "both required and forbidden"),
        ({"required": ("Jan 1 on",)}, "did you mean 'Jan 1 ön'"),
        ({"required": (), "forbidden": PUZZLE.targets}, "requires no target"),
        ({"max_moved": 2}, "needs --relabel"),
        ({"keep": (parse_piece("###"),), "max_size": 2}, "against --max-size 2"),
    ],
)
def test_a_question_that_makes_no_sense(rules, message):
    with pytest.raises(InputError, match=message):
        replace(Question(PUZZLE, 3), **rules)


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "answer.json"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    path, link = tmp_path / "answer.json", tmp_path / "latest.json"
    path.touch(0o600)
    link.symlink_to(path)
    with replacing(link) as scratch:
        scratch.write_text("new")
    assert (link.is_symlink(), path.read_text(), path.stat().st_mode & 0o777) == (True, "new", 0o600)
