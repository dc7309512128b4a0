import json
import os
import shutil
import subprocess

import pytest

from calsynth import InputError, decode_packing, export_packing, load_region, load_set, pack
from calsynth.cli import packing


@pytest.fixture
def cadical():
    if not shutil.which("cadical") and not os.environ.get("CI"):
        pytest.skip("cadical is not installed")
    return lambda path: subprocess.run(["cadical", path], capture_output=True, text=True, timeout=120).stdout


def test_a_counted_region_from_a_file_is_an_answer_that_verify_accepts(calsynth, tmp_path):
    (tmp_path / "strip.txt").write_text(("#" * 20 + "\r\n") * 3)
    result = calsynth("pack", "strip.txt", "--set", "pentominoes", "--count", "--list", 5, "--json", "-o", "out.json")
    assert (result.returncode, result.json["status"]) == (0, "found")
    assert (result.json["total"], result.json["up_to_symmetry"], len(result.json["packings"])) == (8, 2, 5)
    assert calsynth("verify", "out.json").returncode == 0


@pytest.mark.parametrize(("region", "total", "classes"), [("3x10", 580, 145), ("5x5", 856, 107)])
def test_some_of_the_pentominoes_fill_a_small_rectangle(calsynth, region, total, classes):
    """The numbers of classes are from David Goodger's Polyform Puzzler."""
    result = calsynth("pack", region, "--set", "pentominoes", "--spare", "--count", "-o", "out.json")
    assert f"{total} packings, {classes} up to symmetry" in result.stdout
    assert calsynth("verify", "out.json").returncode == 0


def test_a_loose_packing_is_an_answer_that_verify_accepts(calsynth):
    assert "--loose lets" in calsynth("pack", "8x8").stdout
    record = calsynth("pack", "8x8", "--loose", "--json", "-o", "out.json").json
    assert "".join(record["packings"][0]).count(".") == 4
    assert calsynth("verify", "out.json").returncode == 0


def test_exit_codes_tell_none_from_unknown_and_bad_input(calsynth):
    refused = calsynth("pack", "14x15", "--set", "hexominoes")
    assert refused.returncode == 1
    assert "checkerboard" in refused.stdout
    stopped = calsynth("pack", "3x4x5", "--count", "--time-limit", 0, "--json")
    assert (stopped.returncode, stopped.json["status"], stopped.json["total"]) == (3, "unknown", None)
    assert calsynth("pack", "6x10", "--export", "a.cnf", "--count").returncode == 2


def test_exporting_and_decoding_heed_the_time_limit(calsynth, tmp_path):
    (tmp_path / "a.out").write_text("s UNSATISFIABLE\n")
    for flag in (["--export", "a.cnf"], ["--decode", "a.out"]):
        assert calsynth("pack", "6x10", *flag, "--time-limit", 0).returncode == 3
    assert not list(tmp_path.glob("*.cnf"))


def test_packings_that_there_is_no_time_to_draw_get_a_line_each(monkeypatch, capsys):
    result = pack(load_region("4x5"), load_set("L L P P"), limit=3)
    monkeypatch.setattr(packing, "pack", lambda *_, **__: result)
    monkeypatch.setattr(packing, "_DRAWING_SECONDS", 0)
    packing.pack_command("4x5", packing.SearchFlags(), packing.Output(), "L L P P", time_limit=0)
    lines = capsys.readouterr().out.splitlines()
    assert lines[-4:-2] == ["/".join(tiling) for tiling in result.tilings[1:]] and "3 packings shown" in lines[-1]


def test_the_studies_save_their_records(calsynth, tmp_path):
    assert calsynth("strips", 3, "--json").json["block_lengths"] == [20]
    assert calsynth("sweep", "--set", "LPPY", "--csv", "all.csv", "-o", "sweep.json").returncode == 0
    rows = (tmp_path / "all.csv").read_text().splitlines()
    assert len(rows) - 1 == json.loads((tmp_path / "sweep.json").read_text())["packable"] == 4
    assert "2 of 2 climbs" in calsynth("best-region", "--set", "## ##", "--restarts", 2).stdout


def test_an_outside_solver_packs_an_export(cadical, tmp_path):
    region, pieces = load_region("4x5"), load_set("L L P P")
    export_packing(region, pieces, tmp_path / "a.cnf")
    (output := tmp_path / "a.out").write_text(cadical(tmp_path / "a.cnf"))
    result = decode_packing(region, pieces, output)
    assert result.tilings[0] in pack(region, pieces, limit=1000).tilings
    with pytest.raises(InputError, match="another formula"):
        decode_packing(load_region("2x10"), pieces, output)


@pytest.mark.parametrize(("drawing", "rule"), [("3x7", {"loose": True}), ("2x5", {"spare": True})])
def test_an_outside_solver_leaves_cells_or_pieces_over(cadical, tmp_path, drawing, rule):
    region, pieces = load_region(drawing), load_set("L L P P")
    export_packing(region, pieces, tmp_path / "a.cnf", **rule)
    (output := tmp_path / "a.out").write_text(cadical(tmp_path / "a.cnf"))
    assert decode_packing(region, pieces, output, **rule).tilings[0] in pack(region, pieces, limit=9999, **rule).tilings


def test_an_outside_solvers_unsat_is_only_its_word(cadical, tmp_path):
    region, pieces = load_region("4x5"), load_set("tetrominoes")
    export_packing(region, pieces, tmp_path / "a.cnf.gz")
    (output := tmp_path / "a.out").write_text(cadical(tmp_path / "a.cnf.gz"))
    assert decode_packing(region, pieces, output).evidence.kind == "solver's word"


@pytest.mark.parametrize("model", ["1 2 0", "1 0"])
def test_a_model_that_is_no_packing_is_refused(tmp_path, model):
    (output := tmp_path / "a.out").write_text(f"s SATISFIABLE\nv {model}\n")
    with pytest.raises(InputError, match="another formula"):
        decode_packing(load_region("2x2"), load_set("## ##"), output)
