"""Counting and deciding a given set, beside the rivals. Times are CPU time, and every rival's answer is checked."""

import itertools
import random
from dataclasses import replace

from figures import ratio, seconds, timed
from rivals import PlainSearch, cpsat_solver, exact_cover, xcover_solver

from calsynth import Puzzle, count_tilings, load_puzzle, load_set, pack
from calsynth.kernel import boards
from calsynth.kernel.deciding import decide as decide_openings
from calsynth.kernel.inventory import Inventory
from calsynth.kernel.tiling import solved_targets
from calsynth.model.budget import UNLIMITED
from calsynth.model.grids import SQUARE

OTHER_PUZZLES = ("jarringwords", "therammer-tetromino", "calendarium-flip-f-only", "hex43-v1")
SOLVERS = {"xcover": xcover_solver, "CP-SAT": cpsat_solver}


def from_scratch(puzzle, deciding):
    """The kernel through its Python face, with not even the board kept from an earlier run."""
    boards._board.cache_clear()
    if deciding:
        return solved_targets(puzzle, puzzle.pieces, puzzle.targets)
    return count_tilings(puzzle, puzzle.pieces)


def side_by_side(puzzle, *, deciding=False, repeats=1, samples=()):
    """`samples` gives, for each general solver to run, on how many of the targets."""
    plain, targets = PlainSearch(puzzle), puzzle.targets if deciding else puzzle.all_targets
    ours, theirs = [], []
    for _ in range(repeats):
        took, answers = timed(from_scratch, puzzle, deciding)
        answers = dict.fromkeys(answers, 1) if deciding else answers
        ours.append(took)
        took, total = plain.run(targets if deciding else ())
        theirs.append(took)
        _agree("the plain search", total, sum(answers.values()))
    yield puzzle.name, "kernel", seconds(min(ours)), "", f"{total:,} {'targets solved' if deciding else 'tilings'}"
    yield "", "plain search", seconds(min(theirs)), ratio(min(theirs), min(ours)), ""
    if deciding:
        # Like for like: the plain search is timed without its placements, and without Python.
        inventory, opens = Inventory(puzzle, puzzle.pieces), boards.open_masks(puzzle, targets)
        alone = min(timed(decide_openings, inventory, opens, UNLIMITED)[0] for _ in range(repeats))
        note = f"the plain search takes {ratio(min(theirs), alone)} as long"
        yield "", "kernel, given its placements", seconds(alone), "", note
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
    yield from side_by_side(candidate, deciding=True, repeats=10, samples={"xcover": 40, "CP-SAT": 6})


def weekday():
    """Count, then decide, the weekday board."""
    puzzle = load_puzzle("weekday")
    yield from side_by_side(puzzle, samples={"xcover": 3})
    yield from side_by_side(puzzle, deciding=True, repeats=3, samples={"xcover": 40, "CP-SAT": 4})


def puzzles():
    """Count all dates of the other built-in puzzles that have pieces."""
    for name in OTHER_PUZZLES:
        yield from side_by_side(load_puzzle(name), repeats=1 if name.startswith("hex") else 3)


def pentominoes():
    """Count the pentominoes' tilings of 6×10, by the kernel alone and by `pack`."""
    box = Puzzle("6×10", SQUARE, True, tuple(itertools.product(range(6), range(10))), pieces=load_set("pentominoes"))
    yield from side_by_side(box, repeats=3, samples={"xcover": 1})
    kernel, public = [], []
    for _ in range(20):
        kernel.append(timed(from_scratch, box, False)[0])
        boards._board.cache_clear()
        public.append(timed(lambda: pack(box, box.pieces, count=True))[0])
    yield "", "`pack`", seconds(min(public)), f"{min(public) / min(kernel):.2f} ×", ""


def _agree(name, theirs, ours):
    if theirs != ours:
        raise SystemExit(f"{name} gives {theirs:,}, and the kernel {ours:,}")
