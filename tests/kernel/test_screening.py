"""The judges that searches call for every candidate, against plain enumeration."""

import random

import pytest
from plain_tilings import GRIDS, GROUPS, cut, plain_counts

from calsynth import Question, load_puzzle, load_set
from calsynth.kernel.boards import board_of
from calsynth.kernel.rigid import RigidJudge
from calsynth.kernel.screening import Screen
from calsynth.kernel.tiling import solved_targets
from calsynth.model.shapes import Piece, canonical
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


def test_lowest_placement_tells_shapes_apart():
    puzzle, generator = load_puzzle("dragonfjord"), random.Random(1)
    screen, pieces = Screen(puzzle, puzzle.targets), load_set("pentominoes")
    keys = [list(map(screen.lowest, somewhere(puzzle, pieces, generator))) for _ in range(2)]
    assert keys[0] == keys[1] == [min(screen.placements(key)) for key in keys[0]]
    shapes = [canonical(board_of(puzzle).piece(key), puzzle.grid, True) for key in keys[0]]
    assert shapes == [canonical(piece, puzzle.grid, True) for piece in pieces]


@pytest.mark.parametrize("seed", range(20))
def test_rigid_judge_agrees_with_the_search(seed):
    puzzle = random_puzzle(seed, 18, (3, 4))
    pieces = [Piece(piece.cells) for piece in cut(puzzle, seed, [2, 2, 5, 6])]
    required, forbidden = puzzle.all_targets[:8], puzzle.all_targets[8:]
    judge = RigidJudge(Question(puzzle, len(pieces), required=required, forbidden=forbidden))
    masks, solved = somewhere(puzzle, pieces, random.Random(seed)), solved_targets(puzzle, pieces, puzzle.all_targets)
    score = judge.score(masks)
    assert score.unsolved == len(set(required).difference(solved))
    assert score.refused == sum(1 << number for number, target in enumerate(forbidden) if target not in solved)
    assert judge.score(masks, score.energy) == score
    assert judge.score(masks, score.energy - 0.01) is None
