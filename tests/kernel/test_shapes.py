"""Enumeration of shapes, against plain enumeration."""

from collections import Counter

import pytest

from calsynth import count_shapes, load_puzzle
from calsynth.kernel.shapes import ShapeList, TooManyShapes
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.testing.brute_force import random_puzzle, tilings_by_set


@pytest.mark.parametrize("grid", [SQUARE, HEX, CUBE], ids=lambda grid: grid.name)
@pytest.mark.parametrize("flip", [True, False])
@pytest.mark.parametrize(("cells", "groups"), [(9, ()), (10, (3,)), (11, (2, 2))])
def test_shapes_that_fit_on_every_target(grid, flip, cells, groups):
    puzzle = random_puzzle(cells, cells, groups, grid, flip)
    on_each = [set(tilings_by_set(puzzle.region(target), 1, grid, flip, True)) for target in puzzle.all_targets]
    shapes = ShapeList(puzzle, puzzle.all_targets)
    listed = [(piece,) for size in range(1, cells + 1) for piece in shapes.pieces(size)]
    assert Counter(listed) == Counter(set.intersection(*on_each))


def test_every_one_of_many_targets_counts():
    """Targets are tested in blocks, so their order must not matter."""
    puzzle = load_puzzle("dragonfjord")
    hard, easy = list(puzzle.targets), ["Jan 1"] * 1000
    expected = {8: 368, 9: 1276, 10: 4518}
    for targets in (hard, easy + hard, hard + easy):
        assert count_shapes(puzzle, 10, targets).items() >= expected.items()
    assert count_shapes(puzzle, 10, easy)[10] > expected[10]


def test_the_limit_counts_each_shape_once():
    puzzle = load_puzzle("dragonfjord")
    up_to_six = 1 + 1 + 2 + 5 + 12 + 35
    assert ShapeList(puzzle, limit=up_to_six).count(6) == 35
    with pytest.raises(TooManyShapes, match="--max-size of 5"):
        ShapeList(puzzle, limit=up_to_six - 1).count(6)
