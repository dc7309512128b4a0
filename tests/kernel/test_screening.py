"""The judges that searches call for every candidate, against plain enumeration."""

import pytest
from plain_tilings import GRIDS, GROUPS, cut, plain_counts

from calsynth.kernel.screening import Screen
from calsynth.model.shapes import Piece
from calsynth.testing.brute_force import random_puzzle


@GRIDS
@pytest.mark.parametrize("seed", range(20))
def test_missed_targets_of_whole_and_partial_sets(grid, seed):
    puzzle = random_puzzle(seed, 15, GROUPS[seed % len(GROUPS)], grid, flip=seed % 3 > 0)
    screen = Screen(puzzle, puzzle.all_targets)
    for turn in range(4):
        drawn = cut(puzzle, 4 * seed + turn, [2, 3, 4, 5, 7])[turn // 2 :]
        spare = [Piece(puzzle.cells[:1])] * (puzzle.area - sum(piece.size for piece in drawn))
        expected = {target for target, count in plain_counts(puzzle, drawn + spare).items() if not count}
        assert sorted(screen.missed_by(drawn)) == sorted(expected)
        some = screen.missed_by(drawn, 2)
        assert len(set(some) & expected) == len(some) == min(2, len(expected))
