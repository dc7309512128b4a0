"""The benchmarks still run. Each checks its rivals' answers against the kernel's; times are not looked at."""

import subprocess
import sys
from pathlib import Path

from programs import require

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_the_workloads_are_listed():
    printed = subprocess.check_output([sys.executable, BENCHMARKS / "run.py", "--help"], text=True)
    assert "Decide all dates" in printed and "solvers" in printed


def test_two_installations_are_compared():
    line = [sys.executable, BENCHMARKS / "against.py", sys.executable, "--probe", "pack 6×10"]
    assert subprocess.check_output(line, text=True).splitlines()[2].startswith("| pack 6×10 | ")


def test_the_rivals_agree_with_the_kernel(monkeypatch):
    require("c++")
    monkeypatch.syspath_prepend(BENCHMARKS)
    from tiling_workloads import load_puzzle, side_by_side

    rows = list(side_by_side(load_puzzle("jarringwords"), deciding=True, samples={"CP-SAT": 1}))
    assert [row[1] for row in rows] == ["kernel", "plain search", "kernel, given its placements", "CP-SAT"]
    assert rows[0][-1] == "366 targets solved"
