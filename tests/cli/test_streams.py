"""Output to terminals, pipes, full disks and old locales."""

import contextlib
import json
import os
import pty
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

TURKISH = Path(__file__).parents[1] / "model/format1/puzzle.toml"
PLAIN_ENVIRONMENT = {name: value for name, value in os.environ.items() if "COLOR" not in name}


def run(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "calsynth", *arguments]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=PLAIN_ENVIRONMENT | environment, timeout=60
    )


def on_a_terminal(*arguments, **environment):
    screen, terminal = pty.openpty()
    run(*arguments, stdout=terminal, TERM="xterm-256color", **environment)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
        while chunk := file.read(4096):
            shown += chunk
    return shown


def test_colour_on_a_terminal():
    background = rb"\x1b\[[\d;]*48;5;(\d+)"
    assert len(set(re.findall(background, on_a_terminal("solve", "Mar 14")))) == 8
    assert not re.search(background, on_a_terminal("solve", "Mar 14", NO_COLOR="1"))


def test_letters_in_a_pipe():
    text = run("solve", "Mar 14").stdout.decode()
    assert "\x1b" not in text and set("ABCDEFGH") <= set(text)
    assert not re.search(r"(?m) $", text)


@pytest.mark.parametrize("arguments", [["count"], ["solve", "--json"]], ids=str)
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    result = run(*arguments, stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


def test_a_closed_stdout_still_saves_the_result(calsynth_process, tmp_path):
    assert calsynth_process("solve", "--json", "-o", "today.json", preexec_fn=lambda: os.close(1)).returncode == 0
    assert json.loads((tmp_path / "today.json").read_text())["status"] == "found"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["count"], ["solve", "--json"]], ids=str)
def test_a_full_disk_under_stdout(arguments):
    with open("/dev/full", "wb") as full:
        result = run(*arguments, stdout=full)
    assert (result.returncode, result.stderr) == (2, b"calsynth: output: No space left on device\n")


def test_a_full_disk_keeps_the_old_file_and_prints_the_result(calsynth_process, tmp_path):
    (tmp_path / "counts.json").write_text("old")
    result = calsynth_process(
        "count", "-o", "counts.json", "--json",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )  # fmt: skip
    assert result.returncode == 2 and "cannot write counts.json" in result.stderr
    assert len(result.json["counts"]) == 366
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_locale_without_utf8():
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": ""}
    assert "Jan 1 ön" in json.loads(run("count", "--puzzle", TURKISH, "--json", **ascii_only).stdout)["counts"]
    result = run("count", "--puzzle", TURKISH, **ascii_only)
    assert (result.returncode, result.stderr) == (0, b"")
    assert rb"Jan 1 \xf6n" in result.stdout


def test_a_name_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "p.toml").write_text('name = "[red]\\u001b[2J"\nboard = "* *"\npieces = ["##"]')
    assert rb"[red]\x1b[2J" in run("verify", tmp_path / "p.toml").stdout
