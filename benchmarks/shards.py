"""How shards of 0.1 s scale from one process to two, with a ledger; and what an empty shard costs.

python benchmarks/shards.py
"""

import tempfile
import time
from pathlib import Path

from calsynth.jobs.runs import JobOptions, run_shards


def spin(number, budget):
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        pass


def wall_seconds(task, shards, jobs):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run = run_shards(task, range(shards), {}, JobOptions(jobs=jobs, ledger=Path(folder, "ledger")))
        assert not run.missing
        return time.perf_counter() - start


if __name__ == "__main__":
    one, two = (wall_seconds(spin, 100, jobs) for jobs in (1, 2))
    print(f"100 shards of 0.1 s: {one:.2f} s with one job, {two:.2f} s with two: {one / two:.2f} ×")
    print(f"50,000 empty shards: {wall_seconds(lambda number, _: number, 50_000, 2) / 50:.3f} ms each")
