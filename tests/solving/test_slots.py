"""The catalogue with explicit sizes, the test of areas, and the bans that rest on it, against brute force."""

import itertools
import random
from dataclasses import replace

import pytest

from calsynth import Budget, Choices, Options, Question, load_puzzle, synthesize
from calsynth.encodings.choosing import suited
from calsynth.encodings.cnf import CnfBuilder
from calsynth.encodings.formula import Formula, build_formula
from calsynth.kernel.areas import AreaTest, profiles_of
from calsynth.kernel.boards import board_of
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import components
from calsynth.synth.cegar.refinements import Ban
from calsynth.synth.methods import run_method
from calsynth.testing.brute_force import random_puzzle, tilings_by_set, values
from calsynth.testing.checks import _check_findings, _check_whole_formula


def random_question(seed):
    pick = random.Random(seed)
    grid = pick.choice([SQUARE, SQUARE, HEX, CUBE])
    puzzle = random_puzzle(seed, pick.randint(10, 12) if grid == SQUARE else 9, (2, 3), grid, flip=seed % 3 > 0)
    required = tuple(pick.sample(puzzle.targets, pick.randint(2, 6)))
    rules = pick.choice([{}, {}, {"min_size": 2}, {"max_size": 4}, {"distinct": True}])
    return Question(puzzle, pick.randint(3, 5), required=required, **rules)


@pytest.mark.parametrize("seed", range(24))
def test_the_formula_and_the_bans_lose_no_set(seed):
    question = random_question(seed)
    _check_whole_formula(question, Options(encoding="catalogue"))
    for method, pick in ("cuts", "frequent"), ("cegar", "tight"):
        _check_findings(question, run_method(method, question, Options(pick=pick, seed=seed % 2), Budget()))


@pytest.mark.parametrize("seed", range(6))
def test_bans_under_an_objective_lose_no_better_set(seed):
    question = Question(random_puzzle(seed, 10, (3, 3)), 2 + seed % 2, maximize=True)
    findings = list(run_method("cuts", question, Options(), Budget()))
    _check_findings(question, findings)
    assert findings[-1].upper_bound == max(values(question).values())


@pytest.mark.parametrize("seed", range(6))
def test_motions_may_cut_up_the_first_target_that_scores(seed):
    question = Question(random_puzzle(seed, 8, (2, 3), flip=seed % 2 > 0), 2, maximize=True)
    for eager in True, False:
        findings = list(run_method("cegar", question, Options(encoding="motions", eager=eager), Budget()))
        assert findings[-1].upper_bound == max(values(question).values())


def test_a_ban_covers_many_shapes_but_never_completes_a_set():
    question = Question(load_puzzle("m4-d18-w5"), 4)
    findings = list(run_method("cuts", question, Options(), Budget()))
    bans = [each for finding in findings for round in finding.rounds for each in round.added if isinstance(each, Ban)]
    assert findings[-1].evidence and max(len(ban.shapes) for ban in bans) > 5
    assert all(len(ban.pieces) + 1 <= question.pieces - (2 if len(ban.shapes) > 1 else 1) for ban in bans)


@pytest.mark.parametrize("seed", range(4))
def test_the_test_of_areas_by_its_definition(seed):
    puzzle = random_puzzle(seed, 11, (2, 2))
    areas = AreaTest(puzzle, puzzle.targets)
    sets = sorted(tilings_by_set(puzzle.region(puzzle.targets[0]), 4, puzzle.grid, True))

    def can_fill(sizes, cells):
        parts = [len(part) for part in components(cells, puzzle.grid)]
        dealings = itertools.product(range(len(parts)), repeat=len(sizes))
        return any(
            parts == [sum(s for s, to in zip(sizes, d, strict=True) if to == n) for n in range(len(parts))]
            for d in dealings
        )

    board = board_of(puzzle)
    for first, second, *_ in random.Random(seed).sample(sets, 12):
        pairs = [
            set(board.cells_of(one | other))
            for one, other in itertools.product(board.placements(first, True), board.placements(second, True))
            if not one & other
        ]
        profiles = list(profiles_of(puzzle.area - first.size - second.size, 2, 1, 9))
        missed = [
            sum(
                not any(cells <= (region := {*puzzle.region(t)}) and can_fill(sizes, region - cells) for cells in pairs)
                for t in puzzle.targets
            )
            for sizes in profiles
        ]
        for misses in range(3):
            (live,) = areas.live_profiles([[areas.mask_of(first), areas.mask_of(second)]], profiles, misses)
            assert live == [place for place, count in enumerate(missed) if count <= misses]


def test_slots_shrink_the_formula_and_can_be_turned_off():
    question, sizes = Question(load_puzzle("m4-d13-w5"), 4, required=("Jan 1", "Feb 1", "Mar 9", "Apr 12")), {}
    for name, choices in {"new": {}, "off": {"settings": {"slots": "off"}}, "old": {"version": 1}}.items():
        build_formula(builder := CnfBuilder(), question, Choices(encoding="catalogue", **choices))
        sizes[name] = builder.clauses
    assert sizes["new"] < sizes["off"] / 2 and sizes["off"] == sizes["old"]
    assert not Formula(CnfBuilder(), replace(question, pieces=7), Choices()).encoding.cubes()


def test_auto_invents_shapes_only_where_they_are_too_many_to_list():
    shop = load_puzzle()
    questions = {
        Question(shop, 7): "catalogue",
        Question(shop, 2): "motions",
        Question(shop, 1, min_size=23, fit=True): "motions",
        Question(load_puzzle("m4-d13-w5"), 1): "catalogue",
    }
    assert {question: suited(question, Choices()).encoding for question in questions} == questions


@pytest.mark.parametrize("method", ["cegar", "cuts"])
def test_three_pieces_cannot_refuse_on_the_small_board(method, tmp_path):
    (tmp_path / "mini.txt").write_text("Jan Feb Mar Apr\n* * * *\n* * * *\n28 29 30 31\n")
    puzzle = load_puzzle(tmp_path / "mini.txt")
    answer = synthesize(Question(puzzle, 3, forbidden=puzzle.impossible), Options(method=method, jobs=1))
    assert (answer.status, answer.provenance.method, answer.provenance.encoding) == ("none", method, "catalogue")


def test_two_pieces_solve_two_of_five_dates():
    dates = ("Feb 10", "Jul 5", "Aug 13", "Sep 23", "Nov 6")
    answer = synthesize(Question(load_puzzle(), 2, required=dates, maximize=True), Options(method="cegar", jobs=1))
    assert (answer.value, answer.optimal, answer.provenance.encoding) == (2, True, "motions")
