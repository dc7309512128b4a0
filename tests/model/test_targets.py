"""Repeated labels, and targets that are any n cells."""

import itertools
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import (
    InputError,
    JobOptions,
    Options,
    Question,
    count_tilings,
    load_puzzle,
    load_set,
    parse_target,
    parse_targets,
    solve,
    synthesize,
    take_census,
    verify_set,
)
from calsynth.model.grids import SQUARE
from calsynth.model.puzzle_files import parse_puzzle, puzzle_from_record, puzzle_record
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import answering_sets, tilings_by_set
from calsynth.verify import can_tile, tiling_problem

CALENDAR = load_puzzle().board_text()
DIGITS = f'''board = """\n{CALENDAR}2 3 0 1 2 3 4\n5 6 7 8 9"""
[groups]\nyear-tens = [2, 3]\nyear-units = {list(range(10))}'''
ANY_TWO = parse_puzzle('open = 2\nboard = "###/###/##."')
MIXED = parse_puzzle('board = """\nMon a *\nb * c\n* * Tue"""\n[groups]\ng = {labels = ["a", "b", "c"], open = 2}')
SHARED = parse_puzzle('board = """\n1 2 *\n* * *\n2 3 *"""\n[groups]\na = [1, 2]\nb = [2, 3]')
COPIES = parse_puzzle('board = """\n2 0 2\n* 6 *\n* 0 2"""\n[groups]\nyear = {labels = [0, 0, 2, 2, 2, 6], open = 2}')


def test_the_digits_of_a_year_beside_the_days():
    puzzle = parse_puzzle(DIGITS)
    assert puzzle_from_record(puzzle_record(puzzle)) == puzzle
    assert (len(puzzle.targets), puzzle.impossible[0]) == (366 * 20, "Feb 30 2 0")
    assert puzzle.open_cells("Feb 2 2 2") == ((0, 1), (2, 1), (7, 0), (7, 4))
    for text in ("2032-02-03", "3 Feb 2032", "Feb 3 3 2", "2@year-units Feb 3 3"):
        assert parse_target(puzzle, text) == "Feb 3 3 2"
    assert len(parse_targets(puzzle, "year 2027")) == 365
    assert len(parse_targets(puzzle, "Feb 3")) == 20
    with pytest.raises(InputError, match="cannot show the year 2040"):
        parse_target(puzzle, "2040-01-01")


def test_scattered_copies_must_name_their_groups():
    scattered = DIGITS.replace("2 3 0 1 2 3 4\n5 6 7 8 9", "0 1 2 3 4 2\n5 6 7 8 9 3")
    with pytest.raises(InputError, match=r"line 9: .* write 2@year-tens or 2@year-units"):
        parse_puzzle(scattered)
    named = parse_puzzle(scattered.replace("4 2\n", "4 2@year-tens\n").replace("9 3", "9 3@year-tens"))
    assert named.open_cells("Jan 2 2 3")[1:] == ((2, 1), (7, 5), (7, 3))


def test_a_pool_of_digits_spells_the_year():
    assert COPIES.targets == ("0 0", "0 2", "0 6", "2 2", "2 6")
    assert parse_targets(COPIES, "year 2020") == (parse_target(COPIES, "2 0"),) == ("0 2",)
    with pytest.raises(InputError, match="6 more often than the board has it"):
        parse_target(COPIES, "6 6")


@pytest.mark.parametrize("puzzle", [ANY_TWO, MIXED, SHARED, COPIES])
def test_kernel_and_verifier_match_brute_force(puzzle):
    assert puzzle_from_record(puzzle_record(puzzle)) == puzzle
    regions = {}
    for chosen in itertools.product(*(itertools.combinations(group.cells, group.open) for group in puzzle.groups)):
        name = " ".join(label for cells in chosen for label in sorted(map(puzzle.labels.get, cells)))
        regions.setdefault(name, []).append(tuple(sorted(set(puzzle.cells).difference(*chosen))))
    assert sorted(regions) == sorted(puzzle.targets)
    for pieces in sorted({s for own in regions.values() for s in tilings_by_set(own[0], 2, SQUARE, True)}):
        counts = {t: sum(tilings_by_set(r, 2, SQUARE, True)[pieces] for r in own) for t, own in regions.items()}
        assert count_tilings(puzzle, pieces) == counts
        assert set(verify_set(Question(puzzle, 2), pieces).unsolved) == {t for t in counts if not counts[t]}
        for target, other in itertools.pairwise(counts):
            assert can_tile(puzzle, pieces, target) == bool(counts[target])
            assert len(tilings := solve(puzzle, pieces, target, limit=None)) == counts[target]
            assert all(tiling_problem(puzzle, pieces, other, tiling) for tiling in tilings)


@pytest.mark.parametrize("encoding", ["catalogue", "motions", "grid"])
@pytest.mark.parametrize("puzzle", [ANY_TWO, MIXED, SHARED])
def test_every_encoding_matches_brute_force(puzzle, encoding):
    options = Options(encoding=encoding, fallback=False, jobs=1)
    fewest = next(count for count in itertools.count(2) if answering_sets(Question(puzzle, count)))
    assert synthesize(Question(puzzle, fewest - 1), options).status == "none"
    found = synthesize(Question(puzzle, fewest), options)
    assert canonical_set(found.pieces, SQUARE, True) in answering_sets(found.question)
    tiled = [set(tilings_by_set(puzzle.region(target), 2, SQUARE, True)) for target in puzzle.targets]
    most = max(sum(pieces in sets for sets in tiled) for pieces in set().union(*tiled))
    assert synthesize(Question(puzzle, 2, maximize=True), options).value == most


@pytest.mark.parametrize("puzzle", [ANY_TWO, MIXED, SHARED])
def test_census_and_annealing_match_brute_force(puzzle):
    question = Question(puzzle, 4)
    sets = answering_sets(question)
    assert {canonical_set(each, SQUARE, True) for each in take_census(question, JobOptions(jobs=1)).sets} == sets
    assert canonical_set(synthesize(question, Options(method="anneal", jobs=1)).pieces, SQUARE, True) in sets


def test_what_cannot_choose_among_copies_says_so():
    with pytest.raises(InputError, match="repeated labels show '0 2' in 6 ways"):
        synthesize(Question(COPIES, 3), Options(jobs=1))
    for puzzle in (ANY_TWO, SHARED, COPIES):
        with pytest.raises(InputError, match="--relabel cannot take"):
            Question(puzzle, 3, relabel=True)


def test_any_seven_cells_are_too_many_to_list_but_can_be_named():
    dice = load_puzzle(Path(__file__).parent / "cases/dice.toml")
    free = replace(parse_puzzle(f'open = 7\nboard = """\n{dice.board_text()}"""'), pieces=dice.pieces)
    assert free.groups == parse_puzzle('open = 7\nboard = "' + "######/" * 6 + '"').groups
    roll = dice.targets[1234]
    target = parse_target(free, roll.lower().replace(" ", ", "))
    assert count_tilings(free, dice.pieces, [target])[target] == count_tilings(dice, dice.pieces, [roll])[roll]
    assert len(solve(free, dice.pieces, target)) == 1
    assert set(parse_targets(free, "3")) < set(parse_targets(free, "5"))
    with pytest.raises(InputError, match="8,347,680"):
        count_tilings(free, dice.pieces)
    with pytest.raises(InputError, match="names 2 of the 7 labels"):
        parse_target(free, "A1 B2")


def test_any_two_cells_of_a_calendar_include_its_dates():
    puzzle = parse_puzzle(f'open = 2\nboard = """\n{CALENDAR}"""')
    counts = count_tilings(puzzle, load_set("dragonfjord"))
    assert (len(counts), sum(counts[target] for target in load_puzzle().targets)) == (43 * 42 // 2, 24_405)
