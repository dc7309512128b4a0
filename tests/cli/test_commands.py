"""What scripts rely on in verify, solve, count and shapes: JSON keys, exit codes and messages."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from calsynth import Answer, Question, __version__, load_puzzle, save_answer
from calsynth.cli.app import COMMANDS, build_app
from calsynth.synth.certify import certify_in_time

STORED = Path(__file__).parents[1] / "model/format1"
PUZZLE = load_puzzle()


@pytest.fixture(scope="module")
def year():
    return certify_in_time(Question(PUZZLE, 8), PUZZLE.pieces, "the shop")


def test_solve(calsynth):
    result = calsynth("solve", "14", "March", "--json")
    assert (result.returncode, result.json["status"], result.stderr) == (0, "found", "")
    rows = result.json["tiling"]
    assert (rows[0][2], rows[3][6], rows[6][3:]) == (".", ".", "----")
    assert ["".join(rows).count(letter) for letter in "ABCDEFGH"] == [6] + [5] * 7


def test_no_solution_names_the_flip_rule(calsynth):
    result = calsynth("solve", "Jan 12", "--no-flip")
    assert result.returncode == 1
    assert "no solution" in result.stdout and "may not be flipped" in result.stdout


def test_an_impossible_date_is_named_and_tried(calsynth):
    result = calsynth("solve", "Feb 30")
    assert result.returncode == 0 and "impossible" in result.stdout


def test_count(calsynth):
    record = calsynth("count", "--json").json
    assert record["total"] == sum(record["counts"].values()) == 24405
    assert (tuple(record["counts"]), tuple(record["impossible"])) == (PUZZLE.targets, PUZZLE.impossible)
    assert record["seconds"] > 0


def test_count_ranks_several_sets(calsynth):
    """The first set has a bar that is longer than the board."""
    sets = ["######## " + "# " * 33, "dragonfjord", "therammer-tetromino", "jarringwords"]
    ranking = calsynth("count", *sets, "--json").json["ranking"]
    assert [entry["total"] for entry in ranking] == [22_625, 24_405, 380_125, 0]
    assert [ranking[1][key] for key in ("fewest", "fewest_on", "most", "most_on")] == [7, "Oct 6", 216, "Jan 25"]
    rows = calsynth("count", *sets, "--rank-by", "spread").stdout.splitlines()
    assert [row.split()[1] for row in rows[1:4]] == ["therammer-tetromino", "jarringwords", "dragonfjord"]
    stopped = calsynth("count", *sets, "--time-limit", 0, "--json")
    assert (stopped.returncode, stopped.json["unmeasured"]) == (3, sets)


def test_shapes(calsynth):
    assert calsynth("shapes", "--max-size", 5, "--json").json["counts"] == {"1": 1, "2": 1, "3": 2, "4": 5, "5": 12}
    assert calsynth("shapes", "--max-size", 8, "--fitting", "--json").json["counts"]["8"] == 368


def test_verify_an_answer_from_a_pipe(calsynth_process, tmp_path, year):
    save_answer(year, tmp_path / "year.json")
    result = calsynth_process("verify", "/dev/stdin", "--json", input=(tmp_path / "year.json").read_text())
    assert result.returncode == 0
    assert (result.json["valid"], result.json["unsolved"], result.json["rejected"]) == (True, [], [])


def test_verify_names_the_damaged_target(calsynth, tmp_path, year):
    save_answer(replace(year, tilings={**year.tilings, "May 5": year.tilings["May 6"]}), tmp_path / "year.json")
    result = calsynth("verify", "year.json", "-o", "verdict.json")
    assert result.returncode == 1 and "May 5: piece" in result.stdout
    assert json.loads((tmp_path / "verdict.json").read_text())["unsolved"] == ["May 5"]


def test_verify_a_set_that_should_refuse_impossible_dates(calsynth):
    result = calsynth("verify", "--reject-impossible", "--json")
    assert (result.returncode, result.json["valid"], result.json["unsolved"]) == (1, False, [])
    assert "Feb 30: forbidden, but has a tiling" in result.json["problems"]


def test_verify_says_when_an_answer_holds_no_set(calsynth, tmp_path):
    save_answer(Answer(Question(PUZZLE, 5), "unknown"), tmp_path / "unknown.json")
    result = calsynth("verify", "unknown.json")
    assert result.returncode == 2 and "holds no set" in result.stderr and "its status is unknown" in result.stderr
    assert calsynth("verify", STORED / "none.json").stdout.startswith("valid: no ")


@pytest.mark.parametrize("flag", ["--puzzle", "--set"])
def test_an_answer_brings_its_board_and_set(calsynth, flag):
    stored = json.loads((STORED / "answer.json").read_bytes())
    counts = calsynth("count", flag, STORED / "answer.json", "--json").json["counts"]
    assert {target for target in counts if counts[target]} == set(stored["tilings"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["solve", "Jan 1", "--set", "F I L"], "cover 15 cells, but the board needs 41"),
        (["count", "--set", "pentominoes"], "cover 60 cells, but the board needs 41"),
        (["verify", "pentominoes"], "cover 60 cells, but the board needs 41"),
        (["solve", "Feb 32"], "from 1 to 31, not 32"),
        (["solve", "--puzzle", "ampm"], "name a set with --set"),
        (["verify", "missing.json"], "cannot read missing.json"),
        (["count", "--time-limit", "nan"], "time limit"),
        (["count", "-o", "nowhere/counts.json"], "no directory nowhere"),
        (["count", "--no-flips"], "--no-flip"),
        (["cuont"], "'count'"),
        (["synth", "--pieces", 7, "--method", "anneal", "--encoding", "motion"], "did you mean 'motions'"),
    ],
)
def test_bad_input_gets_a_message_and_exit_code_2(calsynth, arguments, message):
    result = calsynth(*arguments, "--json")
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr.replace("--no-flips", "")


@pytest.mark.parametrize(
    "arguments",
    [["solve"], ["count"], ["verify"], ["draw", "year", "-o", "y.svg"], ["shapes", "--max-size", 200]],
    ids=str,
)
def test_a_time_limit_gives_unknown(calsynth, tmp_path, arguments):
    """Dominoes cannot tile a chessboard that lacks two opposite corners, and search takes for ever to see it."""
    (tmp_path / "board.txt").write_text("." + "#" * 15 + "\n" + ("#" * 16 + "\n") * 14 + "#" * 15)
    dominoes = [] if "shapes" in arguments else ["--set", " ".join(["##"] * 127)]
    result = calsynth(*arguments, "--puzzle", "board.txt", *dominoes, "--time-limit", 0.05, "--json")
    assert (result.returncode, result.json["status"]) == (3, "unknown")


def test_version(calsynth):
    assert calsynth("--version").stdout == f"calsynth {__version__}\n"


def test_the_help_has_every_command_under_one_job(calsynth):
    listed = re.findall(r"(?m)^  ([a-z-]+)  ", calsynth("--help").stdout.partition("Commands: design a set")[2])
    assert sorted(listed) == sorted({name.split()[0] for name in COMMANDS})


@pytest.mark.parametrize(
    ("name", "offered"),
    [("synth", 5), ("census", 2), ("bound fewest-pieces", 2), ("survey", 0), ("generate", 0), ("extreme", 0)],
)
def test_a_command_offers_only_the_kinds_of_question_that_it_answers(name, offered):
    kinds = ["--reject-impossible", "--forbid", "--fit", "--maximize", "--relabel"]
    command = build_app(name.split())
    for word in name.split():
        command = command.commands[word]
    flags = {flag for each in command.params for flag in each.opts}
    assert [flag for flag in kinds if flag in flags] == kinds[:offered]


def test_commands_take_a_set_the_same_way():
    """With --set, and also as the argument where no date or region has that place."""
    for name in COMMANDS:
        command = build_app(name.split())
        for word in name.split():
            command = command.commands[word]
        arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
        if any("--set" in each.opts for each in command.params):
            assert arguments, name
        else:
            assert not any("SET" in (metavar or "") for metavar in arguments), name
