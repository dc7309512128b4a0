import json
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def usual_ctrl_c():
    """A shell starts background jobs with it ignored, and CP-SAT with its default settings leaves it fatal."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def in_process(tmp_path, monkeypatch, capsys):
    """As `calsynth`, but much quicker, since it starts no new Python."""
    from calsynth.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["calsynth", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        result = subprocess.CompletedProcess(arguments, ended.value.code, *capsys.readouterr())
        result.json = json.loads(result.stdout) if "--json" in arguments and result.stdout else None
        return result

    monkeypatch.chdir(tmp_path)
    on_terminate = signal.getsignal(signal.SIGTERM)
    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def calsynth(tmp_path):
    """Runs the command line in `tmp_path`. The result has `.json` if the arguments include --json."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "calsynth", *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, **options)
        assert "Traceback" not in result.stderr, result.stderr
        result.json = json.loads(result.stdout) if "--json" in arguments and result.stdout else None
        return result

    return run
