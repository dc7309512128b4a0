"""A solver program drives CEGAR."""

import contextlib
import itertools
import time

import psutil
import pytest
from programs import require

from calsynth import InputError, Options, Question, synthesize
from calsynth.backends.outside import OutsideSolver
from calsynth.testing.brute_force import answering_sets, random_puzzle

PUZZLE = random_puzzle(1, cells=9)


def answer(solver, pieces=4, **options):
    return synthesize(Question(PUZZLE, pieces), Options(solver=str(solver), fallback=False, jobs=1, **options))


@pytest.fixture
def impostor(tmp_path):
    """A program that solves the formula with which it is tried out, and then does as it is told."""

    def write(then):
        path = tmp_path / "my solver"
        path.write_text(f'#!/bin/sh\nif grep -q "^p cnf 2 2" "$1"; then echo SAT; echo -1 2 0; else {then}; fi\n')
        path.chmod(0o755)
        return path

    return write


@pytest.mark.parametrize("solver", ["cadical", "minisat", "clasp", "cadical --quiet --unsat"])
def test_programs_agree_with_brute_force(solver):
    require(solver.split()[0])
    assert answer(solver).pieces in answering_sets(Question(PUZZLE, 4))
    none = answer(solver, 2, encoding="motions")
    assert (none.status, none.evidence.kind) == ("none", "solver's word") and solver in none.evidence.detail


def test_conflicts_that_nobody_counted_are_not_zero():
    question, rounds = Question(PUZZLE, 4), []
    outside = synthesize(question, Options(solver=require("cadical"), method="cegar", jobs=1), trace=rounds.append)
    assert outside.stats["conflicts"] is None and {each.conflicts for each in rounds} == {None}
    assert synthesize(question, Options(method="cegar", jobs=1)).stats["conflicts"] >= 0


def test_a_result_file_of_literals_alone(tmp_path):
    """As Glucose 4.2.1 writes it."""
    program = tmp_path / "glucose"
    program.write_text(
        f'#!/bin/sh\n{require("cadical")} "$1" | sed -n "s/^v //p" > "${{2:-/dev/null}}"; echo s SATISFIABLE'
    )
    program.chmod(0o755)
    solver = OutsideSolver([str(program)], "pairwise")
    solver.builder.clause([solver.builder.fresh()])
    assert solver.solve().status == "sat"


@pytest.mark.parametrize("program", ["cadical", "clasp"])
def test_a_small_effort_grows_until_it_is_enough(program):
    solver = OutsideSolver([require(program)], "pairwise")
    sits = solver.builder.block("pigeon", itertools.product(range(8), range(7)))
    for number in range(8):
        solver.builder.clause([sits[number, hole] for hole in range(7)])
    for hole in range(7):
        solver.builder.at_most_one([sits[pigeon, hole] for pigeon in range(8)])
    statuses = [solver.solve(effort=200).status for _ in range(6)]
    assert (statuses[0], statuses[-1]) == ("unknown", "unsat")


@pytest.mark.parametrize(("solver", "message"), [("true", "does not act as a SAT solver"), ("no-such", "on PATH")])
def test_what_is_no_solver_is_bad_input(solver, message):
    with pytest.raises(InputError, match=message):
        answer(solver)


@pytest.mark.parametrize(
    ("then", "message"),
    [
        ("echo SAT; echo 0", "does not satisfy clause"),
        ("kill -9 $$", "signal 9"),
        ("echo s UNKNOWN", "gave up"),
        ("echo s UNSATISFIABLE; kill -9 $$", "signal 9"),
        ("echo licence expired >&2; exit 1", "licence expired"),
    ],
)
def test_a_failing_solver_leaves_the_question_open(impostor, then, message):
    failed = answer(impostor(then))
    assert failed.status == "unknown" and message in failed.error


def test_ctrl_c_ends_the_program(impostor, tmp_path):
    started, pid = [], tmp_path / "pid"

    def interrupt(figures):
        if pid.exists() and pid.read_text():
            started.append(psutil.Process(int(pid.read_text())))
            raise KeyboardInterrupt

    options = Options(solver=str(impostor(f"echo $$ > {pid}; exec sleep 600")), fallback=False, time_limit=60)
    assert synthesize(Question(PUZZLE, 4), options, progress=interrupt).interrupted
    deadline = time.monotonic() + 30
    with contextlib.suppress(psutil.NoSuchProcess):
        while started[0].status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)
