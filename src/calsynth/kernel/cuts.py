"""The connected parts of a set of cells."""

from calsynth import _native
from calsynth.kernel.boards import Board, Mask


def connected_parts(board: Board, cells: Mask) -> list[Mask]:
    return _native.connected_parts(board.native, cells)
