"""The strip argument: a piece that, wherever it lies, cuts off an area which the other pieces cannot fill."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from calsynth.bounds.arguments import Argument, areas_of, picture
from calsynth.kernel.boards import board_of
from calsynth.kernel.cuts import connected_parts
from calsynth.model.budget import Budget
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.shapes import Cells, Piece


@dataclass(frozen=True)
class Misfit:
    """A piece that is in no packing, with one of its placements and the area that this cuts off, if it has any."""

    piece: Piece
    placement: Cells = ()
    cut_off: Cells = ()


def misfits(region: Puzzle, pieces: Sequence[Piece], budget: Budget) -> Iterator[Misfit]:
    """Each distinct piece of which every placement leaves a part whose area no choice of the others has."""
    board = board_of(region)
    for piece in dict.fromkeys(pieces):
        budget.check()
        others = list(pieces)
        others.remove(piece)
        areas = areas_of(others)
        spoiled = []
        for mask in board.placements(piece, region.flip):
            parts = connected_parts(board, board.full - mask)
            if not (unfillable := [part for part in parts if part.bit_count() not in areas]):
                break
            spoiled.append((mask, min(unfillable, key=int.bit_count)))
        else:
            examples = sorted(spoiled, key=lambda example: example[1].bit_count() < piece.size)
            yield Misfit(piece, *map(board.cells_of, examples[0] if examples else ()))


def strip_argument(region: Puzzle, pieces: Sequence[Piece], budget: Budget) -> Argument | None:
    misfit = next((misfit for misfit in misfits(region, pieces, budget) if misfit.placement), None)
    if misfit is None:
        return None
    sentence = (
        f"Wherever it lies, the piece {misfit.piece} cuts off an area that no choice of the other pieces has. "
        f"On the cells marked #, for one, it cuts off the {len(misfit.cut_off)} marked o."
    )
    marks = dict.fromkeys(misfit.placement, "#") | dict.fromkeys(misfit.cut_off, "o")
    return Argument("strip", sentence, picture(region, WHOLE_BOARD, marks))
