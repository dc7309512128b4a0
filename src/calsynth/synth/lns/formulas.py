"""The formula of a neighbourhood: all ways to cut some cells of one target's tiling anew.

    owns[i, c]   piece i has cell c

A cell that no piece owns is *spare*: dominoes and monominoes cover it, and they are counted rather than drawn.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from calsynth.backends.solver import Solver
from calsynth.kernel.boards import Board, Mask
from calsynth.kernel.cuts import connected_parts


class Neighbourhood(NamedTuple):
    fixed: Sequence[Mask]
    """For each piece, the cells that it keeps."""
    owners: Mapping[Mask, Sequence[int]]
    """For each free cell, the pieces that may take it."""
    spare: range
    """How many of the free cells may stay spare."""
    rings: Mapping[int, Sequence[Mask]] = {}
    """For some pieces, the cells by their distance from a root. A cell then needs a neighbour in an earlier ring."""


class Geometry:
    def __init__(self, board: Board) -> None:
        self.board = board

    @cached_property
    def beside(self) -> dict[Mask, Mask]:
        board, cells = self.board, set(self.board.cells)
        return {board.mask([cell]): board.mask(cells.intersection(board.grid.neighbours(cell))) for cell in board.cells}

    def around(self, cells: Mask) -> Mask:
        """The cells that touch these."""
        touching = 0
        for cell in bits(cells):
            touching |= self.beside[cell]
        return touching & ~cells


def bits(mask: Mask) -> list[Mask]:
    found = []
    while mask:
        found.append(mask & -mask)
        mask &= mask - 1
    return found


def layouts(solver: Solver, geometry: Geometry, neighbourhood: Neighbourhood) -> Iterator[list[Mask]]:
    """The formula's models, each as the cells of its pieces. A piece in several parts is refined away."""
    builder, fixed = solver.builder, neighbourhood.fixed
    owns = _write(solver, geometry, neighbourhood)
    while (result := solver.solve()).status == "sat":
        model, pieces, whole = result.model, list(fixed), True
        for index, cells in owns.items():
            pieces[index] |= sum(cell for cell, literal in cells.items() if literal in model)
            if len(parts := connected_parts(geometry.board, pieces[index])) > 1:
                # While the piece has a cell of each of two parts, it has a cell beside the smaller.
                whole, (small, other, *_) = False, sorted(parts, key=int.bit_count)
                ends = [-cells[part & -part] for part in (small, other) if not part & fixed[index]]
                builder.clause(ends + [cells[cell] for cell in bits(geometry.around(small)) if cell in cells])
        if whole:
            yield pieces
            literals = (literal for cells in owns.values() for literal in cells.values())
            builder.clause([-literal if literal in model else literal for literal in literals])


def _write(solver: Solver, geometry: Geometry, neighbourhood: Neighbourhood) -> dict[int, dict[Mask, int]]:
    builder, (fixed, owners, spare, rings) = solver.builder, neighbourhood
    owns: dict[int, dict[Mask, int]] = {}
    spares = []
    for cell, pieces in owners.items():
        literals = [owns.setdefault(index, {}).setdefault(cell, builder.fresh()) for index in pieces]
        spares += [builder.fresh()] if spare[-1] else []
        builder.exactly_one(literals + spares[-1:])
    builder.count(spares, spare[0], spare[-1])
    for index, cells in owns.items():
        if not fixed[index]:
            builder.clause(list(cells.values()))
        inner = 0
        for ring in rings.get(index, ()):
            for cell in bits(ring):
                if cell in cells and not geometry.beside[cell] & fixed[index]:
                    nearer = bits(geometry.beside[cell] & inner)
                    builder.clause([-cells[cell], *(cells[other] for other in nearer if other in cells)])
            inner |= ring
    return owns
