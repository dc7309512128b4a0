"""Searches for sets, and whole commands. Commands are timed by the clock, from the start of their process."""

import json
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from figures import ratio, seconds, timed

from calsynth import Question, count_shapes, count_tilings, load_puzzle
from calsynth.kernel.annealing import Walk

SEEDS = range(1, 11)
CENSUS = "census --pieces 5 --largest 9-10"


def command(line):
    """Seconds by the clock, and the JSON."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "calsynth", *line.split(), "--json"], capture_output=True, text=True)
    took = time.perf_counter() - start
    if not done.stdout:
        raise SystemExit(f"calsynth {line} failed:\n{done.stderr}")
    return took, json.loads(done.stdout)


def solve():
    """`calsynth solve` as a whole process."""
    times = [command("solve Oct 6")[0] for _ in range(11)]
    yield "solve Oct 6", "", seconds(statistics.median(times)), "", f"median of {len(times)}"


def shapes():
    """List every shape that fits on all dates."""
    puzzle = load_puzzle("dragonfjord")
    took, counts = timed(count_shapes, puzzle, puzzle.area, puzzle.targets)
    yield puzzle.name, "kernel", seconds(took), "", f"{sum(counts.values()):,} shapes"


def scoring():
    """Sets scored per second by annealing, which gives up on a set once it is sure to be rejected."""
    for pieces in (6, 7, 8):
        walk, took = Walk(Question(load_puzzle("dragonfjord"), pieces), seed=1), 0
        while took < 1:
            took += timed(walk.run, 200, 10)[0]
        yield f"{pieces} pieces", "annealing", "", "", f"{walk.scored / took:,.0f} sets a second"


def seven():
    """Time to seven pieces."""
    yield _synthesis("--pieces 7 --jobs 1 --no-fallback")
    yield _synthesis("--pieces 7 --jobs 1 --method anneal")


def six():
    """Time to six pieces."""
    yield _synthesis("--pieces 6 --jobs 2")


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


def _synthesis(flags):
    runs = [command(f"synth {flags} --seed {seed} --time-limit 120") for seed in SEEDS]
    times, found = [took for took, _ in runs], sum(answer["status"] == "found" for _, answer in runs)
    note = f"median of {len(runs)} seeds; {found} found; longest {seconds(max(times))}"
    return f"synth {flags}", "", seconds(statistics.median(times)), "", note
