"""A real solver's log that says UNSAT, but not of the formula that it is decoded with."""

import subprocess

import pytest
from programs import require

from calsynth import Choices, InputError, Question, decode, export, load_puzzle

BOARD = load_puzzle("m3-d9-w4")
TOO_FEW, ENOUGH = Question(BOARD, 2), Question(BOARD, 4)


def log_of(path, program, *flags):
    log = path.with_suffix(".log")
    log.write_bytes(subprocess.run([require(program), *flags, path], capture_output=True).stdout)
    return log


@pytest.mark.parametrize(("program", "name"), [("minisat", "two.cnf"), ("cadical", "two.icnf")])
@pytest.mark.parametrize("encoding", ["motions", "catalogue"])
def test_the_log_of_another_formula_is_refused(tmp_path, program, name, encoding):
    export(TOO_FEW, tmp_path / name, Choices(encoding="motions"))
    export(ENOUGH, tmp_path / "four.cnf", Choices(encoding=encoding))
    log = log_of(tmp_path / name, program)
    assert decode(tmp_path / name, log).status == "none"
    with pytest.raises(InputError, match="belongs to another formula"):
        decode(tmp_path / "four.cnf", log)


def test_a_run_under_a_bound_on_the_cost_gives_no_optimum(tmp_path):
    export(Question(BOARD, 3, maximize=True), path := tmp_path / "three.wcnf", format="wcnf-old")
    with pytest.raises(InputError, match="solves a target"):
        decode(path, log_of(path, "clasp", "--opt-mode=opt,5"))
