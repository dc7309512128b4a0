"""Listing shapes, and the gain from a second core. Commands are timed by the clock, from the start of their process."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from figures import ratio, seconds, timed

from calsynth import count_shapes, count_tilings, load_puzzle

CENSUS = "census --pieces 5 --largest 9-10"


def command(line):
    """Seconds by the clock, and the JSON."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "calsynth", *line.split(), "--json"], capture_output=True, text=True)
    took = time.perf_counter() - start
    if not done.stdout:
        raise SystemExit(f"calsynth {line} failed:\n{done.stderr}")
    return took, json.loads(done.stdout)


def shapes():
    """List every shape that fits on all dates."""
    puzzle = load_puzzle("dragonfjord")
    took, counts = timed(count_shapes, puzzle, puzzle.area, puzzle.targets)
    yield puzzle.name, "kernel", seconds(took), "", f"{sum(counts.values()):,} shapes"


def cores():
    """The gain from a second core."""
    puzzle, times = load_puzzle("dragonfjord"), []
    for threads in (1, 2):
        start = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(count_tilings, [puzzle] * 100, [puzzle.pieces] * 100))
        times.append(time.perf_counter() - start)
    yield from _gain("100 counts of all dates", "thread", *times)
    yield from _gain(CENSUS, "job", *(command(f"{CENSUS} --jobs {jobs}")[0] for jobs in (1, 2)))


def _gain(case, unit, one, two):
    yield case, f"1 {unit}", seconds(one), ratio(one, two), ""
    yield "", f"2 {unit}s", seconds(two), "", ""
