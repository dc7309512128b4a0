"""./run, in a copy of the checkout whose environment only records what it is asked to do. CI runs the real thing."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    for name in (
        "pyproject.toml",
        "CMakeLists.txt",
        "native/a.cpp",
        "src/a.py",
        "instances/a.toml",
        "results/census/a.json",
        ".venv/bin/pip",
    ):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch(0o755)
    (root / ".venv/bin/python").write_text('#!/bin/sh\necho "$PWD: $*" | tee -a "$(dirname "$0")/calls"\n')
    (root / ".venv/bin/python").chmod(0o755)
    shutil.copy(Path(__file__).parent.parent / "run", root)
    return root


def run(checkout, **environment):
    """The result, with the pip commands that were run."""
    calls = checkout / ".venv/bin/calls"
    calls.write_text("")
    environment = os.environ | {"CXX": "true", "PYTHON": "", "CALSYNTH_VENV": ""} | environment
    result = subprocess.run([checkout / "run", "solve"], cwd="/", env=environment, capture_output=True, text=True)
    result.pip = [
        line.split("version-check ")[1].split()[0] for line in calls.read_text().splitlines() if " pip " in line
    ]
    return result


def test_only_what_changed_is_installed_again(checkout):
    first = run(checkout)
    assert (first.stdout, first.pip) == ("/: -P -m calsynth solve\n", ["install", "wheel", "install", "install"])
    second = run(checkout)
    assert (second.stdout, second.stderr, second.pip) == (first.stdout, "", [])
    (checkout / "src/a.py").write_text("changed")
    assert run(checkout).pip == ["wheel", "install"]
    (checkout / "pyproject.toml").write_text("changed")
    assert run(checkout).pip == first.pip


def test_a_missing_compiler_is_named(checkout):
    result = run(checkout, CXX="no-such-compiler")
    assert (result.returncode, result.stdout) == (2, "")
    assert "C++20 compiler is needed" in result.stderr


def test_a_missing_python_is_named(checkout):
    (checkout / ".venv/bin/python").unlink()
    result = run(checkout, PYTHON="no-such-python")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Python 3.11 or later is needed" in result.stderr
