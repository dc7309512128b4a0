"""A local search for the region of the square grid that a set packs in the most ways."""

import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from calsynth.jobs.processes import streams
from calsynth.kernel.tiling import count_tilings
from calsynth.model.answers import Status
from calsynth.model.budget import Budget
from calsynth.model.formats import SEARCH_FORMAT
from calsynth.model.grids import SQUARE
from calsynth.model.library import load_set
from calsynth.model.limits import MAX_CELLS, check_limit, check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.shapes import Cells, Piece, Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.packing.climbing import climb
from calsynth.packing.problem import check_pieces
from calsynth.packing.rankings import RankedRegion, check_top, ranked_region
from calsynth.packing.regions import load_region

_SQUARE_WITHOUT_CORNERS = ".######./" + "########/" * 6 + ".######."


@dataclass(frozen=True)
class RegionSearch:
    """The counts are exact, but nothing here shows that no region has more."""

    pieces: Pieces
    flip: bool
    best: tuple[RankedRegion, ...]
    climbs: tuple[int, ...]
    """The most packings that each climb saw."""
    regions_counted: int
    """Turned and, if pieces may be flipped, mirrored regions count once."""
    best_known: int | None
    """For the pentominoes, the packings of the 8×8 square without its corners. The climbs know nothing of it."""
    seconds: float
    interrupted: bool

    @property
    def status(self) -> Status:
        return "found" if self.best else "unknown"

    def record(self) -> dict[str, Any]:
        return {
            "format": SEARCH_FORMAT,
            "status": self.status,
            "pieces": list(map(str, self.pieces)),
            "flip": self.flip,
            "regions_counted": self.regions_counted,
            "best_known": self.best_known,
            "climbs": list(self.climbs),
            "seconds": round(self.seconds, 1),
            "interrupted": self.interrupted,
            "best": [region.record() for region in self.best],
        }


def search_regions(
    pieces: Sequence[Piece],
    *,
    flip: bool = True,
    restarts: int = 8,
    patience: int = 30,
    top: int = 10,
    seed: int = 0,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> RegionSearch:
    """Climbs from `restarts` random regions. A climb ends when `patience` counts in a row bring no gain."""
    pieces = tuple(pieces)
    check_pieces(pieces, SQUARE)
    check_limit(sum(piece.size for piece in pieces), MAX_CELLS, "cells in the pieces")
    check_top(top)
    check_positive(restarts, "--restarts")
    check_positive(patience, "--patience")
    budget, area = Budget(time_limit), sum(piece.size for piece in pieces)
    count = cache(partial(_count, pieces, flip))

    def work(number: int) -> Iterator[tuple[Cells, int]]:
        return climb(area, flip, count, random.Random(f"{seed} {number}"), patience)

    totals: dict[Cells, int] = {}
    climbs: dict[int, int] = {}
    with stoppable() as stop:
        for number, (region, total) in streams(work, range(min(restarts, sys.maxsize)), jobs, budget):
            totals[region], climbs[number] = total, max(total, climbs.get(number, 0))
            progress({"climbs": len(climbs), "regions": len(totals), "best": max(climbs.values())})
    leaders = sorted(filter(totals.get, totals), key=lambda region: (-totals[region], region))[:top]
    best = tuple(ranked_region(region, pieces, flip, totals[region]) for region in leaders)
    reached = tuple(total for _, total in sorted(climbs.items()))
    return RegionSearch(
        pieces, flip, best, reached, len(totals), _best_known(pieces, flip), budget.elapsed, stop.interrupted
    )


def _best_known(pieces: Pieces, flip: bool) -> int | None:
    if not flip or canonical_set(pieces, SQUARE, flip) != canonical_set(load_set("pentominoes"), SQUARE, flip):
        return None
    return _count(pieces, flip, load_region(_SQUARE_WITHOUT_CORNERS).cells)


def _count(pieces: Pieces, flip: bool, cells: Cells) -> int:
    return count_tilings(Puzzle("the region", SQUARE, flip, cells), pieces)[WHOLE_BOARD]
