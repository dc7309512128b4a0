"""The second census equals brute force on small boards, and the kernel's census on larger ones and the real one."""

import random
from dataclasses import replace

import pytest
from plain_census import Comparison, compile_into
from programs import require

from calsynth import Question, load_puzzle, load_set
from calsynth.kernel.boards import board_of
from calsynth.kernel.census import Exhauster
from calsynth.kernel.shapes import ShapeList
from calsynth.kernel.tiling import solved_targets
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import answering_sets, random_puzzle

SHOP = load_puzzle()
SIX = "#####/#####/###../###.. ####/###. ###/### ###/##. ###/#.. ##/#."
FIVE = "#######/#######/#....../#...... ######/####.# ###/### ###/##. ###"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    require("c++")
    return compile_into(tmp_path_factory.mktemp("plain"))


def planted(text):
    """A set, and the question of the dates that it solves."""
    pieces = canonical_set(load_set(text), SQUARE, True)
    return pieces, Question(SHOP, len(pieces), required=solved_targets(SHOP, pieces, SHOP.targets))


def some_leaders(question, sizes, most):
    shapes, dice = ShapeList(question.puzzle, question.required), random.Random(0)
    return [mask for size in sizes for mask in dice.sample(shapes.masks(size), min(most, shapes.count(size)))]


@pytest.mark.parametrize(
    ("grid", "flip", "pieces"), [(SQUARE, True, 3), (SQUARE, False, 4), (HEX, True, 3), (CUBE, False, 4)]
)
def test_it_equals_brute_force(program, grid, flip, pieces):
    question = Question(random_puzzle(1, cells=9 if grid == CUBE else 10, grid=grid, flip=flip), pieces)
    comparison = Comparison(program, question)
    assert comparison.sets(some_leaders(question, question.sizes, 1000)) == answering_sets(question) != set()
    assert comparison.shapes() == len(answering_sets(Question(question.puzzle, 1, fit=True)))


@pytest.mark.parametrize(
    ("grid", "flip", "cells", "pieces", "rules"),
    [
        (SQUARE, True, 20, 5, {}),
        (SQUARE, False, 19, 6, {"max_size": 5}),
        (SQUARE, True, 20, 5, {"min_size": 2}),
        (HEX, False, 17, 5, {}),
    ],
)
def test_boards_beyond_brute_force(program, grid, flip, cells, pieces, rules):
    question = Question(random_puzzle(3, cells, (4, 5), grid, flip), pieces, **rules)
    comparison, leaders = Comparison(program, question), some_leaders(question, range(4, 9), 3)
    assert comparison.sets(leaders)
    assert comparison.exhauster.sets(leaders)[0] == Exhauster(question, lanes=1).sets(leaders)[0]


def test_a_lost_set_would_be_noticed(program):
    question = Question(random_puzzle(1, cells=10), 3)
    comparison = Comparison(program, question)
    comparison.exhauster = Exhauster(replace(question, min_size=2))
    with pytest.raises(AssertionError):
        comparison.sets(some_leaders(question, question.sizes, 1000))


@pytest.mark.parametrize("lanes", [8, 4, 1])
@pytest.mark.parametrize(("text", "dates"), [(SIX, 366), (FIVE, 251)], ids=["six", "five"])
def test_the_kernel_recovers_planted_sets(text, dates, lanes):
    pieces, question = planted(text)
    leader = board_of(SHOP).placements(pieces[0], True)[0]
    assert len(question.required) == dates
    assert pieces in Exhauster(question, lanes=lanes).sets([leader])[0]


def test_both_recover_five_planted_pieces(program):
    pieces, question = planted(FIVE)
    comparison = Comparison(program, question)
    assert pieces in comparison.sets([comparison.mask(pieces[0])])


def test_neither_finds_five_pieces_for_all_dates(program):
    question = Question(SHOP, 5)
    assert not Comparison(program, question).sets(some_leaders(question, [11, 12, 13], 2))
