"""What one command saves, the next reads as it was meant, and a run that was cut short says so."""

import json

import pytest

from calsynth.cli import drawing

SMALL = ("--puzzle", "m3-d9-w4")


def test_a_saved_solution_keeps_its_board_and_its_flip_rule(calsynth):
    calsynth("solve", "Dec 25", "--no-flip", "-o", "face-up.json")
    assert calsynth("count", "face-up.json", "--json").json["total"] == 744
    assert calsynth("verify", "face-up.json").returncode == 1
    calsynth("solve", "Jan 1", "--set", "refusing", "-o", "moved.json")
    assert calsynth("verify", "moved.json").returncode == 0


@pytest.mark.parametrize("line", ["explain --puzzle ampm", "shapes --max-size 4"])
def test_a_report_without_a_set_is_refused_as_such(calsynth, line):
    calsynth(*line.split(), "-o", "report.json")
    result = calsynth("verify", "report.json")
    assert result.returncode == 2 and "holds no set" in result.stderr


def test_an_empty_survey_is_not_taken_for_more_than_it_rules_out(calsynth):
    survey = calsynth("survey", "--puzzle", "m4-d13-w5", "--sizes", "3,3,3,3,3", "--jobs", 1, "--json", "-o", "s.json")
    scope = survey.json["evidence"]["scope"]
    assert "3 3 3 3 3" in scope and calsynth("verify", "s.json", "--json").json["subject"] == f"no {scope}"


def test_the_ends_of_runs_can_be_played_and_broken_rules_are_named(calsynth):
    rules = ("--max-size", 2, "--distinct")
    made = calsynth("generate", *SMALL, "--method", "merge", "--runs", 2, *rules, "--jobs", 1, "-o", "runs.json")
    assert "2 of the runs ended with too few cells, or with a rule broken" in made.stdout
    assert calsynth("solve", "Jan 1", "--set", "runs.json:2").returncode == 0


@pytest.mark.parametrize(
    ("line", "runs"),
    [
        ("extreme hardest --puzzle m4-d13-w5 --pieces 8 --method anneal", "--climbs"),
        ("extreme narrowest --puzzle m3-d9-w4 --pieces 5", "--climbs"),
        ("best-region --set 3*L4", "--restarts"),
    ],
)
def test_endless_climbs_say_that_they_were_stopped_and_leave_a_finished_result(calsynth, tmp_path, line, runs):
    command = (*line.split(), "--jobs", 1, "-o", "a.json")
    assert "stopped" not in calsynth(*command, runs, 1).stdout
    finished = (tmp_path / "a.json").read_bytes()
    stopped = calsynth(*command, runs, 10**6, "--time-limit", 2)
    assert "It was stopped with" in stopped.stdout or stopped.returncode == 3  # A busy machine may get nowhere.
    assert (tmp_path / "a.json").read_bytes() == finished
    assert json.loads((tmp_path / "a.unsettled.json").read_text())["kind"] == json.loads(finished)["kind"]


def test_a_table_that_was_stopped_at_once_is_not_called_valid(calsynth):
    calsynth("difficulty", "--time-limit", 0, "-o", "table.json")
    assert "nothing was checked" in calsynth("verify", "table.json").stderr
    calsynth("sweep", "--time-limit", 0, "-o", "sweep.json")
    assert "lacks 256 shards" in calsynth("verify", "sweep.json").stdout
    assert "several sets" in calsynth("difficulty", "--ledger", "one.db").stderr


def test_an_unknown_answer_is_said_to_be_one(calsynth, tmp_path):
    record = calsynth("synth", *SMALL, "--pieces", 5, "--jobs", 1, "--json").json
    del record["tilings"]["Jan 1"]
    (tmp_path / "best.json").write_text(json.dumps(record | {"status": "unknown", "unsolved": ["Jan 1"]}))
    result = calsynth("verify", "best.json")
    assert result.returncode == 1 and "its status is unknown" in result.stdout


def test_cutting_says_when_it_has_not_tried_all_dates(calsynth, monkeypatch):
    monkeypatch.setattr(drawing, "solved_targets", lambda *_, budget: budget.check())
    monkeypatch.setattr(drawing, "_SECONDS_TO_TRY_DATES", -1)
    result = calsynth("draw", "cut", "-o", "cut.svg", "--json")
    assert result.json["unsolved"] is None and "too many dates to try" in result.stderr


def test_cutting_warns_of_unsolved_dates_and_of_stale_sheets(calsynth):
    assert "Jan 12" in calsynth("draw", "cut", "--no-flip", "-o", "face-up.svg").stderr
    assert not calsynth("draw", "cut", "--bed", "200x200", "-o", "cut.svg").stderr
    assert calsynth("draw", "cut", "--bed", "300x200", "-o", "cut.svg").stderr.endswith("this job: cut-3.svg\n")
