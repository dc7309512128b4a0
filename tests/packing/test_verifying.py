"""`verify` on the files of `pack`."""

import json

import pytest

from calsynth import load_placed, load_region, load_set, pack, verify_file

SQUARE = load_region("4x4")
PLACED = {"placed": load_placed("AAA/A", SQUARE)}
ELSEWHERE = ["ABBB", "AAAB", "CCCD", "CDDD"]


@pytest.fixture
def verdict_on(tmp_path):
    def verdict(result, **changes):
        (path := tmp_path / "packings.json").write_text(json.dumps(result.record() | changes))
        return verify_file(path)

    return verdict


def test_the_headline_is_the_claim(verdict_on):
    none = verdict_on(pack(load_region("4x5"), load_set("tetrominoes")))
    assert (none.valid, none.subject) == (True, "no way of these 5 pieces packing 4x5 (pieces may be flipped)")
    assert none.unchecked[0].startswith("its own evidence")
    counted = verdict_on(pack(SQUARE, load_set("4*L4"), count=True, **PLACED))
    assert counted.valid and verdict_on(pack(SQUARE, load_set("4*L4"))).subject.startswith("at least 1 way")
    assert counted.subject.startswith("2 ways of these 4 pieces packing 4x4, 1 of them placed beforehand")


def test_a_packing_must_have_the_placed_pieces(verdict_on):
    verdict = verdict_on(pack(SQUARE, load_set("4*L4"), **PLACED), packings=[ELSEWHERE])
    assert verdict.problems == ("packing 1 lacks a piece that was placed beforehand",)


def test_swapping_like_pieces_makes_no_second_packing(verdict_on):
    swapped = [row.translate(str.maketrans("AB", "BA")) for row in ELSEWHERE]
    verdict = verdict_on(pack(SQUARE, load_set("4*L4")), packings=[ELSEWHERE, swapped])
    assert verdict.problems == ("packing 2 is the same as packing 1",)


def test_a_piece_that_may_be_flipped_is_not_like_its_one_sided_twin(verdict_on):
    assert verdict_on(pack(load_region("2x4", flip=False), load_set("~###/#.. ###/#.."), count=True, limit=9)).valid


def test_the_fewest_empty_cells_are_checked(verdict_on):
    fullest = pack(load_region("3x3"), load_set("##/## ##/## ###"), loose=True, spare=True)
    assert verdict_on(fullest).valid
    assert "more cells empty than the 2" in verdict_on(fullest, packings=[["CCC", "...", "..."]]).problems[0]
