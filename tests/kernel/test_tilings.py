"""Finding, listing and counting tilings, against plain enumeration."""

import itertools
from dataclasses import replace

import pytest
from plain_tilings import GRIDS, GROUPS, cut, plain_counts

from calsynth import _native
from calsynth.kernel.boards import board_of, open_masks
from calsynth.kernel.inventory import Inventory
from calsynth.kernel.tiling import count_tilings, find_tilings, list_tilings, solved_targets
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.piece_text import parse_piece
from calsynth.model.puzzles import Group, Puzzle
from calsynth.model.shapes import Piece, orientations
from calsynth.model.tilings import read_tiling
from calsynth.testing.brute_force import random_puzzle, tilings_by_set


def assert_is_tiling(puzzle, pieces, target, written):
    parts = read_tiling(puzzle, written)
    for piece, part in zip(pieces, parts, strict=True):
        assert Piece(part).cells in orientations(piece, puzzle.grid, puzzle.flip)
    assert sorted(cell for part in parts for cell in part) == list(puzzle.region(target))


def assert_kernel_agrees(puzzle, pieces, expected):
    targets = puzzle.all_targets
    assert count_tilings(puzzle, pieces) == expected
    assert count_tilings(puzzle, pieces, targets[::-2]) == {target: expected[target] for target in targets[::-2]}
    solved = [target for target in targets if expected[target]]
    assert solved_targets(puzzle, pieces, targets) == solved
    found = find_tilings(puzzle, pieces, targets)
    assert list(found) == solved
    for target, written in found.items():
        assert_is_tiling(puzzle, pieces, target, written)

    board = board_of(puzzle)
    problem = board.native, Inventory(puzzle, pieces).kinds, board.full, [board.mask(g.cells) for g in puzzle.groups]
    by_mask = dict(zip(open_masks(puzzle, targets), expected.values(), strict=True))
    assert dict(_native.count_tilings(*problem, UNLIMITED.check, memory=50_000)) == by_mask


@GRIDS
@pytest.mark.parametrize("flip", [True, False])
def test_every_set_of_three_pieces_matches_the_partitions(grid, flip):
    puzzle = random_puzzle(1, cells=9, grid=grid, flip=flip)
    by_target = {target: tilings_by_set(puzzle.region(target), 3, grid, flip) for target in puzzle.all_targets}
    for pieces in set().union(*by_target.values()):
        assert count_tilings(puzzle, pieces) == {target: sets[pieces] for target, sets in by_target.items()}


@GRIDS
@pytest.mark.parametrize("seed", range(20))
def test_small_boards(grid, seed):
    puzzle = random_puzzle(seed, 13 + seed % 4, GROUPS[seed % 5], grid, flip=seed % 2 == 0)
    pieces = cut(puzzle, seed, [(1, 2, 3, 4), (2, 3), (4, 5), (3, 9)][seed % 4])
    expected = plain_counts(puzzle, pieces)
    assert_kernel_agrees(puzzle, pieces, expected)
    target = puzzle.all_targets[0]
    listed = list_tilings(puzzle, pieces, target, limit=50)
    assert len({frozenset(read_tiling(puzzle, written)) for written in listed}) == min(50, expected[target]) > 0


@pytest.mark.parametrize(("grid", "cells"), [(SQUARE, 64), (SQUARE, 65), (HEX, 70), (CUBE, 66), (SQUARE, 129)])
def test_large_boards_with_large_pieces(grid, cells):
    puzzle = random_puzzle(cells, cells, (2, 2), grid, flip=False)
    pieces = cut(puzzle, cells, (cells // 2,))
    assert_kernel_agrees(puzzle, pieces, plain_counts(puzzle, pieces))


@pytest.mark.parametrize(
    ("grid", "box", "common", "rare"),
    [
        (SQUARE, (22, 3), "##", "##/#. #"),
        (SQUARE, (18, 4), "####", "##/## ##/## ###/#.. ###/#.. ##"),
        (SQUARE, (45, 3), "###", "###/#.. ##/#."),
        (SQUARE, (128, 2), "##/##", "###/#.. ###/#.. ##"),
        (HEX, (44, 3), "###", "##/##"),
        (CUBE, (33, 2, 2), "##/##", "##"),
    ],
)
def test_long_boards_with_many_copies(grid, box, common, rare):
    cells = tuple(itertools.product(*map(range, box)))
    groups = (Group("a", ("a0", "a1", "a2"), cells[62:65]), Group("b", ("b0", "b1", "b2"), (*cells[:2], cells[65])))
    puzzle = Puzzle("long", grid, True, cells, groups)
    pieces, filler = [parse_piece(text, grid) for text in rare.split()], parse_piece(common, grid)
    pieces += [filler] * ((puzzle.area - sum(piece.size for piece in pieces)) // filler.size)
    expected = plain_counts(puzzle, pieces)
    assert any(expected.values())
    assert_kernel_agrees(puzzle, pieces, expected)


@pytest.mark.parametrize("seed", range(18))
def test_symmetric_boards_count_each_tiling(seed):
    grid, box = [(SQUARE, (4, 4)), (SQUARE, (3, 5)), (HEX, (4, 4)), (CUBE, (2, 2, 3)), (CUBE, (1, 3, 5))][seed % 5]
    puzzle = Puzzle("box", grid, seed % 2 == 0, tuple(itertools.product(*map(range, box))))
    pieces = cut(puzzle, seed, (2, 3, 4, 5))
    assert_kernel_agrees(puzzle, pieces, plain_counts(puzzle, pieces))


@pytest.mark.parametrize("ratio", [1e-9, 1e9])
def test_answers_do_not_depend_on_when_the_search_gives_way_to_the_sweep(monkeypatch, ratio):
    monkeypatch.setattr("calsynth.kernel.deciding._FIRST_TURN", 20)
    monkeypatch.setattr("calsynth.kernel.inventory._SWEEP_NODES_PER_WORK", ratio)
    puzzle = random_puzzle(5, 18, (4, 5))
    pieces = cut(puzzle, 5, (5, 6))
    expected = plain_counts(puzzle, pieces)
    assert 0 in expected.values()
    assert_kernel_agrees(puzzle, pieces, expected)


def test_a_two_sided_piece_is_its_one_sided_twin_only_if_symmetric():
    puzzle = Puzzle("box", SQUARE, False, tuple(itertools.product(range(2), range(4))))
    for text, kinds in [("####", 1), ("###/#..", 2)]:
        piece = parse_piece(text, SQUARE)
        assert len(Inventory(puzzle, [piece, replace(piece, two_sided=True)]).kinds) == kinds


@GRIDS
def test_fitting_leaves_the_other_cells_open(grid):
    puzzle = random_puzzle(2, 9, (3, 3), grid)
    by_target = {target: tilings_by_set(puzzle.region(target), 1, grid, True, True) for target in puzzle.all_targets}
    for pieces in set().union(*by_target.values()):
        found = find_tilings(puzzle, pieces, puzzle.all_targets, fit=True)
        assert list(found) == [target for target, sets in by_target.items() if pieces in sets]
        assert all("".join(written).count(".") == 9 - pieces[0].size for written in found.values())


def test_dominoes_on_a_large_mutilated_board_are_refuted():
    """Depth-first search alone would not finish."""
    cells = tuple(itertools.product(range(16), repeat=2))
    puzzle = Puzzle("chess", SQUARE, True, cells, (Group("a", ("a",), cells[:1]), Group("b", ("b0", "b1"), cells[-2:])))
    dominoes, budget = [parse_piece("##", SQUARE)] * 127, Budget(120)
    assert list(find_tilings(puzzle, dominoes, puzzle.targets, budget=budget)) == ["a b0"]
