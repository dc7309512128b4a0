import json
import os
import random
import zipfile
from dataclasses import replace

import pytest

from calsynth import (
    CalsynthError,
    InputError,
    Options,
    Question,
    check_proof,
    decode,
    export,
    load_puzzle,
    prove,
    register_encoding,
    synthesize,
)
from calsynth.bounds.checking import check_refutation
from calsynth.bounds.proof_files import load_refutations, save_refutations
from calsynth.bounds.proving import _refute
from calsynth.encodings.choices import Choices
from calsynth.encodings.encoding import ENCODINGS
from calsynth.testing.brute_force import answering_sets, random_puzzle

ALONE = Options(encoding="motions", method="cegar", jobs=1)
BOARD = "Jan Feb Mar *\n* * * *\n1 2 3 4\n"


def impossible_question(cells=12):
    questions = (Question(random_puzzle(seed, cells, groups=(3, 3)), 2) for seed in range(50))
    return next(question for question in questions if not answering_sets(question))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("proof") / "none.zip"
    prove(synthesize(impossible_question(), replace(ALONE, guidance=False)), path)
    return path


@pytest.mark.parametrize(
    "how",
    [
        {"encoding": "catalogue"},
        {"encoding": "catalogue", "method": "cuts"},
        {"encoding": "grid"},
        {"connectivity": "cuts"},
        {"backend": "cpsat"},
    ],
    ids=str,
)
def test_any_none_becomes_a_checked_proof(tmp_path, how):
    question, options = impossible_question(cells=9), replace(ALONE, **how)
    answer = prove(synthesize(question, options), tmp_path / "p", options)
    (verdict,) = check_proof(tmp_path / "p")
    assert answer.evidence.kind == "checked proof"
    assert verdict.valid and verdict.evidence == answer.evidence and verdict.evidence.scope == question.describe()


@pytest.mark.parametrize("sizes", [{"min_size": 6}, {"max_size": 4}])
def test_a_none_by_area_can_be_proved_too(tmp_path, sizes):
    answer = synthesize(replace(impossible_question(), **sizes), ALONE)
    assert prove(answer, tmp_path / "p").evidence.kind == "checked proof"


def test_the_evidence_counts_the_reference(tmp_path):
    """Any one target has a set, so a refutation rests on two at least, though only one was added."""
    answer = synthesize(Question(load_puzzle(), 2, required=("Jun 13", "Oct 11")), replace(ALONE, guidance=False))
    assert len(answer.refuted.positions) == 1
    assert "2 of the targets" in answer.evidence.detail
    assert "2 of the targets" in prove(answer, tmp_path / "p").evidence.detail


def test_a_corrupted_proof_is_refused(saved):
    (refutation,) = load_refutations(saved)
    assert check_refutation(replace(refutation, proof=b"0\n")).problems[0] == "step 1: its clause does not follow"
    start = b"".join(refutation.proof.splitlines(keepends=True)[:3])
    assert "without a contradiction" in check_refutation(replace(refutation, proof=start)).problems[0]


def test_a_proof_of_another_formula_is_refused(saved):
    (refutation,) = load_refutations(saved)
    for other in {"question": replace(refutation.question, pieces=9)}, {"targets": ()}:
        verdict = check_refutation(replace(refutation, **other))
        assert not verdict.evidence
        assert "made for another formula" in verdict.problems[0]


@pytest.mark.parametrize(
    ("part", "edits"),
    [
        ("question", {"pieces": 4}),
        ("question", {"min_size": 5}),
        ("question", {"max_size": 6}),
        ("question", {"fit": True}),
        ("question", {"relabel": True}),
        ("question", {"maximize": True}),
        ("question", {"required": ["a0 b0"]}),
        ("puzzle", {"flip": False}),
        ("puzzle", {"grid": "hex"}),
        ("choices", {"encoding": "grid"}),
        ("choices", {"version": 99}),
        ("choices", {"at_most_one": "pairwise"}),
        ("claim", {"targets": []}),
        ("claim", {"formula_sha256": "0"}),
    ],
    ids=str,
)
def test_each_claim_edited_is_refused_or_said_to_be_unchecked(saved, tmp_path, part, edits):
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / "p", "w") as new:
        (claim,) = (record := json.loads(old.read("claims.json")))["claims"]
        {"claim": claim, "puzzle": claim["question"]["puzzle"], **claim}[part].update(edits)
        new.writestr("claims.json", json.dumps(record))
        new.writestr("1.drat", old.read("1.drat"))
    try:
        (verdict,) = check_proof(tmp_path / "p")
    except InputError:
        assert "formula_sha256" not in edits
    else:
        assert "formula_sha256" in verdict.unchecked[0] if "formula_sha256" in edits else verdict.problems


def test_the_evidence_warns_of_a_plug_in_encoding(tmp_path, saved):
    class Lossy(ENCODINGS["catalogue"]):
        def design(self):
            self.builder.clause([])
            return super().design()

    register_encoding("lossy", Lossy)
    try:
        question, options = Question(random_puzzle(1, cells=9), 4), replace(ALONE, encoding="lossy", refine="dates")
        export(question, tmp_path / "f.cnf", Choices(encoding="lossy"))
        (tmp_path / "out").write_text("s UNSATISFIABLE")
        (tmp_path / "drat").write_text("0")
        evidence = [
            prove(synthesize(question, options), tmp_path / "p", options).evidence,
            check_proof(tmp_path / "p")[0].evidence,
            decode(tmp_path / "f.cnf", tmp_path / "out").evidence,
            decode(tmp_path / "f.cnf", proof=tmp_path / "drat").evidence,
        ]
    finally:
        del ENCODINGS.registered["lossy"]
    assert answering_sets(question)
    assert all("only if the plug-in encoding 'lossy' loses no set" in each.detail for each in evidence)
    assert "rests on that encoding" in check_proof(saved)[0].evidence.detail


def test_a_sound_proof_over_a_palette_is_refused():
    question = impossible_question()
    with pytest.raises(CalsynthError, match="covers only sets with the best 1 shapes"):
        _refute(question, Choices(palette=1), question.required)


def test_a_target_that_the_question_does_not_require_is_refused(saved):
    (refutation,) = load_refutations(saved)
    question = replace(refutation.question, required=tuple(set(refutation.question.required) - {*refutation.targets}))
    with pytest.raises(InputError, match="not required"):
        check_refutation(replace(refutation, question=question))


def test_a_none_that_rests_on_forbidden_targets_has_no_proof(tmp_path):
    puzzle = random_puzzle(0, cells=7)
    answer = synthesize(Question(puzzle, puzzle.area, forbidden=puzzle.targets[:1]), ALONE)
    with pytest.raises(CalsynthError, match="rests on the forbidden"):
        prove(answer, tmp_path / "p", ALONE)
    assert not os.listdir(tmp_path)


def test_damaged_files_are_bad_input(saved, tmp_path):
    dice, whole, path = random.Random(0), saved.read_bytes(), tmp_path / "p"
    for _ in range(300):
        data = bytearray(whole)
        data[dice.choice([dice.randrange(60), dice.randrange(len(data)), -dice.randrange(1, 140)])] ^= dice.randint(
            1, 255
        )
        path.write_bytes(data)
        try:
            assert load_refutations(path) == load_refutations(saved)
        except InputError:
            continue
    for claims, complaint in (
        ({"format": 99, "kind": "proofs"}, "version 99"),
        ({"format": 1, "claims": []}, "one or more"),
    ):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("claims.json", json.dumps(claims))
        with pytest.raises(InputError, match=complaint):
            load_refutations(path)


@pytest.mark.parametrize(
    ("trim_says", "cake_says", "outcome"),
    [
        (r"c\rs VERIFIED", None, "calsynth's checker and drat-trim accepted"),
        ("s VERIFIED", "s VERIFIED UNSAT", "and drat-trim and cake_lpr accepted"),
        ("s NOT VERIFIED", None, "drat-trim refuses"),
        ("s VERIFIED", "c Checking failed at line: 1. >&2", "cake_lpr refuses"),
        ("s VERIFIED", "no heap >&2", "and drat-trim (cake_lpr gave no verdict: 'no heap') accepted"),
        ("", None, "checker (drat-trim gave no verdict) accepted"),
    ],
)
def test_outside_checkers_must_agree(saved, tmp_path, monkeypatch, trim_says, cake_says, outcome):
    """With mocks: neither program is packaged."""
    scripts = {"drat-trim": f'[ -s "$2" ] || exit; [ "$3" = -L ] && echo 1 > "$4"; printf "{trim_says}\\n"; exit 1'}
    if cake_says:
        scripts["cake_lpr"] = f'[ -s "$2" ] && echo {cake_says}'
    for name, script in scripts.items():
        (tmp_path / name).write_text(f'#!/bin/sh\nread p cnf rest < "$1"; [ $cnf = cnf ] || exit\n{script}\n')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    (verdict,) = check_proof(saved)
    assert outcome in str(verdict.evidence or verdict.problems[0])


def test_commands(calsynth, tmp_path):
    (tmp_path / "board.txt").write_text(BOARD)
    synth = ("synth", "--puzzle", "board.txt", "--jobs", 1, "--json", "--proof", "p.zip")
    result = calsynth(*synth, "--pieces", 2, "--encoding", "motions")
    assert (result.returncode, result.json["evidence"]["kind"]) == (1, "checked proof")
    assert calsynth("verify", "p.zip").returncode == 0
    (refutation,) = load_refutations(tmp_path / "p.zip")
    save_refutations([refutation, replace(refutation, proof=b"")], tmp_path / "p.zip")
    result = calsynth("verify", "p.zip", "--json")
    assert (result.returncode, result.json["valid"]) == (1, False)

    result = calsynth(*synth, "--pieces", 2, "--dates", "Jan 1", "--forbid", "Feb 2, Mar 3")
    verdicts = check_proof(tmp_path / "p.zip")
    questions = [refutation.question for refutation in load_refutations(tmp_path / "p.zip")]
    assert [verdict.evidence.scope for verdict in verdicts] == [question.describe() for question in questions]
    assert [question.required for question in questions] == [("Feb 2",), ("Mar 3",)]
    assert list(map(str, questions[0].keep)) == result.json["pieces"]
