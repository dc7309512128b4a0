"""The guide's example, installed as a package would install it; and encodings that are wrong."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from brute_force import random_puzzle

from calsynth import Encoding, InputError, Options, Question, register_encoding, synthesize
from calsynth.encodings import encoding
from calsynth.encodings.catalogue import Catalogue

ROOT = Path(__file__).parents[2]
PUZZLE = random_puzzle(1, cells=8)


@pytest.fixture(autouse=True)
def forget_registrations(monkeypatch):
    monkeypatch.setattr(encoding.ENCODINGS, "registered", {})


@pytest.fixture
def installed(tmp_path, monkeypatch):
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/plugins.md").read_text(), re.DOTALL)[1]
    (tmp_path / "my_package.py").write_text(example)
    (record := tmp_path / "my_package-1.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: my-package\nVersion: 1\n")
    (record / "entry_points.txt").write_text("[calsynth.encodings]\ndirect = my_package:Direct\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_the_example_conforms(installed):
    command = [sys.executable, "-m", "pytest", "-q", Path(__file__).with_name("test_conformance.py"), "-k", "direct"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0 and "passed" in result.stdout, result.stdout


def test_the_example_works_in_every_command(installed, calsynth, tmp_path):
    flags = ["--pieces", 10, "--dates", "Aug 17", "--encoding", "direct", "--json"]
    assert calsynth("synth", *flags, "--no-fallback").json["found_by"] == "cegar"
    assert '"found"' in calsynth("compare", *flags, "--backend", "cnf", "--jobs", 1).stdout
    assert calsynth("export", *flags, "--max-size", 5, "--palette", 1, "-o", "f.cnf").returncode == 0
    assert "direct" in (tmp_path / "f.cnf").read_text()


def test_a_plug_in_that_cannot_be_loaded_is_named(installed, calsynth, tmp_path):
    (tmp_path / "my_package.py").write_text("import no_such_module")
    result = calsynth("synth", "--pieces", 7, "--encoding", "direct")
    assert result.returncode == 2 and "my_package:Direct" in result.stderr


@pytest.mark.parametrize(
    ("name", "wrong", "message"),
    [("grid", Catalogue, "built-in"), ("mine", dict, "subclass"), ("mine", Encoding, "design, pieces, solves")],
)
def test_bad_registrations(name, wrong, message):
    with pytest.raises(InputError, match=message):
        register_encoding(name, wrong)


class Careless(Catalogue):
    def solves(self, target, unless):
        pass


class Forgetful(Catalogue):
    def pieces(self, model):
        return super().pieces(model)[1:]


@pytest.mark.parametrize(("wrong", "message"), [(Careless, "does not solve"), (Forgetful, "1 pieces, not 2")])
def test_a_wrong_model_stops_the_search(wrong, message):
    register_encoding("wrong", wrong)
    answer = synthesize(Question(PUZZLE, 2), Options(encoding="wrong", fallback=False))
    assert answer.status == "unknown" and "encoding wrong" in answer.stats["error"] and message in answer.stats["error"]
