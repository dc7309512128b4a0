"""The records behind docs/bounds.md and docs/proofs.md."""

import json
from pathlib import Path

import pytest

from calsynth import Question, check_proof, load_answer, load_puzzle, parse_piece
from calsynth.bounds.cube_proofs import CubeRecord
from calsynth.bounds.cubes import Cubes
from calsynth.model.budget import UNLIMITED
from calsynth.model.shapes import canonical
from calsynth.synth.certify import certify_in_time
from calsynth.verify import verify_answer

RECORDS = Path(__file__).parents[2] / "results/bounds"
SHOP = load_puzzle()
FIT_22 = Question(SHOP, 1, 22, 22, fit=True)


def record(way):
    return json.loads((RECORDS / f"largest-piece-{way}.json").read_text("utf-8"))


def shapes(drawings):
    return {canonical(parse_piece(drawing), SHOP.grid, True) for drawing in drawings}


def test_four_pieces_of_22_cells_fit_on_every_date():
    pieces = shapes(record("enumerate")["pieces"])
    assert [certify_in_time(FIT_22, (piece,), "record").status for piece in pieces] == ["found"] * 4
    assert shapes(["#.###/##.##/#####/#..#./###../####."]) < pieces, "the piece in Chris Jefferson's post"


@pytest.mark.parametrize(
    ("way", "upper_bound", "kind"),
    [("enumerate", 22, "exhaustive search"), ("cnf", 22, "checked proof"), ("anneal", 41, "argument")],
)
def test_each_way_found_one_of_them(way, upper_bound, kind, tmp_path):
    stored = record(way)
    assert (stored["size"], stored["upper_bound"], stored["evidence"]["kind"]) == (22, upper_bound, kind)
    assert shapes(stored["pieces"]) <= shapes(record("enumerate")["pieces"])
    (tmp_path / "witness.json").write_text(json.dumps(stored["witness"]))
    witness = load_answer(tmp_path / "witness.json")
    assert witness.question == FIT_22 and verify_answer(witness).valid


def test_cp_sat_agrees():
    found, refuted = load_answer(RECORDS / "22-cpsat.json"), load_answer(RECORDS / "no-23-cpsat.json")
    assert found.question == FIT_22 and verify_answer(found).valid
    assert refuted.question == Question(SHOP, 1, 23, 23, required=refuted.question.required, fit=True)
    assert refuted.status == "none" and "CP-SAT" in refuted.evidence.detail


def test_the_proof_against_two_pieces():
    (verdict,) = check_proof(RECORDS / "two-pieces.zip")
    assert verdict.evidence.scope == Question(SHOP, 2).describe()
    assert verdict.evidence.detail.startswith(load_answer(RECORDS / "two-pieces.json").evidence.detail)


def test_the_record_against_three_pieces_is_for_any_sizes():
    answer = load_answer(RECORDS / "three-pieces.json")
    assert (answer.question, answer.status, answer.evidence.kind) == (Question(SHOP, 3), "none", "checked proof")


def test_a_shard_of_the_cubes_against_four_pieces_repeats():
    stored = CubeRecord.load(RECORDS / "four-pieces.json")
    _, number = min((shard.steps, n) for n, shard in stored.shards.items() if shard.cubes and n // 1000 == 14)
    fresh, verdicts = Cubes(stored.question).conquer(number, None, UNLIMITED)
    assert (stored.question, stored.largest) == (Question(SHOP, 4), None) and verdicts
    assert (fresh.shapes, fresh.cubes) == (stored.shards[number].shapes, stored.shards[number].cubes)
