import csv
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from calsynth import InputError, draw_cut_sheet, draw_heat_map, draw_sets, draw_tiling, load_puzzle, parse_piece, solve
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.render.colours import piece_colour
from calsynth.render.outlines import Figure, triples
from calsynth.testing.brute_force import random_puzzle

SHOP = load_puzzle()
SVG = "{http://www.w3.org/2000/svg}"


def area(loops):
    return sum((corner.conjugate() * after).imag for loop in loops for _, corner, after in triples(loop)) / 2


def texts(drawing, tag="text"):
    return [element.text for element in ElementTree.fromstring(drawing).iter(SVG + tag)]


@given(st.integers(0, 10_000), st.sampled_from([SQUARE, HEX, CUBE]), st.integers(1, 25))
def test_an_outline_encloses_exactly_its_cells(seed, grid, size):
    cells = random_puzzle(seed, 2 * size, (), grid).cells[::2]  # With holes, pinches and loose parts.
    figure = Figure(grid, cells)
    assert area(figure.outline()) == pytest.approx(len(cells) * area([figure.tile]))
    assert area(figure.outline(0.05)) < area(figure.outline())


@pytest.mark.parametrize(("piece", "corners"), [("###", [4]), ("###/#.#/###", [4, 4]), ("###/#.#/##.", [10])])
def test_outlines_have_only_true_corners(piece, corners):
    assert list(map(len, Figure(SQUARE, parse_piece(piece).cells).outline(0.1))) == corners


def test_a_tiling_shows_each_piece_and_only_the_open_labels():
    drawing = draw_tiling(SHOP, solve(SHOP, SHOP.pieces, "Oct 6")[0], "Oct 6")
    assert texts(drawing) == ["Oct", "6"]
    assert re.findall(r'fill="(#\w+)"[^>]*class="body"', drawing) == list(map(piece_colour, range(8)))
    with pytest.raises(InputError, match="no tiling of the board"):
        draw_tiling(SHOP, ["AB"], "Oct 6")


@pytest.mark.parametrize("name", ["dragonfjord", "weekday"])
def test_the_heat_map_has_a_square_for_each_target(name):
    puzzle = load_puzzle(name)
    values = {target: number for number, target in enumerate(puzzle.targets)}
    expected = {f"{target}: {f'{value:,}' if value else 'no tiling'}" for target, value in values.items()}
    assert set(texts(draw_heat_map(puzzle, values, "Heading"), "title")) == {"Heading", *expected}


@pytest.mark.parametrize("board", ["* *", "Jan Feb *", 'open = 2\nboard = "####"'])
def test_heat_maps_of_boards_with_fewer_groups(board):
    puzzle = parse_puzzle(board)
    assert texts(draw_heat_map(puzzle, dict.fromkeys(puzzle.targets, 2.5), ""), "title")[1].endswith(": 2.5")


def test_labels_stay_text_in_svg_and_csv(hostile, calsynth, tmp_path):
    target = '<b>&" <!--'
    tiling = solve(hostile, hostile.pieces, target)[0]
    assert texts(draw_tiling(hostile, tiling, target)) == target.split()
    assert texts(draw_cut_sheet(hostile)) == list(hostile.labels.values())
    assert {'<b>&"', "=1+1", hostile.name} <= set(texts(draw_heat_map(hostile, {target: 1}, hostile.name)))
    assert texts(draw_sets({hostile.name: hostile, "\0": hostile})) == [hostile.name, r"\x00"]
    calsynth("difficulty", "hostile.toml", "--csv", "dates.csv")
    with open(tmp_path / "dates.csv", newline="") as file:
        assert {target, "'=1+1 <!--"} <= {row["target"] for row in csv.DictReader(file)}


def test_a_cube_set_is_drawn_by_layers_but_not_cut():
    cubes = parse_puzzle('grid = "cube"\nboard = "* *\\n//\\n* *"\npieces = ["##//#.", "#"]')
    drawing = draw_sets({"a": cubes}, {"a": {"board": solve(cubes, cubes.pieces, "board")[0]}})
    assert [body.count("Z") for body in re.findall(r'd="([^"]*)"[^>]*class="body"', drawing)] == [2, 1, 2, 1]
    with pytest.raises(InputError, match="cube"):
        draw_cut_sheet(cubes)


def test_commands_write_only_what_they_should(calsynth, tmp_path):
    calsynth("draw", "year", "--of", "difficulty", "--dates", "Mar", "-o", "year.svg")
    assert "Mar 18: 303.6" in texts((tmp_path / "year.svg").read_text("utf-8"), "title")
    calsynth("draw", "tiling", "Oct", "6", "--hint", "1", "-o", "hint.svg")
    assert len(texts((tmp_path / "hint.svg").read_text("utf-8"))) == 43 - 6
    refused = calsynth("draw", "set", "--no-flip", "--dates", "all", "-o", "none.svg", "--json")
    assert (refused.returncode, refused.json["status"]) == (1, "none") and "may not be flipped" in refused.stderr
    assert "should end in .svg" in calsynth("draw", "cut", "-o", "set.json").stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["hint.svg", "year.svg"]
