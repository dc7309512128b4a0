"""The records behind the README, docs/census.md, docs/local-search.md and docs/refusing.md."""

import itertools
import json
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import Piece, check_census, count_tilings, load_answer, load_census, load_puzzle, measure_difficulty
from calsynth.kernel.tiling import solved_targets
from calsynth.verify import verify_answer

RESULTS = Path(__file__).parent.parent / "results"
SHOP = load_puzzle()


def verified(name, flip=True):
    """An answer for all dates of the shop's board."""
    answer = load_answer(RESULTS / f"{name}.json")
    assert (answer.question.puzzle, answer.question.required) == (replace(SHOP, flip=flip), SHOP.targets)
    assert answer.status == "found" and verify_answer(answer).valid
    return answer


@pytest.mark.parametrize(
    ("name", "pieces", "dates", "method"),
    [
        ("seven-pieces", 7, 366, "cegar"),
        ("six-pieces", 6, 366, "complete"),
        ("five-pieces-most-dates", 5, 251, "anneal"),
    ],
)
def test_few_pieces(name, pieces, dates, method):
    answer = verified(name)
    assert (len(answer.pieces), len(answer.tilings), answer.found_by) == (pieces, dates, method)


@pytest.mark.parametrize(("name", "pieces", "sets"), [("five-pieces", 5, 0), ("six-pieces", 6, 1)])
def test_a_census_is_whole(name, pieces, sets):
    census = load_census(RESULTS / f"census/{name}.json")
    question = census.question
    assert (question.puzzle, question.required, question.pieces) == (SHOP, SHOP.targets, pieces)
    assert (question.min_size, question.max_size, census.largest, len(census.sets)) == (1, None, None, sets)
    quick = sorted(number for number, shard in census.shards.items() if 20 <= shard.milliseconds <= 200)
    verdict = check_census(census, sample=0, also=quick[:: len(quick) // 8], jobs=1)
    assert verdict.valid and len(verdict.rerun) >= 8
    assert set(verdict.rerun) >= {number for number, shard in census.shards.items() if shard.sets}


def test_the_six_piece_set():
    (pieces,) = load_census(RESULTS / "census/six-pieces.json").sets
    assert pieces == load_answer(RESULTS / "six-pieces.json").pieces
    tilings = json.loads((RESULTS / "census/six-pieces-tilings.json").read_text())
    assert count_tilings(SHOP, pieces) == tilings["counts"] | tilings["impossible"]
    assert all(tilings["impossible"].values())
    (ranked,) = json.loads((RESULTS / "census/six-pieces-difficulty.json").read_text())["ranking"]
    assert measure_difficulty(SHOP, pieces).mean == pytest.approx(ranked["mean"], abs=0.01)


def test_six_pieces_need_flips():
    pieces = load_answer(RESULTS / "six-pieces.json").pieces
    hands = [(piece, Piece(tuple((row, -column) for row, column in piece.cells))) for piece in pieces]
    one_sided = replace(SHOP, flip=False)
    assert max(len(solved_targets(one_sided, chosen, SHOP.targets)) for chosen in itertools.product(*hands)) < 366


@pytest.mark.parametrize(("pieces", "refused"), [(7, 1), (8, 1), (9, 1), (10, 3), (11, 4), (13, 5)])
def test_refusals_on_the_unchanged_board(pieces, refused):
    answer = verified(f"refusing/{pieces}-pieces")
    assert (answer.puzzle, len(answer.pieces), len(answer.tilings), len(answer.rejected)) == (
        SHOP,
        pieces,
        366,
        refused,
    )


def test_refusals_without_flips():
    answer = verified("refusing/13-pieces-no-flip", flip=False)
    assert (answer.relabelled, len(answer.tilings), len(answer.rejected)) == (None, 366, 5)


@pytest.mark.parametrize(("name", "pieces"), [("7-pieces-relabelled", 7), ("8-pieces-relabelled", 8)])
def test_all_six_are_refused_when_labels_move(name, pieces):
    answer = verified(f"refusing/{name}")
    assert (len(answer.pieces), len(answer.tilings), answer.rejected) == (pieces, 366, SHOP.impossible)


def test_the_built_in_puzzle_moves_two_labels():
    answer, builtin = verified("refusing/two-labels-moved"), load_puzzle("refusing")
    assert (len(answer.tilings), answer.rejected) == (366, SHOP.impossible)
    assert (builtin.groups, builtin.pieces) == (answer.puzzle.groups, answer.pieces)
    assert {label for _, label in builtin.labels.items() - SHOP.labels.items()} == {"9", "31"}
