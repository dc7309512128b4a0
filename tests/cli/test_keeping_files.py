"""No command overwrites its input, writes one file twice, or replaces a result by a lesser one."""

import json
import shlex
from pathlib import Path

import pytest

from calsynth.cli.app import COMMANDS, build_app
from calsynth.cli.keeping import Extent, Reach, extent_of, place_for
from calsynth.model.records import save_json

BOARD = "Jan Feb Mar *\n* * * *\n1 2 3 4\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        "verify x -o x",
        "verify --set x -o ./x",
        "verify x -o folder/../x",
        "verify x -o symbolic",
        "verify symbolic -o x",
        "verify x -o hard",
        "count dragonfjord x:2 -o x",
        "solve Jan 1 --placed x -o x",
        "verify x --ledger x",
        "pack x -o x",
        "pack 4x4 --set x --export x",
        "pack 4x4 --decode x -o x",
        "decode f.cnf x -o x",
        "decode f.cnf --proof x -o x",
        "export --pieces 2 --puzzle x --format cnf -o x",
        "synth --pieces 2 --puzzle x -o x",
        "synth --pieces 2 --puzzle x --trace x",
        "synth --pieces 2 --puzzle x --proof x",
        "synth --pieces 2 --keep x -o x",
        "synth --pieces 2 --ban x:1 -o x",
        "difficulty x --csv x",
        "draw trace x -o x",
        "draw cut --font x -o x",
        "draw cut --set cut-1.svg --bed 200x200 -o cut.svg",
        "census --pieces 2 --resume x --proof x",
        "census --pieces 2 --puzzle run-journal --ledger run",
        "bound fewest-pieces --puzzle run.3 --ledger run",
    ],
)
def test_an_input_is_not_overwritten(in_process, tmp_path, line):
    for name in ("x", "cut-1.svg", "run-journal", "run.3"):
        (tmp_path / name).write_text(BOARD)
    (tmp_path / "folder").mkdir()
    (tmp_path / "symbolic").symlink_to("x")
    (tmp_path / "hard").hardlink_to("x")
    before = contents(tmp_path)
    result = in_process(*shlex.split(line))
    assert result.returncode == 2 and "would overwrite the input" in result.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "line",
    [
        "census --pieces 2 --ledger x -o x",
        "census --pieces 2 --ledger x -o dangling",
        "census --pieces 2 --ledger x -o x-journal",
        "census --pieces 2 --ledger dangling -o x-journal",
        "census --pieces 2 --ledger x --proof x.proof",
        "bound fewest-pieces --ledger x -o x.5",
        "synth --pieces 2 --proof x -o ./x",
        "synth --pieces 2 --proof x --trace x",
        "sweep --csv x -o x",
        "compare --pieces 2 --csv x --ledger x",
    ],
)
def test_two_outputs_are_not_one_file(in_process, tmp_path, line):
    (tmp_path / "dangling").symlink_to("x")
    result = in_process(*shlex.split(line))
    assert result.returncode == 2 and "are one file" in result.stderr
    assert not contents(tmp_path)


def test_a_device_may_take_several_outputs(in_process):
    assert in_process("difficulty", "--dates", "Jan 1", "--csv", "/dev/null", "-o", "/dev/null").returncode == 0


def test_a_census_goes_on_in_place_and_is_then_kept(in_process, tmp_path):
    (tmp_path / "board.txt").write_text(BOARD)
    census = ("census", "--puzzle", "board.txt", "--pieces", 2, "--jobs", 1, "-o", "two.json")
    assert in_process(*census, "--time-limit", 0).returncode == 3
    assert in_process(*census, "--resume", "two.json").returncode == 1
    settled = (tmp_path / "two.json").read_bytes()
    for beside in ("two.unsettled.json", "two.unsettled-2.json"):
        result = in_process(*census, "--time-limit", 0)
        assert result.returncode == 3 and beside in result.stderr
        assert json.loads((tmp_path / beside).read_text())["status"] == "unknown"
    assert (tmp_path / "two.json").read_bytes() == settled


@pytest.mark.parametrize(
    "line",
    [
        "synth --pieces 7",
        "synth --pieces 7 --count 2",
        "difficulty",
        "pack 6x10 --count",
        "count dragonfjord weekday",
        "compare --pieces 7",
    ],
)
def test_a_run_that_is_out_of_time_leaves_a_settled_result(in_process, tmp_path, line):
    (tmp_path / "a.json").write_text('{"status": "found"}')
    result = in_process(*line.split(), "--time-limit", 0, "-o", "a.json")
    assert result.returncode == 3
    assert (tmp_path / "a.json").read_text() == '{"status": "found"}'


@pytest.mark.parametrize(
    "rising",
    [
        [
            {"status": "unknown", "pieces": []},
            {"status": "unknown", "pieces": ["##"], "tilings": {"Jan 1": []}},
            {"status": "unknown", "pieces": ["##"], "tilings": {"Jan 1": [], "Jan 2": []}},
            {"status": "found", "value": 0, "optimal": False},
            {"status": "found", "value": 3, "optimal": False, "upper_bound": 6},
            {"status": "found", "value": 3, "optimal": False, "upper_bound": 5},
            {"status": "found", "value": 4, "optimal": True},
        ],
        [
            {"status": "unknown", "refusers": [{"rejected": ["a"]}] * 3, "effort": {"rigid": {"sets_scored": 90}}},
            {"status": "unknown", "refusers": [{"rejected": ["a", "b"]}] * 2, "effort": {"climb": {"sets_scored": 5}}},
            {"status": "unknown", "refusers": [{"rejected": ["a", "b"]}], "effort": {"climb": {"sets_scored": 10}}},
        ],
        [
            {"status": "unknown", "sets": 7, "value": "high", "refusers": [1], "effort": "much"},
            {"status": "unknown", "sets": [[], []], "shards": {"1": []}},
            {"status": "unknown", "sets": [[]], "shards": {"1": [], "3": []}},
        ],
        [{"status": "unknown", "pieces": ["##"], "stats": {"merit": merit, "unfinished": 1}} for merit in (-65, -15)],
        [{"status": "unknown", "pieces": ["##"], "shapes": shapes} for shapes in (0, 40_000)],
        [{"status": "unknown", "size": size} for size in (0, 18, 22)],
        [{"status": "unknown", "at_least": least, "at_most": most} for least, most in [(2, None), (2, 8), (3, 7)]],
    ],
    ids=["answers", "hunts", "censuses", "extremes", "sweeps", "largest pieces", "fewest pieces"],
)
def test_only_a_run_that_got_as_far_takes_the_place_of_another(tmp_path, rising):
    path, beside = tmp_path / "a.json.xz", tmp_path / "a.unsettled.json.xz"
    for lesser, stored in enumerate(rising):
        save_json(stored, path)
        places = [place_for(path, extent_of(record)) for record in rising]
        assert places == [beside] * lesser + [path] * (len(rising) - lesser)


@pytest.mark.parametrize(
    ("command", "more", "less"),
    [
        ("bound refusals --puzzle m3-d9-w4 --forbid Jan --pieces 8-9 --effort 300", "--runs 2", "--runs 1"),
        ("census --puzzle m3-d9-w4 --pieces 4 --shard 4000", "--shard 3000", ""),
    ],
)
def test_a_shorter_run_leaves_the_result_of_a_longer_one(in_process, tmp_path, command, more, less):
    command = [*command.split(), "--jobs", 1, "-o", "a.json"]
    for flags in less, more:
        assert in_process(*command, *flags.split()).returncode == 3
    before = contents(tmp_path)
    assert list(before) == ["a.json"]
    assert "a.unsettled.json" in in_process(*command, *less.split()).stderr
    assert contents(tmp_path)["a.json"] == before["a.json"]


def test_a_better_set_does_not_replace_a_better_bound(tmp_path):
    save_json({"status": "unknown", "at_least": 5, "at_most": 8}, tmp_path / "a.json")
    extent = extent_of({"status": "unknown", "at_least": 2, "at_most": 7})
    assert place_for(tmp_path / "a.json", extent) == tmp_path / "a.unsettled.json"


def test_a_table_is_kept_but_an_empty_file_is_not(tmp_path):
    (tmp_path / "a.csv").write_text("set,target\n")
    (tmp_path / "empty").touch()
    assert place_for(tmp_path / "a.csv", Extent(Reach.PART)) == tmp_path / "a.unsettled.csv"
    assert place_for(tmp_path / "empty", Extent(Reach.NOTHING)) == tmp_path / "empty"


@pytest.mark.parametrize("name", COMMANDS)
def test_an_option_that_takes_one_value_refuses_two(in_process, name):
    command = build_app(name.split())
    for word in name.split():
        command = command.commands[word]
    options = [each for each in command.params if each.param_type_name == "option"]
    flag = next(option.opts[0] for option in options if not option.is_flag and not option.multiple)
    result = in_process(*name.split(), flag, 1, flag, 2)
    assert (result.returncode, result.stderr) == (2, f"calsynth: {flag} takes one value, but is given 2 times\n")


@pytest.mark.parametrize(
    "line",
    [
        "synth --pieces 7 --puzzle dragonfjord --puzzle hex43-v1",
        "count -o a.json --output=b.json",
        "synth --pieces 7 --option depth=1 --option depth=2",
    ],
)
def test_two_values_are_refused_in_any_spelling(in_process, line):
    result = in_process(*line.split())
    assert result.returncode == 2 and "takes one value" in result.stderr
    assert not list(Path().iterdir())


@pytest.mark.parametrize("line", ["synth -o", "synth --proof", "export --format cnf -o"])
def test_no_output_replaces_a_ledger(in_process, tmp_path, line):
    (tmp_path / "board.txt").write_text(BOARD)
    asked = "--puzzle", "board.txt", "--pieces", 2
    in_process("census", *asked, "--jobs", 1, "--ledger", "run.db")
    before = contents(tmp_path)
    result = in_process(*line.split(), "run.db", *asked)
    assert (result.returncode, contents(tmp_path)) == (2, before)
    assert "would overwrite a ledger" in result.stderr


def test_more_shards_do_not_replace_other_shards(in_process, tmp_path):
    asked = "census", "--puzzle", "m3-d9-w4", "--pieces", 4, "--jobs", 1, "-o", "a.json"
    in_process(*asked, "--shard", 4000)
    in_process(*asked, "--shard", 4000, "--shard", 4001)
    before = contents(tmp_path)
    in_process(*asked, "--shard", 4002, "--shard", 5000, "--shard", 5001)
    assert list(before) == ["a.json"] and contents(tmp_path)["a.json"] == before["a.json"]
    assert (tmp_path / "a.unsettled.json").exists()
