"""The records behind the studies in docs/packing.md."""

import json
import runpy
from pathlib import Path

import pytest

from calsynth import decompose_strip, load_region, load_set, pack, parse_piece
from calsynth.model.grids import SQUARE
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import Piece, canonical
from calsynth.packing.sweep import magnified
from calsynth.verify import tiling_problem

RECORDS = Path(__file__).parents[2] / "results/packing"
PENTOMINOES = load_set("pentominoes")

POSTS_TOP_FIVE = {
    "1110/1111/1111/1111": 10_054,
    "11111/11111/11111": 9_356,
    "000111/111111/111111": 3_135,
    "00011/00111/11111/11111": 2_996,
    "001110/111111/111111": 2_910,
}


def record(name):
    return json.loads((RECORDS / f"{name}.json").read_text())


def shape(drawing):
    return canonical(parse_piece(drawing), SQUARE, True)


def test_the_whole_sweep_has_the_figures_of_the_post_but_for_one_more_shape_with_two_packings():
    sweep = record("sweep")
    histogram = {int(count): shapes for count, shapes in sweep["histogram"].items()}
    assert (sweep["status"], sweep["shapes"], sum(histogram.values())) == ("done", 3_426_576, 3_426_576)
    assert sweep["packable"] == sweep["shapes"] - histogram[0] == 100_043 + 1
    assert [histogram[count] for count in (1, 2, 3)] == [30_134, 23_718 + 1, 7_914]
    assert sweep["least_absent_count"] == min(set(range(1000)) - set(histogram)) == 173
    assert max(count for count, shapes in histogram.items() if shapes > 1) == 1_261
    top_five = {shape(best["shape"]): best["total"] for best in sweep["best"][:5]}
    assert top_five == {shape(drawing): total for drawing, total in POSTS_TOP_FIVE.items()}
    for best in sweep["best"]:
        assert parse_piece(best["region"]) == Piece(magnified(parse_piece(best["shape"]), 2))


@pytest.mark.parametrize(("name", "recounted"), [("sweep", 5), ("regions", 2), ("long-climb", 1)])
def test_the_best_regions_have_their_packings(name, recounted):
    for rank, best in enumerate(record(name)["best"]):
        region = load_region(best["region"])
        assert tiling_problem(region, PENTOMINOES, WHOLE_BOARD, tuple(best["tiling"])) is None
        assert rank >= recounted or pack(region, PENTOMINOES, count=True).total == best["total"]


def test_no_climb_passed_the_best_known_region():
    restarts, long_climb = record("regions"), record("long-climb")
    assert (len(restarts["climbs"]), restarts["climbs"].count(17_360), restarts["regions_counted"]) == (20, 15, 397)
    assert max(restarts["climbs"]) == restarts["best"][0]["total"] == restarts["best_known"]
    assert (long_climb["climbs"], long_climb["regions_counted"]) == ([16_720], 4_007)


def test_the_recount_passes_a_true_list_and_refuses_a_false_one(tmp_path):
    recount, path = runpy.run_path(str(RECORDS / "recount.py"))["recount"], tmp_path / "shapes.csv"
    path.write_text("shape,packings\n##,5\n#,2\n")
    assert recount(path, "5", "## ## ## ##").startswith("1 different shapes have exactly 5")
    for rows, count, complaint in [("##,4", "4", "has 5 packings"), ("##,5\n#/#,5", "5", "twice")]:
        path.write_text(f"shape,packings\n{rows}\n")
        with pytest.raises(SystemExit, match=complaint):
            recount(path, count, "## ## ## ##")


def test_the_planted_strip_is_found():
    study = decompose_strip(3, load_set(RECORDS / "planted.txt"))
    assert (study.status, study.length, sum(study.block_lengths)) == ("found", 44, 44)
    assert sorted(study.excluded) == sorted(load_set(".#../####/.#.. ##./###/.#."))
    assert tiling_problem(load_region("3x44"), study.pieces, WHOLE_BOARD, study.tiling) is None
