import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from calsynth import Budget, OutOfTime, Piece, Puzzle, load_puzzle, load_set
from calsynth.bounds.arguments import explain
from calsynth.bounds.weights import refutes
from calsynth.kernel.shapes import ShapeList
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import orientations
from calsynth.testing.brute_force import random_puzzle, tilings_by_set


def rectangle(height, width, without=()):
    cells = [(row, column) for row in range(height) for column in range(width)]
    return Puzzle("rectangle", SQUARE, True, tuple(cell for cell in cells if cell not in without))


def pieces(text):
    return (
        load_set(text + " ")
        if "/" in text
        else tuple(Piece(tuple((0, c) for c in range(len(w)))) for w in text.split())
    )


@pytest.mark.parametrize(
    ("region", "stock", "name", "words"),
    [
        (rectangle(2, 3), "## ##", "area", "cover 4 cells, but there are 6"),
        (rectangle(1, 6, [(0, 1)]), "## ###", "stranded cell", "the set has none"),
        (rectangle(1, 7, [(0, 2)]), "### ###", "area", "The 2 cells marked # are cut off"),
        (rectangle(2, 3), "#### ##", "no room", "#### fits nowhere"),
        (rectangle(3, 3, [(0, 1)]), "##/## ##/##", "no room", "no piece covers"),
        (rectangle(8, 8, [(0, 0), (7, 7)]), "## " * 31, "parity", "31 pieces cover 1 of them"),
        (rectangle(6, 6), "###/#.. " * 9, "parity", "every other row"),
        (rectangle(8, 8, [(0, 0)]), "### " * 21, "colouring", "Weigh the cells"),
    ],
)
def test_classic_impossibilities(region, stock, name, words):
    argument = explain(region, pieces(stock))
    assert argument.name == name
    assert words in argument.sentence


def test_the_hexominoes_fill_no_rectangle():
    hexominoes = ShapeList(rectangle(6, 6)).pieces(6)
    argument = explain(rectangle(14, 15), hexominoes, colouring=False)
    assert "24 pieces cover 3; 11 pieces cover 2 or 4" in argument.sentence


def test_the_weights_in_the_picture_do_what_the_sentence_says():
    region, stock = rectangle(8, 8, [(0, 0)]), pieces("### " * 21)
    argument = explain(region, stock)
    rows = [line.split() for line in argument.picture.splitlines()]
    weight = {(r, c): 0 if rows[r][c] == "." else int(rows[r][c]) for r, c in region.cells}
    placed = [[(r + dr, c + dc) for dr, dc in way] for way in orientations(stock[0], SQUARE, True) for r, c in weight]
    most = 21 * max(sum(map(weight.get, cells)) for cells in placed if set(cells) <= set(weight))
    assert most < sum(weight.values())
    assert re.search(f"total {sum(weight.values())}, .* at most {most}:", argument.sentence)


def test_weights_that_the_pieces_just_reach_refute_nothing():
    assert not refutes({0: 1, 1: 1}, [([0b01, 0b10], 2)])
    assert refutes({0: 0, 1: 1}, [([0b01], 2)])


@pytest.mark.parametrize("grid", [SQUARE, HEX, CUBE], ids=lambda grid: grid.name)
def test_no_argument_refutes_a_tileable_case(grid):
    refuted, tileable = Counter(), 0
    for seed in range(6):
        puzzle = random_puzzle(seed, cells=10, grid=grid, flip=seed % 2 == 0)
        tiling = {t: tilings_by_set(puzzle.region(t), 2 + seed % 3, grid, puzzle.flip) for t in puzzle.all_targets}
        sets = sorted({stock for found in tiling.values() for stock in found})
        for stock in random.Random(seed).sample(sets, min(10, len(sets))):
            for target in puzzle.all_targets:
                argument = explain(puzzle, stock, target)
                assert not (argument and stock in tiling[target]), (seed, stock, target)
                tileable += stock in tiling[target]
                refuted[argument and argument.name] += 1
    assert tileable > 50
    assert refuted.keys() >= {"no room", "parity", "colouring"}


def test_a_piece_that_may_flip_is_not_refuted():
    region = replace(rectangle(2, 3, [(0, 0), (1, 2)]), flip=False)
    assert explain(region, load_set("##./.##")).name == "no room"
    assert explain(region, load_set("~##./.##")) is None


def test_june_pm_strands_am():
    puzzle = load_puzzle("ampm")
    stranding = [target for target in puzzle.targets if explain(puzzle, (), target)]
    assert {target for target in puzzle.targets if re.fullmatch("Jun .* PM", target)} <= set(stranding)
    assert "Jan 1 AM" not in stranding


def test_the_time_limit_holds():
    with pytest.raises(OutOfTime):
        explain(rectangle(8, 8, [(0, 0)]), pieces("### " * 21), budget=Budget(0))


def test_command(calsynth):
    result = calsynth("explain", "--puzzle", "ampm", "--json")
    assert (result.returncode, result.json["arguments"]["Jun 1 PM"]["name"]) == (1, "stranded cell")
    assert calsynth("explain", "Jan 1").returncode == 3
    result = calsynth("explain", "Jan 1", "--set", "###/###")
    assert result.returncode == 1
    assert "cover 6 cells, but there are 41" in result.stdout
