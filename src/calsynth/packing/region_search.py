"""A local search for the region of the square grid that a set packs in the most ways."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, ClassVar

from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler, run_shards
from calsynth.kernel.tiling import count_tilings
from calsynth.model.answers import Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.grids import SQUARE
from calsynth.model.library import load_set
from calsynth.model.limits import MAX_CELLS, MAX_GENERATOR_RUNS, check_limit, check_positive
from calsynth.model.piece_text import parse_piece
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import WHOLE_BOARD, Puzzle
from calsynth.model.results import Stored
from calsynth.model.shapes import Cells, Piece, Pieces, canonical_set
from calsynth.packing.climbing import climb
from calsynth.packing.problem import check_pieces
from calsynth.packing.rankings import RankedRegion, check_top, ranked_region
from calsynth.packing.regions import load_region

_SQUARE_WITHOUT_CORNERS = ".######./" + "########/" * 6 + ".######."


@dataclass(frozen=True)
class RegionSearch(Stored):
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
    provenance: Provenance | None = None
    unfinished: int = 0
    """The climbs that a time limit or Ctrl-C cut short, or kept from starting."""

    kind: ClassVar[str] = "regions"

    @property
    def status(self) -> Status:
        return "found" if self.best else "unknown"

    def summary(self) -> dict[str, Any]:
        return {"status": self.status}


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
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> RegionSearch:
    """Climbs from `restarts` random regions. A climb ends when `patience` counts in a row bring no gain."""
    pieces = tuple(pieces)
    check_pieces(pieces, SQUARE)
    check_limit(sum(piece.size for piece in pieces), MAX_CELLS, "cells in the pieces")
    check_top(top)
    check_positive(restarts, "--restarts")
    check_positive(patience, "--patience")
    restarts = min(restarts, MAX_GENERATOR_RUNS)  # A huge number is a way to say "until the time limit".
    clock, options = Budget(), JobOptions(jobs=jobs, ledger=ledger, scheduler=scheduler, time_limit=time_limit)
    identity = {"work": "regions", "pieces": list(map(str, pieces)), "flip": flip, "patience": patience, "seed": seed}
    run = run_shards(
        partial(_climb, pieces, flip, patience, seed), range(restarts), identity, options, progress=progress
    )
    run.check()
    totals: dict[Cells, int] = {}
    climbs: dict[int, int] = {}
    for number, (drawing, total) in run.items():
        totals[parse_piece(drawing).cells], climbs[number] = total, max(total, climbs.get(number, 0))
    most_packed = sorted(filter(totals.get, totals), key=lambda region: (-totals[region], region))[:top]
    return RegionSearch(
        pieces,
        flip,
        tuple(ranked_region(region, pieces, flip, totals[region]) for region in most_packed),
        tuple(climbs.values()),
        len(totals),
        _best_known(pieces, flip),
        clock.elapsed,
        run.interrupted,
        Provenance(seed=seed, options={"restarts": restarts, "patience": patience}, method="climb"),
        len(run.missing),
    )


def _climb(
    pieces: Pieces, flip: bool, patience: int, seed: int, number: int, budget: Budget
) -> Iterator[tuple[str, int]]:
    area, generator = sum(piece.size for piece in pieces), random.Random(f"{seed} {number}")
    for region, total in climb(area, flip, partial(_count, pieces, flip), generator, patience):
        yield str(Piece(region)), total
        budget.check()


def _best_known(pieces: Pieces, flip: bool) -> int | None:
    if not flip or canonical_set(pieces, SQUARE, flip) != canonical_set(load_set("pentominoes"), SQUARE, flip):
        return None
    return _count(pieces, flip, load_region(_SQUARE_WITHOUT_CORNERS).cells)


@lru_cache(maxsize=1 << 16)  # Climbs often meet the same regions.
def _count(pieces: Pieces, flip: bool, cells: Cells) -> int:
    return count_tilings(Puzzle("the region", SQUARE, flip, cells), pieces)[WHOLE_BOARD]
