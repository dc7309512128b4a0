import pytest

from calsynth import InputError, load_placed, load_region
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.packing.regions import load_region_and_set

NOTCHED = ((0, 1), (0, 2), (1, 0), (1, 1), (1, 2))


@pytest.mark.parametrize("name", ["2x3", "2X3", "2×3", " 2 x 3 ", "###/###", "xxx/xxx"])
def test_a_box_by_name_or_drawing(name):
    region = load_region(name)
    assert (region.grid, region.flip, region.cells) == (SQUARE, True, tuple((r, c) for r in (0, 1) for c in (0, 1, 2)))


@pytest.mark.parametrize(
    "text",
    [
        ".##\n###\n",
        "\ufeff.##\r\n###",
        "# my region\n\n   ##\n  ###\n\n",
        ". # #\n# # #\n",
        "```\n0,1,1\n1,1,1\n```",
        "[[0. 1. 1.]\n [1. 1. 1.]]",
    ],
)
def test_a_drawing_in_a_file(tmp_path, text):
    (path := tmp_path / "notched.txt").write_bytes(text.encode())
    assert (load_region(path).name, load_region(path).cells) == ("notched", NOTCHED)


def test_layers_or_solid_pieces_choose_the_cube_grid_where_nothing_flips(tmp_path):
    (path := tmp_path / "cube.txt").write_text("###\n###\n###\n\n" * 3)
    cube = load_region("3x3x3")
    assert (cube.grid, cube.flip) == (CUBE, False)
    assert load_region("//".join(["###/###/###"] * 3)).cells == cube.cells
    assert load_region_and_set(path, "soma")[0].cells == cube.cells


def test_a_puzzle_as_the_set_brings_its_grid_and_flip_rule():
    assert load_region_and_set("41x1", "hex43-v1")[0].grid == HEX
    assert not load_region_and_set("41x1", "calendarium-flip-f-only")[0].flip
    with pytest.raises(InputError, match="hex grid"):
        load_region_and_set("41x1", "hex43-v1", "square")


@pytest.mark.parametrize(
    ("name", "grid", "complaint"),
    [
        ("0x5", None, "at least 1"),
        ("100000x100000", None, "too many cells"),
        ("2x2x2", "hex", "cube grid"),
        ("2x2x2x2", None, "no box"),
        ("missing.txt", None, "no file"),
        ("2x2", "round", "unknown grid"),
    ],
)
def test_bad_regions_are_refused(name, grid, complaint):
    with pytest.raises(InputError, match=complaint):
        load_region(name, grid)


@pytest.mark.parametrize(
    "text", [".AA/##A", ".AA/..A", "-AA/xxA", "...../..AA./.##A.", "# put first\n  .AA\n  ..A\n", ". A A\n# # A\n"]
)
def test_placed_pieces_line_up_with_the_region(text):
    assert load_placed(text, load_region(".##/###")) == (((0, 1), (0, 2), (1, 2)),)


def test_one_letter_may_mark_several_pieces_and_layers_are_read():
    assert load_placed("AA.AA", load_region("2x5")) == (((0, 0), (0, 1)), ((0, 3), (0, 4)))
    assert load_placed("A.//A.", load_region("2x1x2")) == (((0, 0, 0), (1, 0, 0)),)


@pytest.mark.parametrize(
    ("text", "complaint"), [("##/##", "no letter"), ("A?", "neither"), ("gone.txt", "no such file")]
)
def test_bad_drawings_of_placed_pieces_are_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        load_placed(text, load_region("2x2"))
