"""Searches that would run for hours let other threads run, and stop when told."""

import itertools
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from calsynth import Budget, OutOfTime, Puzzle, count_shapes, count_tilings, load_set
from calsynth.kernel.tiling import find_tilings
from calsynth.model.grids import SQUARE

BOX = Puzzle("box", SQUARE, True, tuple(itertools.product(range(14), range(15))))
# Checkerboard parity rules out every tiling, which neither search knows.
HEXOMINOES = load_set("hexominoes")

SEARCHES = pytest.mark.parametrize(
    "search",
    [
        pytest.param(lambda budget: count_tilings(BOX, HEXOMINOES, budget=budget), id="count"),
        pytest.param(lambda budget: find_tilings(BOX, HEXOMINOES, BOX.targets, budget=budget), id="find"),
        pytest.param(lambda budget: count_shapes(BOX, 30, budget=budget), id="shapes"),
    ],
)


@SEARCHES
def test_a_time_limit_stops_it(search):
    budget = Budget(0.2)
    with pytest.raises(OutOfTime):
        search(budget)
    assert budget.elapsed < 5


@SEARCHES
def test_ctrl_c_stops_it(search):
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            search(Budget(60))
    finally:
        timer.cancel()


@SEARCHES
def test_other_threads_run_meanwhile(search):
    """A search that held the GIL would let this thread wake only when it polls, 20 times a second."""
    finished = threading.Event()
    with ThreadPoolExecutor() as pool:
        future = pool.submit(search, Budget(0.5))
        future.add_done_callback(lambda _: finished.set())
        turns = 0
        while not finished.wait(0.0005):
            turns += 1
    assert isinstance(future.exception(), OutOfTime)
    assert turns > 40
