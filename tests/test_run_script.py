"""./run, in a copy of the checkout whose environment only records what it is asked to do. CI runs the real thing."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = [("pip", "wheel"), ("pip", "install")]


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
    (root / ".venv/bin/python").write_text(
        '#!/bin/sh\necho "$PWD: $*" | tee -a "$(dirname "$0")/calls"\nprintf "$PIP_SAYS"\n'
    )
    (root / ".venv/bin/python").chmod(0o755)
    (root / ".venv/bin/uv").write_text('#!/bin/sh\necho "uv $*" >>"$(dirname "$0")/calls"\nexit "${UV_STATUS:-0}"\n')
    (root / ".venv/bin/uv").chmod(0o755)
    shutil.copy(Path(__file__).parent.parent / "run", root)
    return root


def run(checkout, **environment):
    """The result, with each program that was asked to build or install, and its command."""
    calls = checkout / ".venv/bin/calls"
    calls.write_text("")
    environment = os.environ | {"CXX": "true", "PYTHON": "", "CALSYNTH_VENV": ""} | environment
    result = subprocess.run([checkout / "run", "solve"], cwd="/", env=environment, capture_output=True, text=True)
    result.installs = re.findall(r"(?m)^.*?\b(pip|uv) .*?\b(install|wheel) ", calls.read_text())
    return result


def test_only_what_changed_is_installed_again(checkout):
    first = run(checkout)
    assert first.stdout == "/: -P -m calsynth solve\n"
    assert first.installs == [("uv", "install"), *BUILD, ("uv", "install")]
    second = run(checkout)
    assert (second.stdout, second.stderr, second.installs) == (first.stdout, "", [])
    (checkout / "src/a.py").write_text("changed")
    assert run(checkout).installs == BUILD
    (checkout / "pyproject.toml").write_text("changed")
    assert run(checkout).installs == first.installs


def test_pip_installs_what_uv_cannot(checkout):
    both = [("uv", "install"), ("pip", "install")]
    assert run(checkout, UV_STATUS="1").installs == [*both, *BUILD, *both]


def test_an_index_that_pip_is_set_to_is_used(checkout):
    installs = run(checkout, PIP_SAYS="global.index-url='file:///mirror'").installs
    assert installs == [("pip", "install"), *BUILD, ("pip", "install")]


def test_a_missing_compiler_is_named(checkout):
    result = run(checkout, CXX="no-such-compiler")
    assert (result.returncode, result.stdout) == (2, "")
    assert "C++20 compiler is needed" in result.stderr


def test_a_missing_python_is_named(checkout):
    (checkout / ".venv/bin/python").unlink()
    result = run(checkout, PYTHON="no-such-python")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Python 3.11 or later is needed" in result.stderr
