"""The order in which a search by cuts meets sets."""

from collections import Counter
from types import SimpleNamespace

import pytest

from calsynth import Choices, Question, load_puzzle, load_set
from calsynth.backends.registry import open_solver
from calsynth.backends.solver import Result
from calsynth.encodings.formula import Formula
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import solved_targets
from calsynth.model.shapes import canonical_set
from calsynth.synth.cegar.guides import NearMisses
from calsynth.synth.certify import Score
from calsynth.testing.brute_force import random_puzzle


def guide_after(limits, *sets):
    """Each set is its pieces' literals, with how many of 100 targets it missed."""
    guide, question = NearMisses(limits, SimpleNamespace(holders=list)), SimpleNamespace(required=range(100))
    for held, misses in sets:
        guide.observe(Result("sat"), SimpleNamespace(model=held, question=question, score=Score(100 - misses, 0)))
    return guide


def calls(guide, status, count):
    for _ in range(count):
        yield guide.assumptions()
        guide.observe(Result(status), None)


def test_each_neighbourhood_rises_through_the_limits_once_and_then_nothing_is_assumed():
    *made, last = calls(guide_after([-8, -9], ([3, 1, 2], 20)), "unsat", 20)
    nearby = sorted(call for call in made if call and call[0] > 0)
    assert nearby == sorted([held, *ceiling] for held in (1, 2, 3) for ceiling in ([-8], [-9], []))
    assert not last


def test_nearer_misses_get_more_calls_but_not_all():
    made = Counter(map(tuple, calls(guide_after([], ([1, 2, 3], 30), ([4, 5, 6], 2)), "sat", 1200)))
    assert made[4,] > 10 * made[1,] > 0 and made[()] > 100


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
    counts = [len(screen.missed_by(pieces, most)) for most in (1, misses, misses + 1, None)]
    assert counts == [1, misses, misses, misses]
