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


DIGITS = "5 5 7 0 0 0\n5 7 7 0 0 X\n5 5 7 0 0 0 0\n2 2 7 0 0 0 0\n2 0 0 0 1 1 1\n2 0 0 X 1 1 1\n2 0 0\n"
LETTERED = "CCD/CDD/CCD/BBD/B...AAA/B...AAA/B"
LABELLED = DIGITS.replace("0 X\n", "0 Dec\n").replace("X", "25")
DRAWINGS = {
    "digits": DIGITS,
    "stars": DIGITS.replace("X", "*"),
    "labels": LABELLED,
    "labels in other spellings": LABELLED.replace("Dec", "december"),
    "labels among letters": "CCD...\nCDD..Dec\nCCD....\nBBD....\nB...AAA\nB..25AAA\nB..",
    "labels, with rows cut short": "5 5 7\n5 7 7 0 0 Dec\n5 5 7\n2 2 7\n2 0 0 0 1 1 1\n2 0 0 25 1 1 1\n2",
    "every uncovered label": "5 5 7 Apr May Jun\n5 7 7 Oct Nov Dec\n5 5 7 4 5 6 7\n2 2 7 11 12 13 14\n"
    "2 16 17 18 1 1 1\n2 23 24 25 1 1 1\n2 30 31",
    "close together": DIGITS.replace(" ", ""),
    "X among letters": LETTERED.replace("CDD", "CDD..X")
    .replace("B...AAA/B", "B..XAAA/B", 2)
    .replace("B..X", "B...", 1),
    "X off the board too": DIGITS.replace("0\n5 7", "0 X\n5 7").replace("2 0 0\n", "2 0 0 X X X X\n"),
    "numbers of two digits": DIGITS.replace("5", "10").replace("7", "11"),
    "minus one": DIGITS.replace("X", "-1"),
    "commas": LABELLED.replace(" ", ","),
    "tabs and empty fields": DIGITS.replace(" ", "\t").replace("0", ""),
    "source code": "board = [\n"
    + "".join(f"  {row.replace('X', '-1').split()},\n" for row in DIGITS.splitlines())
    + "]",
    "a sheet of floats": "sep=;\n" + DIGITS.replace(" ", ";").replace("0", "0.0").replace("5", "5.0"),
    "title": "My position\n" + DIGITS,
    "zero as a piece": DIGITS.replace("0", ".").replace("5", "0"),
}


@pytest.mark.parametrize("form", DRAWINGS)
def test_each_drawing_gives_the_same_pieces(form):
    assert sorted(load_placed(DRAWINGS[form], PUZZLE, "Dec 25")) == sorted(load_placed(LETTERED, PUZZLE))


def test_a_piece_may_cover_the_day_with_its_own_number():
    covering = DIGITS.replace("5", "9").replace("2", "8").replace("9", "2")
    assert sorted(load_placed(covering, PUZZLE, "Dec 25")) == sorted(load_placed(LETTERED, PUZZLE))


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (DIGITS, "Mar 1", "line 2: 'X' leaves Dec, 25 open, but the date is Mar 1"),
        (
            LABELLED.replace("0 Dec", "Dec 0"),
            "Dec 25",
            "line 2: 'Dec' stands in row 2, column 5, which is not its cell",
        ),
        ("111000\n111000", "Mar 1", "line 1: '0' is either a piece or empty"),
    ],
)
def test_a_doubtful_drawing_is_asked_about(text, target, message):
    with pytest.raises(InputError, match=message):
        load_placed(text, PUZZLE, target)
