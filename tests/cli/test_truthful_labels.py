"""What a command says of a run is what ran."""

import json

import pytest

BOARD = "--puzzle", "m3-d9-w4"
COMPARE = "compare", *BOARD, "--pieces", 2, "--encoding", "catalogue", "--backend", "cnf", "--jobs", 1
PLUG_INS = """
import numpy
from calsynth import Cut, Finding, Refiner, load_set

class Greedy(Refiner):
    def refine(self, candidate):
        return [Cut(candidate.pieces[:1])]

def odd_figures(question, options, budget):
    yield Finding("odd", load_set("# " * question.pieces), stats={"tried": numpy.int64(3), "seen": {1}})
"""


@pytest.mark.parametrize(
    "flags", ["--mode lazy --vary refine=dates,cuts", "--mode lazy --vary eager=on,off", "--vary encoding=grid"]
)
def test_two_flags_may_not_set_one_option_of_a_row(in_process, flags):
    result = in_process(*COMPARE, *flags.split())
    assert result.returncode == 2 and "give either" in result.stderr


def test_an_option_may_be_varied_in_two_flags(in_process):
    methods = in_process(*COMPARE, "--vary", "pick=first", "--vary", "pick=tight", "--json").json["methods"]
    assert [options["pick"] for options in methods.values()] == ["first", "tight"]


def test_the_caption_names_what_all_rows_share(in_process):
    printed = in_process(*COMPARE, "--eager", "--fallback", "--no-flip", "--distinct", "--dates", 3).stdout
    for phrase in "on 3 dates", "no two pieces alike", "not be flipped", "from the start", "With the fallback":
        assert phrase in printed


def test_a_solver_is_never_called_a_local_search(in_process):
    asked = "--pieces", 2, "--maximize", "--max-size", 5, "--max-box", "1x5"
    assert "Method: cegar, a search by a solver" in in_process("synth", *BOARD, *asked, "--method", "cegar").stdout


def test_generate_counts_the_runs_that_end_outside_a_range_of_tilings(in_process):
    asked = "generate", *BOARD, "--method", "merge", "--runs", 3, "--jobs", 1, "--tilings"
    assert "3 of the runs ended" in in_process(*asked, "1000-").stdout
    assert "rule broken" not in in_process(*asked, "1-1000").stdout


def test_a_set_that_turns_up_while_a_none_is_proved_is_the_answer(in_process, tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_INS)
    asked = "synth", *BOARD, "--pieces", 4, "--method", "cegar", "--refine", "mine.py:Greedy", "--jobs", 1
    assert in_process(*asked).returncode == 1
    proving = in_process(*asked, "--proof", "p.zip")
    assert proving.returncode == 0 and "the `none` is wrong" in proving.stderr


def test_a_plug_ins_figures_are_saved_whatever_their_type(in_process, tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_INS)
    in_process("synth", *BOARD, "--pieces", 10, "--method", "mine.py:odd_figures", "-o", "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["stats"] == {"tried": 3, "seen": "{1}"}


def test_a_board_with_moved_labels_does_not_pass_for_the_plain_one(in_process):
    asked = "synth", *BOARD, "--pieces", 4, "--forbid", "Feb 9", "--relabel", "--max-moved", 2, "--jobs", 1
    in_process(*asked, "-o", "one.json")
    in_process(*asked, "--count", 2, "-o", "two.json")
    lines = [("verify", name, "--forbid", "Feb 9") for name in ("one.json", "two.json:1")]
    for line in [*lines, ("census", "--puzzle", "one.json", "--pieces", 2, "--jobs", 1)]:
        assert "of m3-d9-w4 with 2 labels moved" in in_process(*line).stdout


def test_verify_names_the_claim_of_a_bound_without_a_set(in_process):
    in_process("bound", "fewest-pieces", *BOARD, "--min-size", 11, "-o", "none.json")
    assert in_process("verify", "none.json").stdout.startswith(
        "valid: no number of pieces will do, of 11 or more cells"
    )
