"""Finishing a position that a player has begun."""

import pytest

from calsynth import InputError, hint, load_placed, load_puzzle, solve
from calsynth.model.budget import UNLIMITED
from calsynth.model.puzzle_files import parse_puzzle
from calsynth.model.tilings import read_tiling
from calsynth.packing.positions import finish
from calsynth.render.terminal import tiling_text

PUZZLE = load_puzzle()


@pytest.mark.parametrize("count", [1, 3, 8])
def test_the_completions_are_the_tilings_that_hold_the_placed_pieces(count):
    tilings = solve(PUZZLE, PUZZLE.pieces, "Mar 14", limit=None)
    placed = read_tiling(PUZZLE, tilings[0])[:count]
    expected = [tiling for tiling in tilings if set(placed) <= set(read_tiling(PUZZLE, tiling))]
    assert sorted(finish(PUZZLE, "Mar 14", placed, 1000, UNLIMITED)) == sorted(expected)


@pytest.mark.parametrize(
    ("name", "language", "target"),
    [("dragonfjord", None, "Mar 1"), ("hex43-v1", None, "Dec 14"), ("weekday", "ja", "3月 14 月")],
)
def test_a_printed_hint_and_its_rows_read_back(name, language, target):
    puzzle = load_puzzle(name, language)
    partial = hint(solve(puzzle, puzzle.pieces, target)[0], 4)
    for text in ("/".join(partial), f"{target}\n{tiling_text(puzzle, partial, target)}\n"):
        assert sorted(load_placed(text, puzzle)) == sorted(read_tiling(puzzle, partial))


def test_a_label_of_one_letter_is_told_from_a_piece():
    puzzle = parse_puzzle('board = "A * B"\n[groups]\ng = ["A", "B"]')
    assert load_placed("B\nA A B", puzzle) == (((0, 0), (0, 1)),)


def test_a_piece_may_cover_one_copy_of_a_label_but_not_all():
    puzzle = parse_puzzle('board = "a * * * a"\npieces = ["##", "##"]\n[groups]\ng = ["a", "a"]')
    assert finish(puzzle, "a", load_placed("AA", puzzle), 9, UNLIMITED) == [("AABB.",)]
    with pytest.raises(InputError, match="covers a, which must stay open"):
        finish(puzzle, "a", load_placed("AA.BB", puzzle), 9, UNLIMITED)


def test_a_hint_adds_to_the_position(calsynth):
    placed = read_tiling(PUZZLE, solve(PUZZLE, PUZZLE.pieces, "Mar 14")[0])[-1]
    drawing = "/".join("".join(".Q"[(row, column) in placed] for column in range(7)) for row in range(7))
    shown = read_tiling(PUZZLE, calsynth("solve", "Mar 14", "--placed", drawing, "--hint", 1, "--json").json["tiling"])
    assert [len(shown[0]), *shown[1:]] == [6, placed]


def test_a_dead_end_names_the_piece_to_take_back(calsynth):
    result = calsynth("solve", "Dec 25", "--placed", ".AAA/.AAA/BBB/B/B")
    assert result.returncode == 1
    assert "no solution" in result.stdout and "without the piece ###/### in row 1, column 2" in result.stdout
