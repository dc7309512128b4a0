"""Rounds as events: the callback, the file and its plot; and what else an answer says of its search."""

import json

import pytest

from calsynth import AddDate, InputError, Options, Question, __version__, load_puzzle, synthesize
from calsynth.model.traces import read_trace
from calsynth.testing.brute_force import random_puzzle

CALENDAR = load_puzzle("dragonfjord")


def test_the_trace_ends_with_the_answer_and_can_be_plotted(calsynth, tmp_path):
    answer = calsynth("synth", "--pieces", 7, "--no-fallback", "--trace", "t.jsonl", "--json").json
    rounds = [json.loads(line) for line in (tmp_path / "t.jsonl").read_text().splitlines()]
    assert [line["round"] for line in rounds] == list(range(1, answer["stats"]["round"] + 1))
    assert all(line.keys() >= {"seconds", "variables", "clauses"} and line["added"] for line in rounds)
    assert (rounds[-1]["pieces"], rounds[-1]["faults"]) == (answer["pieces"], 0)
    assert calsynth("draw", "trace", "t.jsonl", "-o", "t.svg").returncode == 0
    assert "clauses" in (tmp_path / "t.svg").read_text()


@pytest.mark.parametrize(
    "options", [{"refine": "dates"}, {"refine": "cuts"}, {"encoding": "motions"}, {"method": "anneal"}]
)
def test_the_callback_sees_every_round(options):
    rounds = []
    question = Question(random_puzzle(3, cells=14, groups=(3, 4)), 5)
    answer = synthesize(question, Options(fallback=False, jobs=1, **options), trace=rounds.append)
    assert [round.round for round in rounds] == list(range(1, len(rounds) + 1))
    assert (rounds[-1].pieces, rounds[-1].method) == (answer.pieces, answer.found_by)
    dates = [added for round in rounds for added in round.added if isinstance(added, AddDate)]
    assert bool(dates) == bool(answer.stats.get("dates"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no round"),
        ('{"seconds": 1}\n{"sec', "line 2"),
        ("[1]", "no seconds"),
        ('{"seconds": 1, "faults": "x"}', "faults"),
    ],
)
def test_a_file_that_is_no_trace_is_refused(tmp_path, text, cause):
    (tmp_path / "t.jsonl").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_trace(tmp_path / "t.jsonl")


def test_an_answer_says_how_to_repeat_it():
    answer = synthesize(Question(CALENDAR, 9), Options(fallback=False, seed=4, solver="glucose4"))
    made = answer.provenance
    assert (made.version, made.seed, made.solver) == (__version__, 4, "glucose4") and "PySAT" in made.solver_version
    assert synthesize(answer.question, Options(**made.options)).pieces == answer.pieces


def test_a_note_on_a_palette_is_gone_once_a_set_is_found():
    question = Question(random_puzzle(1, cells=8), 6)  # The first palette has no two pieces alike.
    answer = synthesize(question, Options(fallback=False))
    assert (answer.status, answer.note) == ("found", None) and "note" not in answer.stats


def test_few_pieces_need_no_options():
    searched, quoted = synthesize(Question(random_puzzle(1, cells=8), 2)), synthesize(Question(CALENDAR, 5))
    assert searched.status == quoted.status == "none"
    assert "quoted" not in searched.evidence.detail and "quoted" in quoted.evidence.detail
    assert synthesize(Question(CALENDAR, 5), Options(fallback=False, time_limit=0.1)).status == "unknown"
