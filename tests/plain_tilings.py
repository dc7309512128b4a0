"""Random sets on random boards, and their tilings counted in the plainest way."""

import itertools
import random
from collections import Counter
from functools import cache

import pytest

from calsynth.model.grids import CUBE, HEX, SQUARE, translate
from calsynth.model.shapes import Piece, canonical, orientations

GRIDS = pytest.mark.parametrize("grid", [SQUARE, HEX, CUBE], ids=lambda grid: grid.name)
GROUPS = [(), (4,), (2, 3), (2, 2, 3), (1, 3)]


def plain_counts(puzzle, pieces):
    """For each target, the ways to cover the first free cell and then the rest."""
    kinds = Counter(canonical(piece, puzzle.grid, puzzle.flip) for piece in pieces)
    starting = {cell: [] for cell in puzzle.cells}
    for kind, piece in enumerate(kinds):
        for pose, cell in itertools.product(orientations(piece, puzzle.grid, puzzle.flip), puzzle.cells):
            shift = tuple(a - b for a, b in zip(cell, pose[0], strict=True))
            if all(translate(own, shift) in starting for own in pose):
                starting[cell].append((kind, frozenset(translate(own, shift) for own in pose)))

    @cache
    def count(free, left):
        if not free:
            return 1
        moves = [(kind, cells) for kind, cells in starting[min(free)] if left[kind] and cells <= free]
        return sum(count(free - cells, (*left[:kind], left[kind] - 1, *left[kind + 1 :])) for kind, cells in moves)

    return {target: count(frozenset(puzzle.region(target)), tuple(kinds.values())) for target in puzzle.all_targets}


def cut(puzzle, seed, sizes):
    """Random pieces that tile the first target. Some are two-sided."""
    generator = random.Random(seed)
    free, pieces = set(puzzle.region(puzzle.all_targets[0])), []
    while free:
        part = [min(free)]
        for _ in range(generator.choice(sizes) - 1):
            fringe = [other for cell in part for other in puzzle.grid.neighbours(cell) if other in free - set(part)]
            part += generator.sample(fringe, min(1, len(fringe)))
        free -= set(part)
        pieces.append(Piece(tuple(part), two_sided=generator.random() < 0.3))
    return pieces
