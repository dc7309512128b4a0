"""Other ways to tile. Each is handed the placements for free, and runs on one thread."""

import os
import subprocess
import tempfile
from collections import defaultdict
from itertools import islice
from pathlib import Path

from calsynth.kernel.boards import board_of, open_masks
from calsynth.kernel.inventory import Inventory


class PlainSearch:
    """plain_search.cpp, built for one puzzle on a square or hex grid."""

    def __init__(self, puzzle):
        self._puzzle, board = puzzle, board_of(puzzle)
        # As in the kernel's own numbering, rows run along the shorter side.
        height, width = (max(axis) + 1 for axis in zip(*puzzle.cells, strict=True))
        self._strides = (width + 1, 1) if width <= height else (1, height + 1)
        kinds = Inventory(puzzle, puzzle.pieces).kinds
        self._lines = [self._line(puzzle.cells), *(self._line(group.cells) for group in puzzle.groups)]
        for placements, copies in kinds:
            self._lines += [f"{copies} {len(placements)}", *(self._line(board.cells_of(mask)) for mask in placements)]
        constants = {
            "CELLS": "std::uint64_t" if max(map(self._bit, puzzle.cells)) < 64 else "unsigned __int128",
            "STEPS": ",".join(str(bit) for bit in map(self._bit, puzzle.grid.steps) if bit > 0),
            "GROUPS": len(puzzle.groups),
            "KINDS": len(kinds),
            "COPIES": int(len(kinds) < len(puzzle.pieces)),
        }
        self._folder = tempfile.TemporaryDirectory()
        self._program = Path(self._folder.name, "plain_search")
        flags = ["-O2", "-std=c++20", *(f"-D{name}={value}" for name, value in constants.items())]
        source = Path(__file__).with_name("plain_search.cpp")
        subprocess.run([os.environ.get("CXX", "c++"), *flags, source, "-o", self._program], check=True)

    def run(self, targets=()):
        """CPU seconds, and how many of the targets have a tiling or, given none, how many tilings all have."""
        opens = [self._line(self._puzzle.open_cells(target)) for target in targets]
        text = "\n".join([*self._lines, str(len(opens)), *opens])
        seconds, result = subprocess.check_output([self._program], input=text, text=True).split()
        return float(seconds), int(result)

    def _bit(self, cell):
        return cell[0] * self._strides[0] + cell[1] * self._strides[1]

    def _line(self, cells):
        return " ".join(map(str, [len(cells), *map(self._bit, cells)]))


def exact_cover(puzzle, target):
    """One target's items and options. Identical pieces would be told apart."""
    board, (opened,) = board_of(puzzle), open_masks(puzzle, [target])
    options = [
        [number, *board.cells_of(mask)]
        for number, piece in enumerate(puzzle.pieces)
        for mask in board.placements(piece, puzzle.flip)
        if not mask & opened
    ]
    return [*range(len(puzzle.pieces)), *puzzle.region(target)], options


def xcover_solver():
    from xcover import covers  # compiles its search now, outside any timing

    def solve(items, options, first_only):
        return sum(1 for _ in islice(covers(options, primary=items, secondary=[]), 1 if first_only else None))

    return solve


def cpsat_solver():
    """A new model for each date: a Boolean per placement, and exactly one for each piece and each cell."""
    from ortools.sat.python import cp_model

    class Tally(cp_model.CpSolverSolutionCallback):
        solutions = 0

        def on_solution_callback(self):
            self.solutions += 1

    def solve(items, options, first_only):
        model, covering = cp_model.CpModel(), defaultdict(list)
        for option in options:
            chosen = model.new_bool_var("")
            for item in option:
                covering[item].append(chosen)
        for item in items:
            model.add_exactly_one(covering[item])
        solver, tally = cp_model.CpSolver(), Tally()
        solver.parameters.num_workers = 1
        solver.parameters.enumerate_all_solutions = not first_only
        solver.solve(model, tally)
        return tally.solutions

    return solve
