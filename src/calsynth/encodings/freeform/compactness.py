"""How far a drawn piece is from the shapes that tile well.

A shape tiles well if it has a short outline and many placements. The outline of a convex shape is twice the number of
lines (rows and columns) that it meets. The shapes that fill their lines, such as rectangles, are symmetric and so have
few placements. The best have the outline of the most compact shape with one cell more.
"""

import itertools
import math
from collections.abc import Callable, Sequence

from calsynth.encodings.builder import Builder
from calsynth.encodings.freeform.connectivity import Literals
from calsynth.encodings.freeform.geometry import lines
from calsynth.model.grids import Grid

_FEWEST_LINES: dict[str, Callable[[int], float]] = {
    "square": lambda cells: 2 * math.sqrt(cells),
    "hex": lambda cells: math.sqrt(12 * cells - 3),
    "cube": lambda cells: 3 * math.cbrt(cells**2),
}
"""No shape of so many cells meets fewer lines."""


def flaws(builder: Builder, grid: Grid, inside: Literals, larger: Sequence[int], usual: int) -> list[int]:
    """Literals of which one is true for each flaw: a gap in a line, one line too many, two too many, too few lines, and
    each cell past `usual`. `larger[n]` says that the piece has more than n cells.
    """
    gap, loose, looser, full = (builder.fresh() for _ in range(4))
    met = []
    for line in lines(grid, inside):
        literals = [inside[cell] for cell in line]
        met.append(builder.any_of(literals))
        for place, (here, following) in enumerate(itertools.pairwise(literals)):
            for beyond in literals[place + 2 :]:
                builder.clause([-here, following, -beyond, gap])
    wider = builder.tally(met, len(met))
    for size in range(1, min(usual, len(larger)) + 1):
        ideal = math.ceil(round(_FEWEST_LINES[grid.name](size + 1), 6))
        for flaw, too_wide in zip((loose, looser), wider[ideal:], strict=False):
            builder.clause([*larger[size : size + 1], -too_wide, flaw])
        if size > 2:  # Smaller pieces have no choice of shape.
            builder.clause([-larger[size - 1], *wider[ideal - 1 : ideal], full])
    return [gap, loose, looser, full, *larger[usual:]]
