import contextlib
import json
import signal
import subprocess
import sys

import cloudpickle
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """A test's own functions go to workers whole, or each worker would import the test's file and its libraries."""
    for module in {item.module for item in items}:
        cloudpickle.register_pickle_by_value(module)


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A shell starts background jobs with it ignored, and CP-SAT with its default settings leaves it fatal."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def without_workers(monkeypatch):
    """Runs a search's jobs in this process, one after another, so that they see what the test has patched."""
    monkeypatch.setattr("calsynth.synth.scheduler.race", lambda jobs, _: (item for job in jobs for item in job()))


def with_json(result):
    result.json = json.loads(result.stdout) if "--json" in result.args and result.stdout else None
    return result


@pytest.fixture
def calsynth(tmp_path, monkeypatch, capsys):
    """Runs the command line in `tmp_path`, in this process. The result has `.json` if the arguments include --json."""
    from calsynth.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["calsynth", *map(str, arguments)])
        capsys.readouterr()
        with contextlib.chdir(tmp_path), pytest.raises(SystemExit) as ended:
            main()
        return with_json(subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr()))

    on_terminate = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def in_process(calsynth, tmp_path, monkeypatch):
    """As `calsynth`, for a test that itself works in `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    return calsynth


@pytest.fixture
def calsynth_process(tmp_path):
    """As `calsynth`, but in a new Python, which is slow to start. It takes the options of `subprocess.run`."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "calsynth", *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in result.stderr, result.stderr
        return with_json(result)

    return run
