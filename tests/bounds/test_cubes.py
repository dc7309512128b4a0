"""Cube-and-conquer: the cubes and their formulas lose no set, and a record is refused when a claim is edited."""

import json
import re
from dataclasses import replace

import pytest
from programs import require, require_lrat
from pysat.solvers import Solver

from calsynth import (
    CalsynthError,
    InputError,
    JobOptions,
    OutOfTime,
    Question,
    check_proof,
    load_puzzle,
    prove_by_cubes,
)
from calsynth.bounds.cube_formula import CubeFormula
from calsynth.bounds.cubes import Cubes, deals, rests
from calsynth.kernel.boards import board_of
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import CUBE, HEX, SQUARE
from calsynth.model.shapes import canonical_set
from calsynth.testing.brute_force import answering_sets, random_puzzle

ONE_JOB = JobOptions(jobs=1)
IMPOSSIBLE = Question(random_puzzle(3, 15, (3, 3)), 3)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("cubes") / "none.json"
    return path, prove_by_cubes(IMPOSSIBLE, path, ONE_JOB)


def models(formula):
    """The pieces of every model."""
    with Solver(bootstrap_with=[list(map(int, line.split()[:-1])) for line in formula.dimacs.lines.splitlines()]) as s:
        while s.solve():
            model = set(s.get_model())
            yield formula.pieces(model)
            s.add_clause([-literal for holds in formula.first for literal in holds.values() if literal in model])


@pytest.mark.parametrize(
    ("seed", "grid", "flip", "cells", "pieces", "rules"),
    [
        (1, SQUARE, True, 12, 3, {}),
        (1, SQUARE, False, 12, 4, {}),
        (0, SQUARE, True, 12, 3, {"min_size": 2, "max_size": 5}),
        (1, HEX, True, 11, 3, {}),
        (1, HEX, False, 11, 3, {}),
        (1, CUBE, False, 10, 4, {}),
    ],
)
def test_the_models_of_the_cubes_are_the_sets_of_brute_force(seed, grid, flip, cells, pieces, rules):
    puzzle = random_puzzle(seed, cells, (2, 2), grid, flip)
    question, found = Question(puzzle, pieces, **rules), set()
    cubes = Cubes(question)
    for shape, profiles in (cube for n in cubes.shard_numbers(UNLIMITED) for cube in cubes.cubes(n, UNLIMITED)):
        largest = board_of(puzzle).piece(shape)
        for profile in profiles:
            by_target = [deals(rests(puzzle, largest, target), profile) for target in puzzle.targets]
            sets = models(CubeFormula(puzzle, profile, by_target))
            found.update(canonical_set([largest, *others], grid, flip) for others in sets)
    assert found == answering_sets(question) != set()


def test_a_record_is_checked_by_refuting_its_cubes_again(saved):
    path, evidence = saved
    (whole,), (part,) = check_proof(path, options=ONE_JOB), check_proof(path, sample=1, options=ONE_JOB)
    assert (evidence.kind, whole.evidence, len(whole.unchecked)) == ("checked proof", evidence, 1)
    assert part.valid and part.in_part and not part.evidence and part.unchecked[0].startswith("the proofs of")


@pytest.mark.parametrize(("prover", "format"), [("cadical", "DRAT"), ("cadical --lrat -q", "LRAT")])
def test_a_program_streams_its_proofs(saved, prover, format):
    require_lrat() if format == "LRAT" else require("cadical")
    (verdict,) = check_proof(saved[0], prover=prover, options=ONE_JOB)
    assert f"{format} refutation of each" in verdict.evidence.detail and "hashes" in verdict.unchecked[-1]


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("echo s UNSATISFIABLE", "proof is refused"),
        ("echo s UNKNOWN", "proof is refused"),
        ("echo s SATISFIABLE; echo v 1 0", "model is wrong"),
        ("echo no such flag >&2; exit 1", "exit code 1, 'no such flag'"),
    ],
)
def test_a_prover_is_not_believed(tmp_path, script, complaint):
    (tmp_path / "prover").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "prover").chmod(0o755)
    with pytest.raises(CalsynthError, match=complaint):
        prove_by_cubes(IMPOSSIBLE, tmp_path / "p", ONE_JOB, prover=str(tmp_path / "prover"))
    assert not (tmp_path / "p").exists()


def busiest(record):
    return max(record["shards"].values(), key=lambda row: row[1])


@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        (lambda record: record["question"].update(pieces=5), "problem"),
        (lambda record: record["question"].update(required=["a0 b0"]), "problem"),
        (lambda record: record["question"]["puzzle"].update(flip=False), "problem"),
        (lambda record: record.update(largest=[6, 6]), "problem"),
        (lambda record: record["shards"].popitem(), "problem"),
        (lambda record: record["shards"].update({"99000": [0, 0, 0, ""]}), "problem"),
        (lambda record: busiest(record).__setitem__(0, 999), "problem"),
        (lambda record: busiest(record).__setitem__(1, 0), "problem"),
        (lambda record: busiest(record).__setitem__(2, 1), "steps"),
        (lambda record: busiest(record).__setitem__(3, "0"), "hashes"),
        (lambda record: record.update(detail="cake_lpr accepted it"), "detail"),
        (lambda record: record["provenance"].update(solver="false"), "prover"),
        (lambda record: record.update(cpu_seconds=10**9), "CPU time"),
    ],
)
def test_each_claim_edited_is_refused_or_said_to_be_unchecked(saved, tmp_path, edit, outcome):
    edit(record := json.loads(saved[0].read_text()))
    (tmp_path / "p").write_text(json.dumps(record))
    (verdict,) = check_proof(tmp_path / "p", options=ONE_JOB)
    assert verdict.problems if outcome == "problem" else outcome in " ".join(verdict.unchecked)
    assert verdict.evidence in (None, saved[1])


@pytest.mark.parametrize(("text", "complaint"), [('{"format": 1}', "not a result"), ("PK 2 0", "not a whole proof")])
def test_other_files_are_bad_input(tmp_path, text, complaint):
    (tmp_path / "p").write_text(text)
    with pytest.raises(InputError, match=complaint):
        check_proof(tmp_path / "p")


def test_a_question_with_an_answer_has_no_proof(tmp_path):
    with pytest.raises(InputError, match="heeds only sizes"):
        prove_by_cubes(replace(IMPOSSIBLE, pieces=5), tmp_path / "p", ONE_JOB)


def test_it_resumes_from_its_ledger(saved, tmp_path):
    options = replace(ONE_JOB, ledger=tmp_path / "ledger")
    with pytest.raises(OutOfTime):
        prove_by_cubes(IMPOSSIBLE, tmp_path / "p", replace(options, time_limit=0))
    assert "has 6 to 20 cells" in prove_by_cubes(IMPOSSIBLE, tmp_path / "p", options, largest=(6, 20)).scope
    assert prove_by_cubes(IMPOSSIBLE, tmp_path / "p", options) == saved[1]
    assert prove_by_cubes(IMPOSSIBLE, tmp_path / "p", options, prover="false") == saved[1]
    assert json.loads((tmp_path / "p").read_text())["provenance"]["solver"] == "PySAT"


@pytest.mark.parametrize("sample", [None, 1])
def test_a_check_resumes_and_says_what_it_quotes(tmp_path, sample):
    prove_by_cubes(Question(load_puzzle("m3-d9-w4"), 3), path := tmp_path / "p", ONE_JOB)
    options = replace(ONE_JOB, ledger=tmp_path / "ledger")
    assert "ledger" not in str(check_proof(path, sample=sample, options=options)[0].checked)
    for _ in range(4):
        checked = str(check_proof(path, sample=sample, options=options, prover="false")[0].checked)
        assert re.search(r"by PySAT \((\d+) of \1 shards from the ledger", checked)


def test_the_ledger_of_a_proof_cannot_stand_in_for_its_check(tmp_path):
    options = replace(ONE_JOB, ledger=tmp_path / "ledger")
    prove_by_cubes(IMPOSSIBLE, tmp_path / "p", options)
    with pytest.raises(InputError, match="from other work"):
        check_proof(tmp_path / "p", options=options, prover="false")


def test_on_a_dask_cluster(saved, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as own:
        assert prove_by_cubes(IMPOSSIBLE, tmp_path / "p", JobOptions(scheduler=own.scheduler_address)) == saved[1]


def test_commands(calsynth, tmp_path):
    labels = {"a0": "Jan", "a1": "Feb", "a2": "Mar", "b0": "1", "b1": "2", "b2": "3"}
    (tmp_path / "board.txt").write_text(
        re.sub(r"[ab]\d", lambda label: labels[label[0]], IMPOSSIBLE.puzzle.board_text())
    )
    proved = calsynth("census", "--puzzle", "board.txt", "--pieces", 3, "--jobs", 1, "--proof", "p.json")
    assert proved.returncode == 1 and "Saved in p.json: checked proof" in proved.stdout
    assert calsynth("verify", "p.json", "--jobs", 1, "--json").json["valid"]
    sampled = calsynth("verify", "p.json", "--jobs", 1, "--sample", 0)
    assert sampled.returncode == 0 and sampled.stdout.startswith("valid in part")
