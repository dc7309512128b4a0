"""Figures that others made: those of der Mouse's post, and the classical ones."""

import pytest

from calsynth import decompose_strip, load_placed, load_region, load_set, pack
from calsynth.model.grids import CUBE, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.model.tilings import read_tiling

NO_CORNERS = "/".join([".######.", *["########"] * 6, ".######."])


@pytest.mark.parametrize(
    ("name", "size", "count"), [("tetrominoes", 4, 5), ("pentominoes", 5, 12), ("hexominoes", 6, 35)]
)
def test_built_in_sets_hold_each_free_polyomino_once(name, size, count):
    pieces = load_set(name)
    assert {piece.size for piece in pieces} == {size}
    assert len(pieces) == len(set(canonical_set(pieces, SQUARE, True))) == count


@pytest.mark.parametrize(
    ("region", "total", "classes"),
    [("6x10", 9356, 2339), ("3x20", 8, 2), (NO_CORNERS, 17360, 2170), ("2x3x10", 96, 12), ("3x4x5", 31520, 3940)],
)
def test_pentominoes(region, total, classes):
    region = load_region(region)
    result = pack(region, load_set("pentominoes", region.grid), count=True)
    assert (result.total, result.up_to_symmetry) == (total, classes)


def test_soma_has_240_cubes_although_its_pieces_cannot_be_mirrored():
    result = pack(load_region("3x3x3"), load_set("soma", CUBE), count=True)
    assert (result.total, result.up_to_symmetry, result.symmetries) == (11520, 240, 48)


@pytest.mark.parametrize("backend", ["kernel", "cnf"])
def test_three_placed_pentominoes_leave_the_one_packing_of_the_post(backend):
    region = load_region(NO_CORNERS)
    placed = load_placed(".xxxxxx./xxxxxxxx/xxxxxxxx/xxxxxxPP/xxxxxXPP/xxxxXXXP/xxxxxXNN/.xxxNNN.", region)
    solution = load_placed(".YYYYWW./IUUYFFWW/IUVVVFFW/IUULVFPP/IZZLVXPP/IZTLXXXP/ZZTLLXNN/.TTTNNN.", region)
    result = pack(region, load_set("pentominoes"), placed=placed, count=True, backend=backend)
    assert result.total == 1
    assert sorted(read_tiling(region, result.tilings[0])) == sorted(solution)


@pytest.mark.parametrize("height", [height for height in range(1, 15) if 210 % height == 0])
def test_hexominoes_fill_no_rectangle(height):
    result = pack(load_region(f"{height}x{210 // height}"), load_set("hexominoes"), time_limit=60)
    assert (result.status, result.evidence.kind) == ("none", "argument")
    assert ("checkerboard" if height > 2 else "fits nowhere") in result.evidence.detail


def test_hexominoes_fill_a_rectangle_with_one_cell_moved():
    region = load_region("/".join([".##############", *["#" * 15] * 13, ".......#......."]))
    assert sorted(sum(sum(cell) % 2 == colour for cell in region.cells) for colour in (0, 1)) == [104, 106]
    assert pack(region, load_set("hexominoes"), time_limit=60).status == "found"


def test_hexominoes_in_a_strip_of_height_three():
    study = decompose_strip(3, load_set("hexominoes"))
    assert (len(study.pieces), study.length, study.status) == (22, 44, "none")
    assert (study.blocks, study.piece_sets, study.compatible_sets) == (2_297_151, 24_262, 2_015)
    assert "every other row" in pack(study.region, study.pieces).evidence.detail
