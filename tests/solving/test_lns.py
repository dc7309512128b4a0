"""Large-neighbourhood search: its formulas against brute force, and its results on the real board."""

import random
from itertools import islice

import pytest

from calsynth import Budget, Choices, InputError, Options, Question, load_puzzle, synthesize
from calsynth.backends.registry import open_solver
from calsynth.kernel.boards import board_of
from calsynth.model.grids import HEX, SQUARE
from calsynth.synth.certify import score
from calsynth.synth.lns.formulas import Geometry, Neighbourhood, bits, layouts
from calsynth.synth.lns.search import search
from calsynth.testing import check_method
from calsynth.testing.brute_force import partitions, random_puzzle, values

CALENDAR = load_puzzle("dragonfjord")


@pytest.mark.parametrize("seed", range(12))
def test_a_window_s_models_are_the_partitions_that_keep_the_other_cells(seed):
    puzzle, pick = random_puzzle(seed, cells=9, grid=HEX if seed % 3 == 0 else SQUARE), random.Random(seed)
    board = board_of(puzzle)
    cuts = [list(map(board.mask, parts)) for parts in partitions(puzzle.cells, 3, puzzle.grid)]
    window = sum(pick.sample(bits(board.full), 5))
    fixed = [mask & ~window for mask in pick.choice(cuts)]
    near = Neighbourhood(fixed, dict.fromkeys(bits(window), range(3)), range(1))
    models = {frozenset(layout) for layout in layouts(open_solver("cnf", None, Choices()), Geometry(board), near)}
    assert models == {frozenset(cut) for cut in cuts if sorted(mask & ~window for mask in cut) == sorted(fixed)}


def test_it_conforms():
    assert check_method("lns", settings={"patience": 5}) > 15


@pytest.mark.parametrize("forbidden", [0, 2])
@pytest.mark.parametrize("seed", [1, 2])
def test_it_reaches_the_optimum_of_a_small_board_and_then_gives_up(seed, forbidden):
    puzzle = random_puzzle(seed, cells=11, groups=(2, 3))
    targets = puzzle.all_targets
    question = Question(
        puzzle, 2 + forbidden // 2, required=targets[2 * forbidden :], forbidden=targets[:forbidden], maximize=True
    )
    reports = list(search(question, Options(seed=seed), Budget(), patience=5))
    sets = [report for report in reports if report.pieces]
    assert all(report.score == score(question, report.pieces) for report in sets)
    assert sets[-1].score.rank(question) == (0, max(values(question).values())) and "gave up" in reports[-1].note


def test_eight_pieces_refuse_an_impossible_date():
    question = Question(CALENDAR, 8, forbidden=CALENDAR.impossible, maximize=True)
    reports = islice(search(question, Options(), Budget()), 5_000)
    best = next(report for report in reports if report.score and report.score.rank(question) > (0, 0))
    assert score(question, best.pieces) == best.score


def test_it_obeys_the_rules_for_pieces():
    question = Question(CALENDAR, 9, 3, 7, CALENDAR.targets[::30], distinct=True, max_box=(4, 3))
    answer = synthesize(question, Options(method="lns", jobs=1))
    assert (answer.status, answer.found_by) == ("found", "lns")


def test_it_names_what_it_cannot_express():
    with pytest.raises(InputError, match="lns cannot express --fit"):
        synthesize(Question(CALENDAR, 2, fit=True), Options(method="lns", jobs=1))
