"""What the studies that rank regions by their packings have in common."""

from dataclasses import dataclass

from calsynth.model.errors import InputError
from calsynth.model.grids import SQUARE
from calsynth.model.limits import MAX_BEST_REGIONS
from calsynth.model.puzzles import Puzzle
from calsynth.model.results import Region
from calsynth.model.shapes import Cells, Pieces
from calsynth.model.tilings import Tiling
from calsynth.packing.problem import any_packing


@dataclass(frozen=True)
class RankedRegion:
    region: Region
    total: int
    """Its packings, not reduced by symmetry."""
    tiling: Tiling
    """One of them, which has passed the verifier."""


def ranked_region(cells: Cells, pieces: Pieces, flip: bool, total: int) -> RankedRegion:
    """A region that a study has counted packings of, with one to show for it."""
    region = Puzzle("the region", SQUARE, flip, cells)
    return RankedRegion(region, total, any_packing(region, pieces))


def check_top(top: int) -> None:
    if not 1 <= top <= MAX_BEST_REGIONS:
        raise InputError(f"--top must be from 1 to {MAX_BEST_REGIONS}, not {top}")
