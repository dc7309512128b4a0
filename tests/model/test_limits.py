"""Input past a limit is refused quickly and in little memory, and the manual lists every limit."""

import json
import re
import resource
from pathlib import Path

import pytest

from calsynth.model import limits

ANSWER = json.loads((Path(__file__).parent / "format1/answer.json").read_bytes())
ROOM = limits.MAX_TEXT_BYTES - 100


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def many_groups():
    groups = {name: [f"{name}{number}" for number in range(10)] for name in "abcdefghijklmnopqrst"}
    board = "".join(" ".join(labels) + " *\n" for labels in groups.values())
    return f'board = """\n{board}"""\n[groups]\n' + "".join(f"{name} = {labels}\n" for name, labels in groups.items())


OVERSIZED = {
    "a huge file": ("--puzzle", lambda: "* " * ROOM, "characters in the file"),
    "a huge board": ("--puzzle", lambda: ("* " * 500 + "\n") * 500, "positions in the board"),
    "a board of 17 by 17": ("--puzzle", lambda: ("* " * 17 + "\n") * 17, "cells on the board: 289"),
    "a sparse board": ("--puzzle", lambda: "- " * 4000 + "*\n" + "-\n" * 4000 + "* *", "positions in the board"),
    "blank lines": ("--puzzle", lambda: " \n" * (ROOM // 2), "no cells"),
    "many targets": ("--puzzle", many_groups, "too many targets"),
    "deep TOML": ("--puzzle", lambda: "board = " + "[" * ROOM, "not valid TOML"),
    "a huge drawing": ("--set", lambda: ("#" * 300 + "\n") * 300, "cells in a drawing"),
    "a sparse drawing": ("--set", lambda: "#" + "." * 9999 + "#" + "/." * 9999 + "#", "positions in the box"),
    "many letters": ("--set", lambda: "F" * 100_000, "too many pieces"),
    "many blocks": ("--set", lambda: "#\n\n" * 40_000, "too many pieces"),
    "deep JSON": ("--set", lambda: '{"a":' * 1_000_000, "not valid JSON"),
    "a long number": ("--set", lambda: '{"a":' + "9" * 1_000_000 + "}", "not valid JSON"),
    "many pieces in an answer": ("--set", lambda: json.dumps(ANSWER | {"pieces": ["#"] * 10**6}), "too many pieces"),
    "a huge tiling": ("--set", lambda: json.dumps(ANSWER | {"tilings": {"x": ["A" * 10**7]}}), "in a tiling"),
}


@pytest.mark.parametrize("case", OVERSIZED)
def test_oversized_input_is_refused(calsynth_process, tmp_path, case):
    flag, make_text, message = OVERSIZED[case]
    (tmp_path / "input").write_text(make_text())
    result = calsynth_process("verify", flag, "input", preexec_fn=capped)
    assert result.returncode == 2
    assert message in result.stderr and len(result.stderr) < 300


def test_an_endless_file_is_refused(calsynth_process):
    result = calsynth_process("verify", "/dev/zero", preexec_fn=capped)
    assert (result.returncode, "limit of 128 MB" in result.stderr) == (2, True)


def test_the_manual_lists_every_limit():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"(?m)\| ([\d,]+)( MB)? \| `(MAX_\w+)` \|$", page)
    listed = {name: int(number.replace(",", "")) << (20 if megabytes else 0) for number, megabytes, name in rows}
    assert listed == {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}


@pytest.mark.parametrize(("width", "fits"), [(127, True), (128, False)])
def test_a_census_counts_the_blank_between_rows(in_process, tmp_path, width, fits):
    (tmp_path / "wide.txt").write_text("* " * width + "\n" + "- " * (width - 1) + "*")
    result = in_process("census", "--puzzle", "wide.txt", "--pieces", 1, "--jobs", 1)
    assert (result.returncode, "at most 256 positions" in result.stderr) == ((0, False) if fits else (2, True))
