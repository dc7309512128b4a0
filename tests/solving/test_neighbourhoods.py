"""The order in which a search by cuts meets sets."""

from collections import Counter

import pytest
from brute_force import random_puzzle

from calsynth import Choices, Question, load_puzzle, load_set
from calsynth.backends.registry import open_solver
from calsynth.encodings.formula import Formula
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import solved_targets
from calsynth.model.shapes import canonical_set
from calsynth.synth.cegar.neighbourhoods import Neighbourhoods


def test_each_neighbourhood_rises_through_the_ceilings_once():
    nearby, calls = Neighbourhoods([-8, -9]), []
    for misses in (20, 3, 7):
        nearby.add([3, 1, 2], misses)
    while nearby:
        calls.append(nearby.assumptions())
        nearby.advance(gave_a_set=False)
    assert sorted(calls) == sorted([held, *ceiling] for held in (1, 2, 3) for ceiling in ([-8], [-9], []))
    nearby.add([1, 2, 3], 0)
    assert not nearby


def test_nearer_misses_get_more_calls_but_not_all():
    nearby, calls = Neighbourhoods([]), Counter()
    nearby.add([1, 2, 3], 30)
    nearby.add([4, 5, 6], 2)
    for _ in range(1000):
        calls[nearby.assumptions()[0]] += 1
        nearby.advance(gave_a_set=True)
    assert calls[4] > 10 * calls[1] > 0


@pytest.mark.parametrize("encoding", ["catalogue", "motions", "grid"])
def test_holders_keep_their_pieces(encoding):
    puzzle, solver = random_puzzle(1, cells=9), open_solver("cnf", None, Choices())
    formula = Formula(solver.builder, Question(puzzle, 3), Choices(encoding=encoding), lazy=True)
    for _ in range(3):
        model = solver.solve().model
        holders = formula.encoding.holders(model)
        assert len(holders) == 3
        held = formula.encoding.pieces(solver.solve(holders).model)
        assert canonical_set(held, puzzle.grid, True) == canonical_set(
            formula.encoding.pieces(model), puzzle.grid, True
        )
        formula.exclude(model)
        assert solver.solve(holders).status == "unsat"


def test_the_screen_counts_misses_up_to_a_limit():
    puzzle = load_puzzle()
    drawn = load_set("####/####/####/##.. ####/###. ####/###. ###/##. ###/#.. ###/.#.", puzzle.grid)
    pieces, screen = canonical_set(drawn, puzzle.grid, True), Screen(puzzle, puzzle.targets)
    misses = len(puzzle.targets) - len(solved_targets(puzzle, pieces, puzzle.targets))
    assert misses > 1
    assert [screen.misses(pieces, most) for most in (0, misses - 1, misses, None)] == [None, None, misses, misses]
