"""Counting and deciding a given set, beside the rivals. Times are CPU time, and every rival's answer is checked."""

import itertools
import random
from dataclasses import replace

from figures import ratio, seconds, timed
from rivals import PlainSearch, cpsat_solver, exact_cover, xcover_solver

from calsynth import Piece, Puzzle, count_tilings, load_puzzle, load_set
from calsynth.kernel import boards
from calsynth.kernel.tiling import solved_targets
from calsynth.model.grids import CUBE, SQUARE

OTHER_PUZZLES = ("jarringwords", "therammer-tetromino", "calendarium-flip-f-only", "hex43-v1")
SOLVERS = {"xcover": xcover_solver, "CP-SAT": cpsat_solver}


def from_scratch(puzzle, deciding):
    """The kernel through its Python face, with not even the board kept from an earlier run."""
    boards._board.cache_clear()
    if deciding:
        return dict.fromkeys(solved_targets(puzzle, puzzle.pieces, puzzle.targets), 1)
    return count_tilings(puzzle, puzzle.pieces)


def side_by_side(puzzle, *, deciding=False, repeats=1, samples=()):
    """`samples` gives, for each general solver to run, on how many of the targets."""
    plain, targets = PlainSearch(puzzle), puzzle.targets if deciding else puzzle.all_targets
    ours, theirs = [], []
    for _ in range(repeats):
        took, answers = timed(from_scratch, puzzle, deciding)
        ours.append(took)
        took, total = plain.run(targets if deciding else ())
        theirs.append(took)
        _agree("the plain search", total, sum(answers.values()))
    yield puzzle.name, "kernel", seconds(min(ours)), "", f"{total:,} {'targets solved' if deciding else 'tilings'}"
    yield "", "plain search", seconds(min(theirs)), ratio(min(theirs), min(ours)), ""
    for name, size in dict(samples).items():
        solve, spent = SOLVERS[name](), 0
        for target in random.Random(1).sample(targets, size):
            took, answer = timed(solve, *exact_cover(puzzle, target), deciding)
            _agree(name, answer, answers.get(target, 0))
            spent += took * len(targets) / size
        note = f"scaled from {size} of {len(targets):,} targets" if size < len(targets) else ""
        yield "", name, seconds(spent), ratio(spent, min(ours)), note


def count():
    """Count the tilings of all dates."""
    yield from side_by_side(load_puzzle("dragonfjord"), repeats=10, samples={"xcover": 20, "CP-SAT": 2})


def decide():
    """Decide all dates."""
    puzzle = load_puzzle("dragonfjord")
    yield from side_by_side(puzzle, deciding=True, repeats=10, samples={"xcover": 40, "CP-SAT": 6})
    # Synthesis mostly meets sets like this one: uneven, and unable to tile many of the dates.
    uneven = load_set("###/###/###/.## ##/##/##/##/#. ###/###/..# .#/##/##/## ..#/### ###")
    candidate = replace(puzzle, name="dragonfjord, six pieces", pieces=uneven)
    yield from side_by_side(candidate, deciding=True, repeats=3, samples={"xcover": 40, "CP-SAT": 6})


def weekday():
    """Count, then decide, the weekday board."""
    puzzle = load_puzzle("weekday")
    yield from side_by_side(puzzle, samples={"xcover": 3})
    yield from side_by_side(puzzle, deciding=True, samples={"xcover": 40, "CP-SAT": 4})


def puzzles():
    """Count all dates of the other built-in puzzles that have pieces."""
    for name in OTHER_PUZZLES:
        yield from side_by_side(load_puzzle(name), repeats=1 if name.startswith("hex") else 2)


def pentominoes():
    """Count the pentominoes' tilings of 6×10."""
    cells = tuple(itertools.product(range(6), range(10)))
    yield from side_by_side(Puzzle("6×10", SQUARE, True, cells, pieces=load_set("pentominoes")), samples={"xcover": 1})


def box():
    """Count the pentominoes' packings of 3×4×5."""
    puzzle = Puzzle("3×4×5", CUBE, False, tuple(itertools.product(range(3), range(4), range(5))))
    pieces = [Piece(tuple((0, *cell) for cell in piece.cells)) for piece in load_set("pentominoes")]
    took, counts = timed(count_tilings, puzzle, pieces)
    _agree("the published 3,940 × 8", 3940 * 8, counts["board"])
    yield puzzle.name, "kernel", seconds(took), "", f"{counts['board']:,} tilings"


def _agree(name, theirs, ours):
    if theirs != ours:
        raise SystemExit(f"{name} gives {theirs:,}, and the kernel {ours:,}")
