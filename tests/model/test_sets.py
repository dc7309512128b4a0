"""Pieces, sets and regions as people draw them."""

import pytest

from calsynth import InputError, Piece, load_puzzle, load_set, parse_piece
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.piece_text import parse_region, parse_set
from calsynth.model.shapes import canonical, has_hole, orientations

LISTED = "#.#/### ##../.### .#./###/.#."
BLOCKS = "#.#\n###\n\n##..\n.###\n\n.#.\n###\n.#.\n"
CLEAN = (
    Piece(((0, 0), (0, 2), (1, 0), (1, 1), (1, 2))),
    Piece(((0, 0), (0, 1), (1, 1), (1, 2), (1, 3))),
    Piece(((0, 1), (1, 0), (1, 1), (1, 2), (2, 1))),
)


def separated(separator, text=BLOCKS):
    return "\n".join(separator.join(line) for line in text.split("\n"))


FORMS = {
    "list": LISTED,
    "one a line": LISTED.replace(" ", "\n"),
    "list with tabs": LISTED.replace(" ", "\t"),
    "list with commas and quotes": str(LISTED.split()),
    "list of X": LISTED.replace("#", "X"),
    "list of 1 and 0": LISTED.replace("#", "1").replace(".", "0"),
    "list with spaces as cells": "# #/###\n##  / ###\n # /###/ # ",
    "list with captions": "#.#/###  # U\n##../.###  # the N piece\n.#./###/.#.  # X",
    "letters": "U N X",
    "letters run together": "unx",
    "letters and drawings": "U, ##../.###, X",
    "blocks": BLOCKS,
    "blocks of X": BLOCKS.replace("#", "X"),
    "blocks of x and -": BLOCKS.replace("#", "x").replace(".", "-"),
    "blocks of 1 and 0": BLOCKS.replace("#", "1").replace(".", "0"),
    "blocks with spaces": BLOCKS.replace(".", " "),
    "blocks of X with spaces": BLOCKS.replace("#", "X").replace(".", " "),
    "blocks of *": BLOCKS.replace("#", "*"),
    "blocks of o": BLOCKS.replace("#", "o").replace(".", " "),
    "blocks of emoji": BLOCKS.replace("#", "🟥").replace(".", "⬛"),
    "blocks of black and white": BLOCKS.replace("#", "⬛️").replace(".", "⬜"),
    "blocks of their own letters": "U U\nUUU\n\nNN\n NNN\n\n X\nXXX\n X\n",
    "blocks of any letters": "A.A\nAAA\n\nbb\n.bbb\n\n.3.\n333\n.3.\n",
    "side by side": "A A  BB     C\nAAA   BBB  CCC\n            C\n",
    "side by side in one mark": "# #  ##     #\n###   ###  ###\n            #\n",
    "side by side and spaced out": "#   #    # #           #\n# # #      # # #     # # #\n                       #\n",
    "list of *": LISTED.replace("#", "*"),
    "list of their own letters": "U.U/UUU NN../.NNN .X./XXX/.X.",
    "sheet of letters": "U,,U\nU,U,U\n,,\nN,N\n,N,N,N\n,,\n,X,\nX,X,X\n,X,\n",
    "letters in a column": "U\nN\nX\n",
    "blocks spaced out": separated(" "),
    "blocks indented": "\t" + BLOCKS.replace("\n", " \n\t"),
    "many blank lines": "\n\n" + BLOCKS.replace("\n\n", "\n \n\n") + "\n\n",
    "comments": "# 3 pieces\n# --------\n# U\n" + BLOCKS.replace("\n\n.#.", "\n\n# X\n.#.") + "// the end",
    "comments with slashes": "# https://example.org/set\n## My set\n" + LISTED + " # in/out",
    "title": "My pieces\n" + BLOCKS,
    "title of pentomino letters": "Tiny\n----\n\n" + LISTED,
    "sheet with commas": separated(",", BLOCKS.replace("#", "X")).replace(".", "").replace("\n\n", "\n,,,\n"),
    "sheet of floats": separated(",", BLOCKS).replace(".", "0.0").replace("#", "1.0"),
    "sheet with tabs": separated("\t", BLOCKS.replace("#", "1").replace(".", "0")),
}


@pytest.mark.parametrize("area", [None, 15])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_set(form, area):
    assert parse_set(FORMS[form], area=area) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pieces"),
        ("# only a comment", "no pieces"),
        ("###\n##", "line 1: this is either 1 piece of area 5 .* or 2 pieces of area 5"),
        ("###\n#..\n\n##.\n..#", "line 4: .* not connected"),
        ("###\n#\n\n##\n  ##", "line 4: .* not connected"),
        ("##\n   ##", "line 1: .* not connected"),
        ("##.##\n#..##", "line 1: .* not connected"),
        ("## ###\n## #", "line 1: this is either 2 pieces of area 8 .* or 4 pieces of area 8"),
        ("IOT\nSZLJ", "line 1: this is either 4 pieces .* or 7 pieces .* a title with //"),
        ("4*LT", "line 1: '4\\*LT' asks for copies of several names"),
        ("NaN,1,1\n1,0,0\n,,\n1,1,0", "line 1: 'N'"),
        ("#REF!,1,1\n1,0,0\n,,\n1,1,0", "line 1: 'R'"),
        ("X##/###", "both # and X"),
        ("5x1", "'5' in '5x1' is neither"),
        ("999999999*P", "too many pieces"),
        ("###/#..\n\n##.\n.##", "line 3: '##.' is a row of a block"),
        ("##/##\n#o/##", "line 2: 'o' in '#o' is neither"),
        ("XXO\nXXX\n\nXX", "line 1: 'O' in 'XXO' is neither"),
        ("##/## ../..", "no filled cell"),
        ("###/ # ##", "line 1: '###/' is part of a piece"),
        ("LLL\nL", "line 1: this is either 1 piece .* or 4 pieces .*; draw cells with #"),
        ("IIII\n\nIIII", "line 1: this is either .* or 8 pieces"),
        ("LLL\nL\n\nPP\n  PP", "line 4: .* not connected"),
        ("L\n####\n#\n\nI\n#####", "line 1: 'L' in 'L' is neither"),
        ("###/#..\n## # P", "line 2: this is either 2 pieces .* or 4 pieces .*; start a comment"),
        ("LLL\nK\n\nII", "line 1: 'K' in 'K' is neither"),
        ("3\n\n" + BLOCKS, "line 1: '3' in '3' is neither"),
        ("2 L 3 P", "'2' names no pentomino"),
        ("I O T Q L", "names no pentomino or tetromino"),
        ("F4 L", "'F4' names no pentomino or tetromino"),
        ("F O\nL", "line 2: this is either 3 pieces of area 14 .* or 3 pieces of area 13 .*; write L4"),
        ("##//##", "need the cube grid"),
    ],
)
def test_a_faulty_set_is_told_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        parse_set(text)


def test_the_area_decides_whether_x_is_a_cell_or_a_pentomino():
    assert [piece.size for piece in parse_set("XX/XX X", area=5)] == [4, 1]
    assert [piece.size for piece in parse_set("XX/XX X", area=9)] == [4, 5]


def sizes(pieces):
    return [piece.size for piece in pieces]


def test_the_area_decides_whether_letters_are_cells_or_pentominoes():
    assert sizes(parse_set("LLL\nL", area=4)) == sizes(parse_set("IIII", area=4)) == [4]
    assert sizes(parse_set("LLL\nL", area=20)) == sizes(parse_set("IIII", area=20)) == [5] * 4


@pytest.mark.parametrize(
    ("text", "area", "expected"),
    [
        ("LLZZ", 16, [4] * 4),
        ("LLZZ", 20, [5] * 4),
        ("T T T T", 16, [4] * 4),
        ("l, t\nz", 12, [4] * 3),
        ("IOTSZLJ", None, [4] * 7),
        ("iotszlj", 28, [4] * 7),
        ("IOT\nSZLJ", 28, [4] * 7),
        ("My pieces\nI\nO\nT", None, [4] * 3),
        ("IOOT", None, [4] * 4),
        ("O", None, [4]),
        ("L O", 9, [5, 4]),
        ("4*L", 16, [4] * 4),
        ("2 x P, U x2 2×##/#.", None, [5, 5, 5, 5, 3, 3]),
        ("2*##\n3*###", None, [2, 2, 3, 3, 3]),
        ("L4*2", None, [4, 4]),
        ("X", None, [5]),
        ("OO\nOO", None, [4]),
        ("LLOO\nLJOO\nLJJJ", None, [4, 4, 4]),
        ("LIST\n###/#..", 4, [4]),
        ("F O L", 13, [5, 4, 4]),
        ("L4 L5 ##", None, [4, 5, 2]),
        ("I4L5", None, [4, 5]),
        ("L ##/#.", 7, [4, 3]),
        ("OOOO", 16, [4] * 4),
        ("OOOO", 4, [4]),
        ("OO\nO.", None, [3]),
        ("oo/o o", None, [3, 1]),
        ("####/#...  # L5", None, [5]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_tetrominoes_beside_pentominoes(text, area, expected):
    assert sizes(parse_set(text, area=area)) == expected


def test_the_letters_name_the_seven_one_sided_tetrominoes():
    drawn = parse_set("#### ##/## .#./### .##/##. ##./.## ..#/### #../###")
    for named, piece in zip(parse_set("IOTSZLJ"), drawn, strict=True):
        assert canonical(named, SQUARE, False) == canonical(piece, SQUARE, False)


def test_letters_of_both_families_are_asked_about_if_neither_has_the_area():
    with pytest.raises(InputError, match=r"line 2: .* area 22 .* area 18 .*, and neither covers 20; write L4"):
        parse_set("##\nL L Z Z", area=20)


def test_among_pentominoes_a_letter_stays_one_and_that_is_said():
    with pytest.warns(UserWarning) as said:
        assert sizes(parse_set("L P", area=9)) == [5, 5]
    assert "write L4" in str(said[-1].message)


@pytest.mark.parametrize("command", ["pack 3x3", "count"])
def test_a_wrong_area_shows_how_each_piece_was_read(in_process, command):
    result = in_process(*command.split(), "--set", "P xx/x.")
    assert result.returncode and "have 8. They were read as ###/##. (5), ##/#. (3)" in result.stderr


@pytest.mark.parametrize("name", ["list", "x", "./x", "sets/xx.txt"])
def test_a_missing_file_is_not_read_as_pieces(name):
    with pytest.raises(InputError, match=r"unknown set|no such file"):
        load_set(name)


def test_without_an_area_they_are_pentominoes_and_that_is_said(in_process):
    with pytest.warns(UserWarning, match="write L4 for the tetromino"):
        assert sizes(load_set("L T")) == [5, 5]
    result = in_process("pack", "4x5", "--set", "LT", "--loose")
    assert result.returncode == 0 and result.stderr.startswith("calsynth: line 1: read L, T as having 5 cells")


def test_the_area_decides_in_a_puzzles_list_too(tmp_path):
    (tmp_path / "p.toml").write_text('board = "****/****"\npieces = ["L", "###/#.."]')
    assert sizes(load_puzzle(tmp_path / "p.toml").pieces) == [4, 4]


def test_four_tetrominoes_pack_a_square(in_process):
    record = in_process("pack", "4x4", "--set", "LLZZ", "--count", "--json").json
    assert (record["total"], record["up_to_symmetry"]) == (4, 1)


def test_a_hash_before_a_letter_is_a_monomino_unless_it_can_be_a_caption():
    assert sizes(load_set("## # P")) == sizes(parse_set("## # P", area=8)) == [2, 1, 5]
    assert sizes(load_set("###/##. # P")) == sizes(parse_set("###/##. # P", area=11)) == [5, 1, 5]
    assert sizes(load_set("# PP")) == sizes(parse_set("# PP")) == [1, 5, 5]
    assert sizes(parse_set("###/##. # P")) == [5]


def test_a_tiling_serves_as_a_set():
    assert parse_set("AABB\nACCB\n") == load_set("##/#. ##/.# ##") == load_set("**/*. **/.* **")


def test_a_space_parts_pieces_unless_it_completes_a_row():
    assert list(map(str, parse_set("# #/# #\n ##/## \n  ##/## "))) == ["#", "#/#", "#", ".##/##.", "##/##"]


def test_bars_need_no_slash():
    assert parse_set("### ## #") == parse_set("###\n\n##\n\n#") == tuple(map(parse_piece, ["###", "##", "#"]))


@pytest.mark.parametrize("text", ["~##./.## #", "~##.\n.##\n\n#", "~##.\n .##\n\n#"])
def test_a_tilde_marks_a_two_sided_piece(text):
    assert list(map(str, parse_set(text))) == ["~##./.##", "#"]


def test_a_set_may_come_from_a_puzzle_or_be_written_out(tmp_path):
    (tmp_path / "puzzle.txt").write_text('board = "* * *"\npieces = ["##", "#"]')
    assert load_set(tmp_path / "puzzle.txt") == load_set("## #")
    assert load_set("dragonfjord") == load_puzzle().pieces
    with pytest.raises(InputError, match="did you mean 'pentominoes'"):
        load_set("pentominos")


@pytest.mark.parametrize("text", ["#.#\n#.#", "#.#/#.#", "A region\n# . #\n# . #\n", "1,0,1\n1,0,1"])
def test_a_region_need_not_be_connected(text):
    assert parse_region(text) == ((0, 0), (0, 2), (1, 0), (1, 2))


@pytest.mark.parametrize(
    ("text", "grid", "turned", "flipped"),
    [("####/#...", SQUARE, 4, 8), ("##./.##", SQUARE, 2, 4), ("###/#..", HEX, 6, 12), ("##/#.//.#/..", CUBE, 12, 24)],
)
def test_orientations(text, grid, turned, flipped):
    piece = parse_piece(text, grid)
    assert parse_piece(str(piece), grid) == piece
    assert (len(orientations(piece, grid, False)), len(orientations(piece, grid, True))) == (turned, flipped)
    assert len({canonical(Piece(cells), grid, False) for cells in orientations(piece, grid, True)}) == 2


def test_holes():
    assert has_hole(parse_piece("###/#.#/##."), SQUARE)
    assert not has_hole(parse_piece("###/#.#/#.#"), SQUARE)
