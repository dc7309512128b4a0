"""An edited plug-in, a mistyped option or an altered figure is noticed, and costs no earlier work."""

import json
import runpy

import pytest

from calsynth import Rule

SMALL = ("--puzzle", "m3-d9-w4", "--pieces", 4, "--jobs", 1)
RULE = "MOST = {}\ndef small(piece):\n    return piece.size <= MOST\n"
LOSSY = """
from calsynth import Motions

class Lossy(Motions):
    def design(self):
        variables = super().design()
        self.builder.clause([variables[0]])
        self.builder.clause([-variables[0]])
        return variables
"""


def test_a_ledger_is_refused_when_a_constant_of_its_rule_has_changed(calsynth, tmp_path):
    census = ("census", *SMALL, "--rule", "mine.py:small", "--ledger", "census.db")
    (tmp_path / "mine.py").write_text(RULE.format(2))
    assert calsynth(*census).returncode == calsynth(*census, "-o", "census.json").returncode == 1
    (tmp_path / "mine.py").write_text(RULE.format(20))
    assert "is from other work" in calsynth(*census).stderr
    assert "a rule or the board has been edited" in calsynth(*census[:-2], "--resume", "census.json").stderr


def test_a_function_s_digest_follows_its_constants_but_not_the_rest_of_the_program(tmp_path):
    digests = []
    for number, text in enumerate([RULE.format(2), RULE.format(2) + "size = 5\n", RULE.format(3)]):
        (path := tmp_path / f"program{number}.py").write_text(text)
        digests.append(Rule.of(runpy.run_path(str(path))["small"]).digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_function_s_digest_follows_what_it_takes_from_an_enclosing_one():
    def digest(sizes):
        def sized(pieces):
            return all(piece.size in sizes for piece in pieces)

        return Rule.of(sized).digest

    assert digest({3, 4}) == digest({4, 3}) != digest({3, 5})


def test_a_study_s_ledger_is_refused_when_its_plug_in_has_changed(calsynth, tmp_path):
    study = ("compare", *SMALL, "--encoding", "mine.py:Mine", "--backend", "cnf", "--dates", 1, "--ledger", "study.db")
    (tmp_path / "mine.py").write_text("from calsynth import Motions\nclass Mine(Motions): pass\n")
    assert calsynth(*study).returncode == calsynth(*study).returncode == 0
    (tmp_path / "mine.py").write_text("from calsynth import Grid\nclass Mine(Grid): pass\n")
    assert "differs in plug-in files.Mine" in calsynth(*study).stderr


def test_a_proof_that_rests_on_a_plug_in_is_valid_only_in_part(calsynth, tmp_path):
    (tmp_path / "mine.py").write_text(LOSSY)
    calsynth("synth", *SMALL, "--method", "cegar", "--encoding", "mine.py:Lossy", "--proof", "lossy.zip")
    verdict = calsynth("verify", "lossy.zip", "--encoding", "mine.py:Lossy", "--json").json
    assert verdict["in_part"] and verdict["unchecked"] == ["that the plug-in encoding 'Lossy' loses no set"]


def test_a_proof_names_the_kernel_s_part_in_it(calsynth):
    result = calsynth(
        "synth", "--puzzle", "m4-d13-w5", "--pieces", 3, "--method", "cegar", "--proof", "p.zip", "--json"
    )
    assert result.json["evidence"]["kind"] == "checked proof" and "test of areas" in result.json["evidence"]["detail"]


def test_a_rule_that_no_proof_can_state_is_named(calsynth):
    rule = ("--max-tiny", 0, "--tiny-size", 1)
    assert "--max-tiny" in calsynth("synth", *SMALL, *rule, "--encoding", "motions", "--proof", "p.zip").stderr


def test_the_value_in_a_comparison_is_checked(calsynth, tmp_path):
    board = ("--puzzle", "m2-d4-w3", "--pieces", 1, "--jobs", 1)
    calsynth("compare", *board, "--maximize", "--encoding", "catalogue", "--backend", "cnf", "-o", "study.json")
    assert calsynth("verify", "study.json").returncode == 0
    study = json.loads((tmp_path / "study.json").read_text())
    study["rows"][0]["value"] += 1
    study["rows"][0]["upper_bound"] += 1
    (tmp_path / "study.json").write_text(json.dumps(study))
    assert "its value is given as" in calsynth("verify", "study.json").stdout


@pytest.mark.parametrize(("option", "cause"), [("slot=off", "did you mean 'slots'"), ("slots=of", "'of'")])
def test_export_refuses_a_mistyped_option(calsynth, option, cause):
    result = calsynth("export", *SMALL[:4], "--option", option, "-o", "a.cnf")
    assert result.returncode == 2 and cause in result.stderr


def test_a_search_that_is_refused_leaves_an_earlier_trace(calsynth, tmp_path):
    (tmp_path / "trace.jsonl").write_text("earlier\n")
    result = calsynth("synth", *SMALL, "--method", "cegar", "--solver", "nosuch", "--trace", "trace.jsonl")
    assert result.returncode == 2 and (tmp_path / "trace.jsonl").read_text() == "earlier\n"


def test_decode_says_when_it_does_not_read_the_proof(calsynth, tmp_path):
    calsynth("export", *SMALL[:4], "-o", "a.cnf")
    (tmp_path / "log").write_text("s UNKNOWN\n")
    (tmp_path / "a.drat").write_text("0\n")
    assert "The proof was not read" in calsynth("decode", "a.cnf", "log", "--proof", "a.drat").stdout
