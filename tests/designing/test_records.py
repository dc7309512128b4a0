"""The records behind docs/designing.md and docs/difficulty.md."""

import itertools
import json
from collections import Counter
from pathlib import Path

import pytest

from calsynth import (
    Question,
    count_tilings,
    load_answer,
    load_collection,
    load_puzzle,
    load_set,
    measure_difficulty,
    verify_collection,
    verify_set,
)
from calsynth.kernel.screening import Screen
from calsynth.model.collections import size_profiles
from calsynth.model.piece_text import parse_pieces
from calsynth.model.question_files import question_from_record
from calsynth.model.shapes import canonical, canonical_set

RECORDS = Path(__file__).parents[2] / "results/designing"
SHOP = load_puzzle()


@pytest.mark.parametrize(
    ("record", "board", "flip"),
    [
        ("ampm-7", "ampm", True),
        ("weekday-8", "weekday", True),
        ("hex-5", "hex43-v1", True),
        ("no-flip-7", "dragonfjord", False),
    ],
)
def test_the_fewest_pieces_reached_on_other_boards(record, board, flip):
    collection, builtin = load_collection(RECORDS / f"{record}.json"), load_puzzle(board)
    question, puzzle = collection.question, collection.question.puzzle
    assert (puzzle.grid, puzzle.cells, puzzle.groups, puzzle.flip) == (
        builtin.grid,
        builtin.cells,
        builtin.groups,
        flip,
    )
    assert (question.required, question.pieces) == (builtin.targets, int(record[-1]))
    assert [verdict.valid for verdict in verify_collection(collection)] == [True]


@pytest.mark.parametrize(("record", "mean"), [("easiest", 8.6), ("hardest", 951.5)])
def test_the_extreme_sets(record, mean):
    (pieces,) = load_collection(RECORDS / f"{record}.json").sets
    difficulty = measure_difficulty(SHOP, pieces)
    assert (len(pieces), difficulty.unsolved, round(difficulty.mean, 1)) == (8, (), mean)


def test_the_am_pm_board():
    puzzle = load_puzzle("ampm")
    assert (len(puzzle.cells), len(puzzle.targets)) == (45, 732)


def test_the_81_grown_sets_tile_every_date_even_the_impossible_ones():
    sets = load_collection(RECORDS / "grow-81.json").sets
    assert len({canonical_set(pieces, SHOP.grid, True) for pieces in sets}) == 81
    assert list(size_profiles(sets).values()) == [56, 21, 2, 2]
    assert all(len(pieces) == 8 and all(count_tilings(SHOP, pieces).values()) for pieces in sets)


def test_the_356_sets_of_pentominoes_and_a_hexomino():
    """The part with the shop's hexomino is counted again, from the named pentominoes."""
    survey = load_collection(RECORDS / "pentominoes-and-hexomino.json")
    assert (len(set(survey.sets)), survey.stats["tried"]) == (356, 27_720)
    assert all(min(count_tilings(SHOP, pieces, SHOP.targets).values()) for pieces in survey.sets[::4])
    screen, block = Screen(SHOP, SHOP.targets), canonical(SHOP.pieces[0], SHOP.grid, True)
    pentominoes = canonical_set(load_set("pentominoes"), SHOP.grid, True)
    recounted = set(filter(screen.passes, ((block, *rest) for rest in itertools.combinations(pentominoes, 7))))
    assert recounted == {pieces for pieces in survey.sets if block in pieces}
    assert canonical_set(SHOP.pieces, SHOP.grid, True) in recounted


@pytest.mark.parametrize(
    ("record", "ends"),
    [
        ("grow", {8: 100}),
        ("shrink", {8: 16, 9: 14}),
        ("merge", {8: 2, 9: 11, 10: 6, 11: 1}),
    ],
)
def test_where_the_generators_end(record, ends):
    runs = json.loads((RECORDS / f"{record}-runs.json").read_bytes())
    puzzle, endings = question_from_record(runs["question"]).puzzle, list(map(parse_pieces, runs["endings"]))
    assert Counter(map(len, endings)) == ends
    assert sum(pieces[-1].size > 1 for pieces in endings) == (100 if record == "grow" else 0)
    assert all(map(Screen(puzzle, puzzle.targets).passes, sorted(endings, key=len)[:3]))


@pytest.mark.parametrize(("pieces", "ends"), [(7, (7, 106)), (8, (8, 116)), (9, (9, 115))])
def test_the_narrowest_ranges(pieces, ends):
    """The kernel counts every date again, and the slower verifier the two at the ends."""
    answer = load_answer(RECORDS / f"narrowest-{pieces}.json")
    assert (answer.status, answer.question) == ("found", Question(SHOP, pieces, tilings=ends))
    counts = count_tilings(SHOP, answer.pieces, SHOP.targets)
    extremes = min(counts, key=counts.get), max(counts, key=counts.get)
    assert tuple(map(counts.get, extremes)) == ends
    assert verify_set(Question(SHOP, pieces, required=extremes, tilings=ends), answer.pieces).valid
