"""How far a drawn piece is from a compact shape of a usual size."""

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.totalizer import unary_sum
from calsynth.model.grids import Grid


def flaws(builder: Builder, grid: Grid, inside: Literals, usual: int, largest: int) -> list[int]:
    """A literal is true for each cell that touches fewer than two others of the piece, and each cell past `usual`.

    Counting the pairs of touching cells measures compactness better, but a solver then labours to find any design.
    """
    tips = []
    for cell, literal in inside.items():
        tips.append(tip := builder.fresh())
        touching = [inside[other] for other in grid.neighbours(cell) if other in inside]
        for spared in touching or [0]:
            builder.clause([-literal, tip, *(other for other in touching if other != spared)])
    sizes = unary_sum(builder, ((1, literal) for literal in inside.values()), largest) if largest > usual else {}
    return tips + [reached for size, reached in sizes.items() if size > usual]
