"""The records behind the README, docs/census.md, docs/local-search.md and docs/refusing.md."""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import (
    JobOptions,
    Piece,
    Question,
    check_census,
    count_tilings,
    hunt_refusals,
    load_answer,
    load_census,
    load_puzzle,
    measure_difficulty,
    take_census,
)
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import UNLIMITED
from calsynth.model.piece_text import parse_pieces
from calsynth.model.puzzles import Group
from calsynth.model.result_files import from_record
from calsynth.model.shapes import canonical_set, components
from calsynth.synth.census.checking import headline_problems
from calsynth.synth.census.counting import counts_of
from calsynth.synth.census.listings import are_complete, listings_of
from calsynth.synth.census.shards import NUMBERS_PER_SIZE
from calsynth.testing.brute_force import answering_sets, random_puzzle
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
        ("seven-pieces", 7, 366, "cuts"),
        ("six-pieces", 6, 366, "complete"),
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
    again = {*quick[:: len(quick) // 8], *(number for number, shard in census.shards.items() if shard.sets)}
    verdict = check_census(census, sample=0, also=again, jobs=1)
    assert verdict.valid and f"{len(again)} of {len(census.shards):,} shards" in verdict.checked[-1]


def seven_piece_census(name, largest, sets):
    """The record, once its headline is checked and its quickest shards with a set have run again."""
    census = load_census(RESULTS / f"census/seven-pieces-{name}.json.xz")
    assert (census.question, census.largest, len(census.sets)) == (Question(SHOP, 7), largest, sets)
    assert census.status == "found" and not any(headline_problems(census))
    quick = sorted((shard.milliseconds, number) for number, shard in census.shards.items() if shard.sets)[:3]
    again = take_census(census.question, JobOptions(jobs=1), largest=largest, only=[n for _, n in quick])
    assert [shard.sets for shard in again.shards.values()] == [census.shards[number].sets for number in again.shards]
    assert len(again.shards) == 3
    return census


def test_the_seven_piece_census_holds_every_split_of_the_six():
    census = seven_piece_census("14-22", (14, 22), 19_812)
    six, splits = load_answer(RESULTS / "six-pieces.json").pieces, set()
    for piece, size in itertools.product(six, (1, 2)):
        for part in itertools.combinations(piece.cells, size):
            halves = part, tuple(set(piece.cells).difference(part))
            if all(len(components(half, SHOP.grid)) == 1 for half in halves):
                splits.add(canonical_set((*set(six) - {piece}, *map(Piece, halves)), SHOP.grid, True))
    assert splits and splits <= set(census.sets)


def test_the_seven_piece_census_of_small_pieces():
    census = seven_piece_census("6-8", (6, 8), 110_260)
    assert Counter(pieces[0].size for pieces in census.sets) == {7: 28_522, 8: 81_738}
    # There are 35 free hexominoes and 108 heptominoes (OEIS A000105), and each fits on every date.
    leaders = Counter()
    for number, shard in census.shards.items():
        leaders[number // NUMBERS_PER_SIZE] += shard.leaders
    assert [leaders[6], leaders[7]] == [35, 108]


@pytest.mark.parametrize("pieces", [5, 6, 7])
def test_the_shipped_censuses_are_complete_and_counted_and_ask_the_same(pieces):
    listings = listings_of(pieces)
    assert are_complete(listings)
    assert all(each.heading.question == Question(SHOP, pieces) for each in listings)
    assert all(len(each.counts) == len(each.drawings) for each in listings)


def test_the_seven_piece_list_is_whole():
    listings = listings_of(7)
    sets = {drawings for each in listings for drawings in each.drawings}
    assert len(sets) == sum(len(each.drawings) for each in listings) == 616_239
    for each in listings:
        outcome = f"{len(each.drawings):,} and no other" if each.drawings else "no set"
        assert each.heading.evidence.detail.endswith(f"gave {outcome}")


def test_the_tally_covers_the_seven_piece_records_and_is_as_labelled():
    tallied = Counter()
    for row in (RESULTS / "census/seven-pieces-tally.txt").read_text().splitlines():
        size, count, label, drawings = re.fullmatch(r"largest (\d+), (\d+) (.+): (.+)", row).groups()
        pieces, flip = parse_pieces(drawings.split(), SHOP.grid), "need no flip" not in label
        missed = {*SHOP.all_targets} - {*solved_targets(replace(SHOP, flip=flip), pieces, SHOP.all_targets)}
        assert (len(pieces), pieces[0].size) == (7, int(size))
        assert missed == {*label.partition("refuse ")[2].split(" and ")} - {"nothing"}
        if flip:
            tallied[int(size)] += int(count)
    assert tallied == Counter(drawings[0].count("#") for each in listings_of(7) for drawings in each.drawings)


def test_the_tally_of_a_census(tmp_path):
    """Its counts are those of brute force, on a board where some sets refuse a date and some need no flip."""
    board = random_puzzle(3, 12, (2, 3))
    months, days = (group.cells for group in board.groups)
    puzzle = replace(board, groups=(Group("month", ("Jan", "Feb"), months), Group("day", ("28", "29", "30"), days)))
    census = take_census(Question(puzzle, 4), JobOptions(jobs=1))
    census.save(tmp_path / "census.json")
    line = [sys.executable, RESULTS / "census/tally.py", tmp_path / "census.json"]
    counts = Counter()
    for count, label in re.findall(r", (\d+) (.+):", subprocess.check_output(line, text=True)):
        counts[label.partition(",")[0]] += int(count)
    refusing = answering_sets(Question(puzzle, 4, forbidden=puzzle.impossible))
    one_sided = answering_sets(Question(replace(puzzle, flip=False), 4))
    expected = {
        "refuse nothing": len(census.sets) - len(refusing),
        "refuse Feb 30": len(refusing),
        "need no flip": len({canonical_set(pieces, puzzle.grid, True) for pieces in one_sided}),
    }
    assert counts == expected and 0 < expected["need no flip"] < len(census.sets)


def test_the_extremes_of_a_census():
    line = [sys.executable, RESULTS / "census/extremes.py", RESULTS / "census/six-pieces.json"]
    labels = [row.partition(":")[0] for row in subprocess.check_output(line, text=True).splitlines()]
    assert labels == ["easiest, 39.1", "hardest, 39.1"]


def test_the_seven_piece_extremes_are_as_labelled():
    rows = dict(row.split(": ") for row in (RESULTS / "census/seven-pieces-extremes.txt").read_text().splitlines())
    assert len(rows) == 2
    for label, drawings in rows.items():
        difficulty = measure_difficulty(SHOP, pieces := parse_pieces(drawings.split(), SHOP.grid))
        assert len(pieces) == 7 and not difficulty.unsolved
        assert difficulty.mean == pytest.approx(float(label.partition(", ")[2]), abs=0.05)


def test_the_stored_counts():
    """A sample and the extremes are counted again, and the refusals are those that the tally found by a search."""
    rows = [row for each in listings_of(7) for row in zip(each.counts, each.drawings, strict=True)]
    columns = list(zip(*(counts[:3] for counts, _ in rows), strict=True))
    assert [(min(column), max(column)) for column in columns] == [(601, 258_362), (1, 80), (5, 7_861)]
    extremes = [rows[column.index(choose(column))] for column in columns for choose in (min, max)]
    for counts, drawings in extremes + random.Random(0).sample(rows, 100):
        assert counts_of(Question(SHOP, 7), parse_pieces(drawings, SHOP.grid), UNLIMITED) == counts
    assert min(most / fewest for _, fewest, most in zip(*columns, strict=True)) == 5
    tallied = Counter()
    for count, label in re.findall(r", (\d+) refuse (.+):", (RESULTS / "census/seven-pieces-tally.txt").read_text()):
        tallied[label] += int(count)
    assert tallied == Counter(" and ".join(counts.refused) or "nothing" for counts, _ in rows)


def test_the_narrowest_seven_piece_set():
    (drawings,) = re.findall(r"--tilings 1-5 --set '(.+)'", (RESULTS.parent / "docs/difficulty.md").read_text("utf-8"))
    counts = count_tilings(SHOP, pieces := parse_pieces(drawings.split(), SHOP.grid), SHOP.targets)
    assert (len(pieces), min(counts.values()), max(counts.values())) == (7, 1, 5)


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


@pytest.mark.parametrize(
    ("name", "pieces", "refused"),
    [("7-pieces", 7, 1), ("7-pieces-two-dates", 7, 2), ("9-pieces-no-flip", 9, 5)],
)
def test_refusals_on_the_unchanged_board(name, pieces, refused):
    answer = verified(f"refusing/{name}", flip="no-flip" not in name)
    assert (answer.relabelled, len(answer.pieces), len(answer.tilings), len(answer.rejected)) == (
        None,
        pieces,
        366,
        refused,
    )


@pytest.mark.parametrize(
    ("name", "flip", "counts", "settings", "most"),
    [
        ("hunt", True, range(7, 21), {}, (11, 5)),
        ("hunt-crossover", True, range(7, 21), {"sets_per_run": 20_000_000}, (11, 5)),
        ("hunt-climb", True, range(7, 21), {}, (9, 4)),
        ("hunt-no-flip", False, range(7, 21), {}, (11, 6)),
    ],
)
def test_a_hunt_is_what_its_ledger_holds(name, flip, counts, settings, most, tmp_path):
    stored = json.loads((RESULTS / f"refusing/{name}.json").read_text())
    runs = sum(effort["runs"] for effort in stored["effort"].values())
    options = JobOptions(ledger=shutil.copy(RESULTS / f"refusing/{name}.db", tmp_path), jobs=1)
    hunt = hunt_refusals(replace(SHOP, flip=flip), counts, SHOP.impossible, runs, options, **settings)
    assert replace(hunt, provenance=None, note=None) == replace(from_record(stored), provenance=None)
    assert most in [(len(each.pieces), len(each.rejected)) for each in hunt.refusers]


def test_the_sets_of_the_families_refuse_what_is_said():
    lines = (RESULTS / "refusing/families.txt").read_text().splitlines()
    claims = [line.split(": ") for line in lines if ": " in line]
    assert claims
    for refused, pieces in claims:
        solved = solved_targets(SHOP, parse_pieces(pieces.split(), SHOP.grid), SHOP.all_targets)
        assert {*SHOP.all_targets} - {*solved} == {*refused.split(", ")}


@pytest.mark.parametrize(
    ("pieces", "least", "most"), [(1, 1, 1), (2, 8, 8), (3, 32, 358), (4, 128, 361), (5, 251, 364)]
)
def test_the_most_dates(pieces, least, most):
    name = f"most-dates/{pieces}-piece{'s' * (pieces > 1)}"
    best = verified(name)
    bound = best if best.optimal else load_answer(RESULTS / f"{name}-bound.json")
    assert (len(best.tilings), bound.upper_bound, bound.evidence.kind) == (least, most, "exhaustive search")
    assert best.question == bound.question == Question(SHOP, pieces, maximize=True)


@pytest.mark.parametrize(("name", "pieces"), [("7-pieces-relabelled", 7), ("8-pieces-relabelled", 8)])
def test_all_six_are_refused_when_labels_move(name, pieces):
    answer = verified(f"refusing/{name}")
    assert (len(answer.pieces), len(answer.tilings), answer.rejected) == (pieces, 366, SHOP.impossible)


def test_the_built_in_puzzle_moves_two_labels():
    answer, builtin = verified("refusing/two-labels-moved"), load_puzzle("refusing")
    assert (len(answer.tilings), answer.rejected) == (366, SHOP.impossible)
    assert (builtin.groups, builtin.pieces) == (answer.puzzle.groups, answer.pieces)
    assert {label for _, label in builtin.labels.items() - SHOP.labels.items()} == {"9", "31"}
