import subprocess
import sys

import pytest
from programs import require

from calsynth import CalsynthError, InputError, decode, export, load_set, write_suite
from calsynth.encodings.palette import palette_for
from calsynth.model.shapes import canonical_set
from calsynth.studies import suite
from calsynth.studies.ladder import known_optimum, known_status
from calsynth.studies.suite import GRADES, MANIFEST, checksum, suite_instances
from calsynth.synth.certify import certify_in_time

INSTANCES = suite_instances()
CHECKED_IN = [instance for instance in INSTANCES if MANIFEST.with_name(f"{instance.file}.xz").exists()]


def each(instances):
    return pytest.mark.parametrize("instance", instances, ids=lambda instance: instance.name)


def test_the_manifest_is_complete():
    assert len({instance.sha256 for instance in INSTANCES}) == len(INSTANCES) >= 20
    assert {instance.grade for instance in INSTANCES} == set(GRADES)
    assert {instance.status for instance in CHECKED_IN} == {"sat", "unsat"}
    for instance in INSTANCES:
        assert instance.asked() and instance.known and instance.clauses
        assert (instance.status == "open") == (instance.grade == "open")
        assert instance.grade != "minutes" or 60 <= instance.cadical_seconds <= 3600
        assert instance.grade == "seconds" or "solver's word" not in instance.known


@pytest.mark.parametrize("family", ["sat", "qbf"])
def test_no_fixed_answer_settles_a_whole_family(family):
    assert {instance.status for instance in suite_instances([family])} == {"sat", "unsat"}


def test_an_instance_may_be_named_by_its_file():
    assert suite_instances([INSTANCES[0].file]) == INSTANCES[:1]


def test_the_sat_family_meets_the_competitions_rules():
    grades = [instance.grade for instance in suite_instances(["sat"])]
    assert len(grades) >= 20 and 2 * grades.count("minutes") >= len(grades)


@each([instance for instance in INSTANCES if instance.status == "sat" and instance.optimum is None])
def test_witnesses(instance):
    question, puzzle = instance.asked(), instance.asked().puzzle
    pieces = canonical_set(load_set(instance.witness, puzzle.grid), puzzle.grid, puzzle.flip)
    assert certify_in_time(question, pieces, "manifest").status == "found"
    if instance.encoded().palette:
        assert set(pieces) <= set(palette_for(question, instance.encoded()).copies)


@each(CHECKED_IN)
def test_checked_in_files_have_their_checksum_and_status(instance, tmp_path):
    path = MANIFEST.with_name(f"{instance.file}.xz")
    assert checksum(path) == instance.sha256
    (tmp_path / "out").write_bytes(subprocess.run([require("cadical"), "-q", path], capture_output=True).stdout)
    assert decode(path, tmp_path / "out").status == {"sat": "found", "unsat": "none"}[instance.status]


def test_the_encodings_still_give_the_checksums(tmp_path):
    """If this fails after a deliberate change, run benchmarks/grade_suite.py."""
    names = [instance.name for instance in CHECKED_IN]
    paths = write_suite(tmp_path / "new", names, compress="gz")
    assert [checksum(path) for path in paths] == [instance.sha256 for instance in CHECKED_IN]
    written = [path.stat().st_ino for path in paths]
    assert [path.stat().st_ino for path in write_suite(tmp_path / "new", names, compress="gz")] == written


def test_the_families_agree_with_the_ladder():
    for instance in suite_instances(["sat", "maxsat", "qbf"]):
        question = instance.asked()
        assert instance.optimum == known_optimum(question)
        if known := known_status(question):
            assert instance.status == {"found": "sat", "none": "unsat"}[known]
        else:
            assert instance.family != "sat"


@pytest.mark.parametrize(
    ("name", "suffix", "solver"),
    [
        ("m3-d9-w4-sat-3-motions", "cnf", ["cadical", "-q"]),
        ("m3-d9-w4-maxsat-2-catalogue", "wcnf", [sys.executable, "-m", "pysat.examples.rc2", "-vv"]),
        ("m3-d9-w4-qbf-2-motions", "qdimacs", ["depqbf", "--qdo"]),
        ("m4-d13-w5-sat-4-catalogue", "opb", ["clasp"]),
    ],
    ids=["cadical", "rc2", "depqbf", "clasp"],
)
def test_a_real_solver_settles_an_easy_member_of_each_family(tmp_path, name, suffix, solver):
    (instance,) = suite_instances([name])
    if suffix == "opb":
        export(instance.asked(), path := tmp_path / "f.opb", instance.encoded())
    else:
        (path,) = write_suite(tmp_path, [name])
    (tmp_path / "out").write_bytes(subprocess.run([require(solver[0]), *solver[1:], path], capture_output=True).stdout)
    answer = decode(path, tmp_path / "out")
    assert (answer.status, answer.value) == ({"sat": "found", "unsat": "none"}[instance.status], instance.optimum)


def test_a_family_comes_with_its_description(tmp_path, monkeypatch):
    easy = [instance for instance in suite_instances(["qbf"]) if instance.name.startswith("m3-d9-w4")]
    monkeypatch.setattr(suite, "suite_instances", lambda names: easy)
    paths = write_suite(tmp_path, ["qbf"])
    description = (tmp_path / "qbf-description.md").read_text("utf-8")
    assert "DepQBF" in description and len(paths) > 1 and all(path.name in description for path in paths)


def test_a_wrong_checksum_or_name_is_an_error(tmp_path, monkeypatch):
    smallest = min(INSTANCES, key=lambda instance: instance.clauses)
    (tmp_path / "manifest.json").write_text(MANIFEST.read_text().replace(smallest.sha256, "0" * 64))
    monkeypatch.setattr(suite, "MANIFEST", tmp_path / "manifest.json")
    with pytest.raises(CalsynthError, match="checksum"):
        write_suite(tmp_path, [smallest.name])
    with pytest.raises(InputError, match="did you mean 'seconds'"):
        write_suite(tmp_path, ["second"])
