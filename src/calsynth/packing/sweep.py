"""Every polyomino of one size, magnified so that it has the area of the set: how many packings has each?"""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from calsynth.jobs.runs import JobOptions, run_shards
from calsynth.kernel.magnified import sweep_shard
from calsynth.model.answers import Provenance
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.grids import SQUARE
from calsynth.model.limits import MAX_BEST_REGIONS, MAX_CELLS, MAX_SWEPT_SIZE, check_limit, check_positive
from calsynth.model.piece_text import parse_piece
from calsynth.model.progress import Progress, silent
from calsynth.model.results import Stored
from calsynth.model.shapes import Cells, Piece, Pieces, canonical, canonical_set
from calsynth.packing.problem import check_pieces
from calsynth.packing.rankings import RankedRegion, check_top, ranked_region


@dataclass(frozen=True)
class Sweep(Stored):
    """While shards are missing, the figures cover only the shapes of the others."""

    pieces: Pieces
    flip: bool
    size: int
    factor: int
    histogram: Mapping[int, int]
    """For each number of packings that occurs, zero included, how many shapes have it."""
    best: Mapping[Piece, RankedRegion]
    """The shapes with the most packings, before they are magnified."""
    counts: Mapping[str, int] | None
    """If asked for, every shape that has a packing, in the notation of pieces, with its count."""
    missing_shards: int
    cpu_seconds: float
    interrupted: bool
    error: str | None
    provenance: Provenance | None = None

    kind: ClassVar[str] = "sweep"

    @property
    def shapes(self) -> int:
        return sum(self.histogram.values())

    @property
    def packable(self) -> int:
        return self.shapes - self.histogram.get(0, 0)

    @property
    def least_absent_count(self) -> int:
        """The least number of packings, from 1 up, that no shape has."""
        return next(count for count in itertools.count(1) if count not in self.histogram)

    def summary(self) -> dict[str, Any]:
        figures = {"shapes": self.shapes, "packable": self.packable, "least_absent_count": self.least_absent_count}
        return {"status": "unknown" if self.missing_shards else "found", **figures}

    @staticmethod
    def to_file(record: dict[str, Any]) -> dict[str, Any]:
        """The count of every shape is for a table of its own."""
        return record | {"counts": None}


def sweep_magnified(
    pieces: Sequence[Piece],
    factor: int = 2,
    *,
    flip: bool = True,
    top: int = 10,
    keep_all: bool = False,
    options: JobOptions | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Counts the packings of every polyomino whose cells, magnified to `factor` × `factor`, have the set's area.

    Mirror images are one shape if pieces may be flipped, and two if not. `keep_all` fills `Sweep.counts`.
    """
    pieces = tuple(pieces)
    check_pieces(pieces, SQUARE)
    check_top(top)
    size = _size(sum(piece.size for piece in pieces), factor)
    shards = 4 ** min(max(size - 11, 1), 7)  # Each further cell gives about four times as many shapes.
    identity = {
        "work": "sweep",
        "version": 1,
        "pieces": list(map(str, canonical_set(pieces, SQUARE, flip))),
        "flip": flip,
        "factor": factor,
        "keep_all": keep_all,
    }
    task = partial(_summarise_shard, pieces, flip, size, factor, None if keep_all else MAX_BEST_REGIONS, shards)
    run = run_shards(task, range(shards), identity, options or JobOptions(), progress=progress)

    histogram: Counter[int] = Counter()
    packed = []
    for shard in run.finished.values():
        histogram.update(dict(shard.result["histogram"]))
        packed += shard.result["best"]
    best = {}
    for drawing, count in _most_packed(packed, top):
        shape = canonical(parse_piece(drawing), SQUARE, flip)
        best[shape] = ranked_region(magnified(shape, factor), pieces, flip, count)
    return Sweep(
        pieces,
        flip,
        size,
        factor,
        dict(sorted((+histogram).items())),
        best,
        dict(_most_packed(packed, None)) if keep_all else None,
        len(run.missing),
        run.cpu_seconds,
        run.interrupted,
        run.error,
        Provenance(method="kernel"),
    )


def magnified(shape: Piece, factor: int) -> Cells:
    offsets = list(itertools.product(range(factor), repeat=2))
    return tuple(
        (factor * row + down, factor * column + along) for row, column in shape.cells for down, along in offsets
    )


def _size(area: int, factor: int) -> int:
    check_limit(area, MAX_CELLS, "cells in the pieces")
    check_positive(factor, "--factor")
    if area % factor**2:
        raise InputError(f"the pieces cover {area} cells, which is no multiple of {factor} × {factor}")
    check_limit(area // factor**2, MAX_SWEPT_SIZE, "cells in the shapes to magnify")
    return area // factor**2


def _summarise_shard(
    pieces: Pieces, flip: bool, size: int, factor: int, kept: int | None, shards: int, number: int, budget: Budget
) -> dict[str, Any]:
    shapes, packed = sweep_shard(pieces, flip, size, factor, number, shards, budget)
    histogram = {0: shapes - len(packed), **Counter(count for _, count in packed)}
    best = _most_packed([(str(shape), count) for shape, count in packed], kept)
    return {"histogram": sorted(histogram.items()), "best": best}


def _most_packed(counted: list[tuple[str, int]], top: int | None) -> list[tuple[str, int]]:
    return sorted(counted, key=lambda entry: (-entry[1], entry[0]))[:top]
