"""How CPU time and memory grow with the size of a question. Each case runs in a process of its own."""

import multiprocessing
import resource
import sys
import tempfile
from pathlib import Path

from figures import ratio, seconds, timed

from calsynth import Choices, Question, count_shapes, count_tilings, export, load_puzzle
from calsynth.kernel.tiling import solved_targets


def growth():
    """Ten times the dates, or about ten times the shapes."""
    cases = [
        ("count, weekday board", _count, 256, 2560),
        ("decide, weekday board", _decide, 256, 2560),
        ("list shapes", _shapes, 10, 12),
        ("write a formula", _formula_for_dates, 3, 30),
        ("write a formula", _formula_for_shapes, 5, 50),
    ]
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        for name, work, *sizes in cases:
            small, large = (pool.apply(_measure, (work, size)) for size in sizes)
            yield name, small[0], seconds(small[1]), "", small[2]
            yield "", large[0], seconds(large[1]), ratio(large[1], small[1]), large[2]


def _measure(work, size):
    took, description = timed(work, size)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return description, took, f"{peak / 2**20:.0f} MB at the peak"


def _count(dates):
    puzzle = load_puzzle("weekday")
    count_tilings(puzzle, puzzle.pieces, puzzle.targets[:dates])
    return f"{dates:,} dates"


def _decide(dates):
    puzzle = load_puzzle("weekday")
    solved_targets(puzzle, puzzle.pieces, puzzle.targets[:dates])
    return f"{dates:,} dates"


def _shapes(max_size):
    puzzle = load_puzzle("dragonfjord")
    return f"{sum(count_shapes(puzzle, max_size, puzzle.targets).values()):,} shapes"


def _formula_for_dates(dates):
    _formula(dates, shapes=5)
    return f"{dates} dates"


def _formula_for_shapes(shapes):
    _formula(3, shapes)
    return f"{shapes} heptominoes"


def _formula(dates, shapes):
    """Do five heptominoes fit? With one size, the palette is exactly the number of shapes."""
    puzzle = load_puzzle("dragonfjord")
    question = Question(puzzle, 5, min_size=7, max_size=7, required=puzzle.targets[:dates], fit=True)
    with tempfile.TemporaryDirectory() as folder:
        export(question, Path(folder, "formula.cnf"), Choices(palette=shapes))
