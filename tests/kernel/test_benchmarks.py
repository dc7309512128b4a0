"""The benchmarks still run. Each checks its rivals' answers against the kernel's; times are not looked at."""

import subprocess
import sys
from pathlib import Path

from programs import require

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


def test_a_workload_is_chosen_by_name():
    printed = subprocess.check_output([sys.executable, BENCHMARKS / "run.py", "scoring"], text=True)
    assert printed.count("sets a second") == 3 and "plain search" not in printed


def test_the_rivals_agree_with_the_kernel(monkeypatch):
    require("c++")
    monkeypatch.syspath_prepend(BENCHMARKS)
    from tiling_workloads import load_puzzle, side_by_side

    rows = list(side_by_side(load_puzzle("jarringwords"), deciding=True, samples={"CP-SAT": 1}))
    assert [row[1] for row in rows] == ["kernel", "plain search", "CP-SAT"]
    assert rows[0][-1] == "366 targets solved"
