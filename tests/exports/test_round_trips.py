"""export → an outside solver → decode → verify, against brute force."""

import gzip
import re
import subprocess
from dataclasses import replace

import pytest
from programs import require, require_lrat

from calsynth import Choices, InputError, Question, decode, export, load_puzzle, other_unsolved
from calsynth.testing.brute_force import answering_sets, random_puzzle, targets_by_set

ENCODINGS = ("catalogue", "motions", "grid")
PUZZLE = random_puzzle(1, cells=9)
SOLVABLE = Question(PUZZLE, 4)
UNSOLVABLE = Question(PUZZLE, 2)


def run(program, formula, *flags):
    result = formula.with_name(f"{formula.name}.out")
    if require(program) == "minisat":
        subprocess.run([program, formula, result], capture_output=True, timeout=60)
    else:
        result.write_bytes(subprocess.run([program, *flags, formula], capture_output=True, timeout=60).stdout)
    return result


def solved(program, path, question, choices=None, *flags, **options):
    export(question, path, choices, **options)
    return decode(path, run(program, path, *flags))


def most_targets(question):
    return max(len(targets.intersection(question.required)) for targets in targets_by_set(question).values())


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("program", ["cadical", "minisat", "clasp"])
def test_cnf(tmp_path, program, encoding):
    found = solved(program, tmp_path / "f.cnf", SOLVABLE, Choices(encoding=encoding))
    assert found.status == "found" and found.pieces in answering_sets(SOLVABLE)
    none = solved(program, tmp_path / "f.cnf", UNSOLVABLE, Choices(encoding=encoding))
    assert not answering_sets(UNSOLVABLE)
    assert (none.status, none.evidence.kind, none.evidence.scope) == ("none", "solver's word", UNSOLVABLE.describe())


@pytest.mark.parametrize("name", ["f.cnf.gz", "f.cnf.xz", "f.icnf"])
def test_compressed_files_and_cubes(tmp_path, name):
    assert solved("cadical", tmp_path / name, SOLVABLE).status == "found"
    assert solved("cadical", tmp_path / name, UNSOLVABLE).status == "none"


def test_a_cube_that_is_left_open_settles_nothing(tmp_path):
    export(UNSOLVABLE, tmp_path / "f.icnf", Choices(encoding="motions"), cubes=2)
    for log in "s UNSATISFIABLE\nc UNKNOWN\n", "s UNSATISFIABLE\n":
        (tmp_path / "out").write_text(log)
        answer = decode(tmp_path / "f.icnf", tmp_path / "out")
        assert answer.status == "unknown" and "1 of the 2 cubes" in answer.note


@pytest.mark.parametrize("flags", [[], ["--no-binary"], ["--lrat"], ["--lrat", "--no-binary"]], ids=str)
def test_a_proof_against_two_pieces_on_the_real_board(tmp_path, flags):
    require_lrat() if "--lrat" in flags else require("cadical")
    question = Question(load_puzzle(), 2, required=("Jun 13", "Oct 11"))
    own, other, proof = tmp_path / "own.cnf", tmp_path / "other.cnf", tmp_path / "proof"
    export(question, own, Choices(encoding="motions"))
    export(replace(question, required=("Jun 14", "Oct 11")), other, Choices(encoding="motions"))
    subprocess.run(["cadical", *flags, own, proof], capture_output=True)
    answer = decode(own, proof=proof)
    assert (answer.status, answer.evidence.kind, answer.evidence.scope) == (
        "none",
        "checked proof",
        question.describe(),
    )
    with pytest.raises(InputError, match="does not refute"):
        decode(other, proof=proof)
    proof.write_bytes(proof.read_bytes()[: proof.stat().st_size // 2])
    with pytest.raises(InputError, match=r"breaks off|without a contradiction|malformed"):
        decode(own, proof=proof)


def test_a_proof_through_a_pipe(calsynth_process, tmp_path):
    export(UNSOLVABLE, tmp_path / "f.cnf", Choices(encoding="motions"))
    subprocess.run([require("cadical"), "f.cnf", "proof"], cwd=tmp_path, capture_output=True)
    (tmp_path / "proof.gz").write_bytes(gzip.compress((tmp_path / "proof").read_bytes()))
    with subprocess.Popen(["cat", "proof.gz"], cwd=tmp_path, stdout=subprocess.PIPE) as cat:
        decoded = calsynth_process("decode", "f.cnf", "--proof", "-", "--json", stdin=cat.stdout)
    assert (decoded.returncode, decoded.json["evidence"]["kind"]) == (1, "checked proof")


def test_a_proof_over_a_palette_settles_nothing(tmp_path):
    export(UNSOLVABLE, tmp_path / "f.cnf", Choices(palette=1))
    subprocess.run([require("cadical"), "f.cnf", "proof"], cwd=tmp_path, capture_output=True)
    assert decode(tmp_path / "f.cnf", proof=tmp_path / "proof").status == "unknown"


def test_unsat_over_a_palette_settles_nothing(tmp_path):
    answer = solved("cadical", tmp_path / "f.cnf", UNSOLVABLE, Choices(palette=1))
    assert answer.status == "unknown" and "best 1 shapes" in answer.note


def test_fitting_and_relabelling(tmp_path):
    assert solved("cadical", tmp_path / "f.cnf", Question(PUZZLE, 1, 3, 3, fit=True)).pieces[0].size == 3
    assert solved("cadical", tmp_path / "f.cnf", replace(SOLVABLE, relabel=True)).relabelled


def test_the_other_targets_that_a_set_fails(tmp_path):
    answer = solved("cadical", tmp_path / "f.cnf", replace(UNSOLVABLE, required=PUZZLE.targets[:1]))
    assert set(other_unsolved(answer)) == set(PUZZLE.targets) - targets_by_set(UNSOLVABLE)[answer.pieces] != set()


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_old_wcnf(tmp_path, encoding):
    answer = solved("clasp", tmp_path / "f.wcnf", UNSOLVABLE, Choices(encoding=encoding), format="wcnf-old")
    assert answer.optimal and answer.value == most_targets(UNSOLVABLE) < len(PUZZLE.targets)
    assert answer.evidence.kind == "solver's word"


def test_an_optimum_over_a_palette_is_not_optimal(tmp_path):
    answer = solved("clasp", tmp_path / "f.wcnf", UNSOLVABLE, Choices(palette=1), format="wcnf-old")
    assert (answer.status, answer.optimal, answer.upper_bound) == ("found", False, len(PUZZLE.targets))
    assert answer.stats["palette_upper_bound"] == answer.value


def test_new_wcnf(tmp_path):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    path, result = tmp_path / "f.wcnf", tmp_path / "out"
    export(UNSOLVABLE, path)
    with RC2(WCNF(from_file=str(path))) as solver:
        bits, cost = "".join(str(int(literal > 0)) for literal in solver.compute()), solver.cost
    result.write_text(f"o {cost}\ns OPTIMUM FOUND\nv {bits}\n")
    assert decode(path, result).upper_bound == most_targets(UNSOLVABLE)
    result.write_text(f"o {cost}\ns SATISFIABLE\nv {bits}\n")
    assert not decode(path, result).optimal
    result.write_text(f"o {cost - 1}\ns OPTIMUM FOUND\nv {bits}\n")
    with pytest.raises(InputError, match="last cost"):
        decode(path, result)


@pytest.mark.parametrize("encoding", ENCODINGS[:2])
def test_cpsat(tmp_path, encoding):
    from ortools.sat.python import cp_model

    def answer(question, seconds=60):
        export(question, tmp_path / "m.pb.txt", Choices(encoding=encoding))
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        assert model.proto.parse_text_format((tmp_path / "m.pb.txt").read_text())
        solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
        solver.parameters.max_time_in_seconds = seconds
        solver.solve(model)
        (tmp_path / "out").write_text(str(solver.response_proto))
        return decode(tmp_path / "m.pb.txt", tmp_path / "out")

    assert answer(UNSOLVABLE).status == "none"
    assert answer(SOLVABLE, seconds=0).status == "unknown"
    best = answer(replace(UNSOLVABLE, maximize=True))
    assert best.optimal and best.value == most_targets(UNSOLVABLE)
    assert answer(SOLVABLE).pieces in answering_sets(SOLVABLE)
    with pytest.raises(InputError, match="another formula"):
        (tmp_path / "out").write_text((tmp_path / "out").read_text().replace("solution: 1", "solution: 0"))
        decode(tmp_path / "m.pb.txt", tmp_path / "out")


@pytest.mark.parametrize("program", ["cadical", "minisat", "clasp"])
def test_models_that_are_truncated_or_foreign(tmp_path, program):
    own, other = tmp_path / "own.cnf", tmp_path / "other.cnf"
    export(SOLVABLE, own)
    export(replace(SOLVABLE, required=PUZZLE.targets[:2]), other)
    for formula, solved_formula in (own, other), (other, own):
        with pytest.raises(InputError, match="another formula"):
            decode(formula, run(program, solved_formula))
    result = run(program, own)
    text = result.read_text()
    result.write_text(text[: text.rindex(" 0\n") - 200] if program == "minisat" else text[: text.rindex("\nv ") - 20])
    with pytest.raises(InputError, match="truncated"):
        decode(own, result)


def test_the_unsat_of_another_formula(tmp_path):
    export(SOLVABLE, tmp_path / "own.cnf")
    export(UNSOLVABLE, tmp_path / "other.cnf")
    with pytest.raises(InputError, match="another formula"):
        decode(tmp_path / "own.cnf", run("cadical", tmp_path / "other.cnf"))


def test_the_command_line_on_the_real_board(calsynth, calsynth_process, tmp_path):
    question = "--pieces", 7, "--dates", "Aug 17", "--min-size", 5, "--max-size", 6, "--palette", 3
    assert "NOT mean" in calsynth("export", *question, "-o", "f.cnf").stdout
    decoded = calsynth("decode", "f.cnf", run("cadical", tmp_path / "f.cnf"), "--json", "-o", "set.json")
    assert (decoded.returncode, decoded.json["status"], list(decoded.json["tilings"])) == (0, "found", ["Aug 17"])
    assert "Aug 17" not in decoded.json["other_unsolved"]
    assert calsynth("verify", "set.json", "--json").json["valid"]
    assert calsynth_process("decode", "f.cnf", "-", input="s UNSATISFIABLE\n").returncode == 3


def test_qdimacs(tmp_path):
    statuses = set()
    for required in PUZZLE.targets[1:]:
        question = Question(PUZZLE, 2, required=(required,), forbidden=PUZZLE.targets[:1])
        answer = solved("depqbf", tmp_path / "f.qdimacs", question, None, "--qdo")
        sets = answering_sets(question)
        assert answer.pieces in sets if sets else answer.status == "none"
        statuses.add(answer.status)
    assert statuses == {"found", "none"}


def test_a_gap_limit_gives_no_optimum(tmp_path):
    from ortools.sat.python import cp_model

    question = replace(UNSOLVABLE, maximize=True)
    export(question, tmp_path / "m.pb.txt")
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.proto.parse_text_format((tmp_path / "m.pb.txt").read_text())
    solver.parameters.num_workers, solver.parameters.catch_sigint_signal = 1, False
    solver.parameters.absolute_gap_limit = len(question.required)
    assert solver.solve(model) == cp_model.OPTIMAL and solver.best_objective_bound < solver.objective_value
    response = re.sub("best_objective_bound: .*", "", str(solver.response_proto))
    for bound in ("", f"best_objective_bound: {solver.objective_value - 1}"):
        (tmp_path / "out").write_text(f"{response}\n{bound}")
        answer = decode(tmp_path / "m.pb.txt", tmp_path / "out")
        assert (answer.optimal, answer.upper_bound, answer.evidence) == (False, len(question.required), None)
        assert "gap limit" in answer.note


def test_ctrl_c_while_cubes_are_made(in_process, tmp_path, monkeypatch):
    import pysolvers

    def interrupted(*arguments):
        raise pysolvers.error("Caught keyboard interrupt")

    monkeypatch.setattr("pysat.solvers.Minisat22.propagate", interrupted)
    result = in_process("export", "--pieces", 2, "--dates", "Jan 1", "--encoding", "motions", "-o", "f.icnf")
    assert result.returncode == 130 and not list(tmp_path.iterdir())
