"""Counting the packings of every magnified polyomino. Results here are not yet verified."""

from collections import Counter
from collections.abc import Sequence

from calsynth import _native
from calsynth.model.budget import Budget
from calsynth.model.grids import SQUARE
from calsynth.model.shapes import Piece, canonical_set, orientations


def sweep_shard(
    pieces: Sequence[Piece], flip: bool, size: int, factor: int, shard: int, shards: int, budget: Budget
) -> tuple[int, list[tuple[Piece, int]]]:
    """How many polyominoes of the size the shard holds, and the count of each one that has a packing."""
    inventory = [
        ([[(row, column) for row, column in pose] for pose in orientations(shape, SQUARE, flip)], copies)
        for shape, copies in Counter(canonical_set(pieces, SQUARE, flip)).items()
    ]
    shapes, packed = _native.sweep_shard(inventory, size, factor, flip, shard, shards, budget.check)
    return shapes, [(_drawn(rows), count) for rows, count in packed]


def _drawn(rows: Sequence[int]) -> Piece:
    cells = ((row, column) for row, bits in enumerate(rows) for column in range(bits.bit_length()))
    return Piece(tuple((row, column) for row, column in cells if rows[row] >> column & 1))
