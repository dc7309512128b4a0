"""Narrow strips by decomposition.

Straight lines cut any packing of a strip into indivisible blocks, which can be put in any order. So the pieces fill
the strip exactly if they can be split into subsets that each make a block.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from calsynth.model.answers import Evidence, Provenance, Status
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.grids import SQUARE
from calsynth.model.limits import MAX_CELLS, check_limit
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Puzzle
from calsynth.model.results import Stored
from calsynth.model.shapes import Cells, Piece, Pieces, canonical
from calsynth.model.stopping import stoppable
from calsynth.model.tilings import Tiling, read_tiling
from calsynth.packing.blocks import Strip, Subset
from calsynth.packing.cutting import misfits
from calsynth.packing.partitions import Partitions
from calsynth.packing.problem import any_packing, check_pieces, these_pieces, verified_tiling


@dataclass(frozen=True)
class StripStudy(Stored):
    """`status` says whether `pieces`, those that survive the strip argument, fill a strip of the height."""

    height: int
    flip: bool
    pieces: Pieces
    excluded: Pieces = ()
    """The pieces that are in no rectangle of the height, whichever others are used."""
    status: Status = "unknown"
    blocks: int | None = None
    piece_sets: int | None = None
    compatible_sets: int | None = None
    block_lengths: tuple[int, ...] = ()
    tiling: Tiling | None = None
    evidence: Evidence | None = None
    seconds: float = 0.0
    interrupted: bool = False
    provenance: Provenance | None = None

    kind: ClassVar[str] = "strips"

    @property
    def area(self) -> int:
        return _area(self.pieces)

    @property
    def length(self) -> int | None:
        return None if self.area % self.height or not self.area else self.area // self.height

    @property
    def region(self) -> Puzzle:
        return _rectangle(self.height, self.area, self.flip)

    def summary(self) -> dict[str, Any]:
        return {"length": self.length}


def decompose_strip(
    height: int,
    pieces: Sequence[Piece],
    *,
    flip: bool = True,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> StripStudy:
    """Sets aside the pieces that the strip argument rules out, and decides whether the others fill a strip."""
    check_pieces(pieces, SQUARE)
    check_limit(_area(pieces), MAX_CELLS, "cells in the pieces")
    if not 1 <= height <= MAX_CELLS:
        raise InputError(f"the height must be from 1 to {MAX_CELLS}, not {height}")
    budget = Budget(time_limit)
    study = StripStudy(height, flip, tuple(pieces), provenance=Provenance(method="blocks"))
    with stoppable() as stop:
        for stage in _stages(study, budget, progress):
            study = stage
    return replace(study, seconds=budget.elapsed, interrupted=stop.interrupted)


def _stages(study: StripStudy, budget: Budget, progress: Progress) -> Iterator[StripStudy]:
    # A packing of any shorter strip would pass the argument on the longest, where the other pieces only add choices.
    while study.pieces and (out := {misfit.piece for misfit in misfits(study.region, study.pieces, budget)}):
        excluded = tuple(piece for piece in study.pieces if piece in out)
        survivors = tuple(piece for piece in study.pieces if piece not in out)
        yield (study := replace(study, pieces=survivors, excluded=study.excluded + excluded))
    rule = _rectangle(1, 1, study.flip).flip_rule
    scope = f"{these_pieces(study.pieces)} filling a strip of height {study.height} ({rule})"
    if study.length is None:
        reason = f"{study.area} cells are no multiple of the height" if study.pieces else "no piece is left"
        yield replace(study, status="none", evidence=Evidence("argument", scope, reason))
        return

    strip = Strip(study.height, study.pieces, study.flip)
    blocks = strip.blocks(budget, progress)
    yield (study := replace(study, blocks=blocks.total(), piece_sets=len(blocks)))
    compatible = Partitions(list(blocks), strip.kinds, budget).compatible()
    yield (study := replace(study, compatible_sets=len(compatible)))
    partition = Partitions(compatible, strip.kinds, budget).find()
    if partition is None:
        reason = "the pieces cannot be split into sets that each fill an indivisible block"
        yield replace(study, status="none", evidence=Evidence("exhaustive search", scope, reason))
    else:
        lengths = tuple(_area(strip.members(subset)) // study.height for subset in partition)
        yield replace(study, status="found", block_lengths=lengths, tiling=_joined(study, strip, partition, budget))


def _joined(study: StripStudy, strip: Strip, partition: list[Subset], budget: Budget) -> Tiling:
    """The kernel packs each block, and the verifier checks them laid end to end."""
    spots: defaultdict[Piece, list[Cells]] = defaultdict(list)
    start = 0
    for members in map(strip.members, partition):
        block = _rectangle(study.height, _area(members), study.flip)
        for piece, cells in zip(members, read_tiling(block, any_packing(block, members, budget)), strict=True):
            spots[piece].append(tuple((row, start + column) for row, column in cells))
        start += block.area // study.height
    placements = [spots[canonical(piece, SQUARE, study.flip)].pop() for piece in study.pieces]
    return verified_tiling(study.region, study.pieces, placements)


def _rectangle(height: int, area: int, flip: bool) -> Puzzle:
    """The last column is short if the area is no multiple of the height."""
    cells = tuple((cell % height, cell // height) for cell in range(area))
    return Puzzle(f"{height}x{area // height}", SQUARE, flip, cells)


def _area(pieces: Sequence[Piece]) -> int:
    return sum(piece.size for piece in pieces)
