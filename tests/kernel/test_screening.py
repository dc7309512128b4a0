"""The judges that searches call for every candidate, against plain enumeration."""

import random

import pytest
from plain_tilings import GRIDS, GROUPS, cut, plain_counts

from calsynth.kernel.boards import board_of
from calsynth.kernel.screening import Screen
from calsynth.model.shapes import Piece
from calsynth.testing.brute_force import random_puzzle


def somewhere(puzzle, pieces, generator):
    return [generator.choice(board_of(puzzle).placements(piece, puzzle.flip)) for piece in pieces]


@GRIDS
@pytest.mark.parametrize("seed", range(20))
def test_missed_targets_of_whole_and_partial_sets(grid, seed):
    puzzle = random_puzzle(seed, 15, GROUPS[seed % len(GROUPS)], grid, flip=seed % 3 > 0)
    screen, generator = Screen(puzzle, puzzle.all_targets), random.Random(seed)
    for turn in range(4):
        drawn = cut(puzzle, 4 * seed + turn, [2, 3, 4, 5, 7])[turn // 2 :]
        spare = [Piece(puzzle.cells[:1])] * (puzzle.area - sum(piece.size for piece in drawn))
        assert screen.misses(drawn, None) == list(plain_counts(puzzle, drawn + spare).values()).count(0)
        pieces = [Piece(piece.cells) for piece in drawn]
        if not all(board_of(puzzle).placements(piece, puzzle.flip) for piece in pieces):
            continue
        expected = {target for target, count in plain_counts(puzzle, pieces + spare).items() if not count}
        masks = somewhere(puzzle, pieces, generator)
        assert sorted(screen.missed(masks)) == sorted(expected)
        some = screen.missed(masks, 2)
        assert len(set(some) & expected) == len(some) == min(2, len(expected))
