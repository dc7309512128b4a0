"""`strips`, `sweep` and `best-region`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from rich.text import Text
from typer import Argument, Option

from calsynth.cli.flags import NoFlip
from calsynth.cli.output import Exit, Output, complain, console, exit_code
from calsynth.cli.packing import DEFAULT_SET, PackedSet
from calsynth.cli.progress import live_progress
from calsynth.jobs.runs import JobOptions
from calsynth.model.errors import counted
from calsynth.model.grids import SQUARE
from calsynth.model.option_fields import Seed, TimeLimit
from calsynth.model.shapes import Piece, Pieces
from calsynth.packing.region_search import search_regions
from calsynth.packing.regions import load_region_and_set
from calsynth.packing.strips import decompose_strip
from calsynth.packing.sweep import sweep_magnified
from calsynth.render.tables import table_lines, write_csv
from calsynth.render.terminal import tiling_text

Top = Annotated[int, Option(metavar="N", help="How many of the best to show.")]

_HISTOGRAM_ROWS = 10


@dataclass(frozen=True)
class FlatSetFlags:
    piece_set: PackedSet = DEFAULT_SET
    no_flip: NoFlip = False

    def load(self) -> tuple[Pieces, bool]:
        """The pieces, and whether they may be flipped."""
        region, pieces = load_region_and_set("1x1", self.piece_set, SQUARE, False if self.no_flip else None, False)
        return pieces, region.flip


def strips_command(
    height: Annotated[int, Argument(metavar="HEIGHT", help="The narrow side of the strip.")],
    given: FlatSetFlags,
    output: Output,
    time_limit: TimeLimit = None,
) -> Exit:
    """Drop the pieces that fit no strip of a height, and decide whether the others fill one."""
    pieces, flip = given.load()
    with live_progress() as progress:
        study = decompose_strip(height, pieces, flip=flip, time_limit=time_limit, progress=progress)
    lines: list[str | Text] = [f"Pieces that survive the strip argument: {len(study.pieces)} of {len(pieces)}."]
    if study.excluded:
        lines.append(f"In no rectangle of height {height}: {' '.join(map(str, study.excluded))}")
    if study.blocks is not None:
        lines.append(f"Indivisible blocks: {study.blocks:,}. Their sets of pieces: {study.piece_sets:,}.")
    if study.compatible_sets is not None:
        lines.append(f"Sets left after pruning by compatibility: {study.compatible_sets:,}.")
    if study.tiling:
        lengths = " + ".join(map(str, study.block_lengths))
        lines.append(f"A packing of {height}x{study.length}, in blocks of {lengths} columns:")
        lines.append(tiling_text(study.region, study.tiling, width=console().width))
    elif study.evidence:
        lines += [f"None: there is no way of {study.evidence.scope}.", f"By {study.evidence}."]
    else:
        lines.append(f"Unknown: stopped after {study.seconds:.1f} s.")
    output.report(study, *lines)
    return exit_code(study.status, study.interrupted)


def sweep_command(
    given: FlatSetFlags,
    jobs: JobOptions,
    output: Output,
    factor: Annotated[int, Option(metavar="F", help="Each cell of a shape becomes F × F cells.")] = 2,
    top: Top = 10,
    csv: Annotated[
        Path | None, Option(metavar="FILE", help="Save every shape that can be packed, and its count.")
    ] = None,
) -> Exit:
    """Count the packings of every magnified polyomino that has the area of the set."""
    pieces, flip = given.load()
    with live_progress() as progress:
        sweep = sweep_magnified(pieces, factor, flip=flip, top=top, keep_all=bool(csv), options=jobs, progress=progress)
    shapes = f"{counted(sweep.shapes, 'shape')} of {counted(sweep.size, 'cell')}"
    lines = [f"{shapes}, magnified by {factor}: {sweep.packable:,} can be packed."]
    if sweep.best:
        lines += [
            *table_lines(["packings", "shapes"], list(sweep.histogram.items())[:_HISTOGRAM_ROWS]),
            f"The least count that no shape has is {sweep.least_absent_count:,}.",
            *table_lines(["packings", "best shapes"], [(best.total, str(shape)) for shape, best in sweep.best.items()]),
        ]
    lines.append(f"{sweep.cpu_seconds:,.1f} CPU seconds.")
    if sweep.missing_shards:
        missing = counted(sweep.missing_shards, "shard") + (f", so {csv} is not written" if csv else "")
        lines.append(f"Unknown: these figures leave out {missing}; --ledger can resume.")
    output.report(sweep, *lines)
    if csv and sweep.counts is not None and not sweep.missing_shards:
        write_csv(csv, ["shape", "packings"], sweep.counts.items())
    if sweep.error:
        complain(sweep.error)
    return exit_code("unknown" if sweep.missing_shards else "found", sweep.interrupted)


def best_region_command(
    given: FlatSetFlags,
    where: JobOptions,
    output: Output,
    restarts: Annotated[int, Option(metavar="N", help="How many random regions to climb from.")] = 8,
    patience: Annotated[int, Option(metavar="N", help="End a climb after N counts without a gain.")] = 30,
    top: Top = 10,
    seed: Seed = 0,
) -> Exit:
    """Search for the region that a set packs in the most ways."""
    pieces, flip = given.load()
    with live_progress() as progress:
        search = search_regions(
            pieces,
            flip=flip,
            restarts=restarts,
            patience=patience,
            top=top,
            seed=seed,
            progress=progress,
            **vars(where),
        )
    effort = f"{counted(search.regions_counted, 'region')} counted in {search.seconds:,.1f} s"
    lines: list[str | Text] = [f"Unknown: {effort}, and none with a packing."]
    if search.best:
        best = search.best[0]
        lines = [
            tiling_text(best.region, best.tiling, width=console().width),
            *table_lines(["packings", "region"], [(each.total, str(Piece(each.region.cells))) for each in search.best]),
            f"{effort}; {search.climbs.count(best.total)} of {counted(len(search.climbs), 'climb')} reached the best."
            + (f" It was stopped with {counted(search.unfinished, 'climb')} unfinished." if search.unfinished else ""),
        ]
        if search.best_known:
            known = f"the best known, the 8x8 square without its corners, has {search.best_known:,}"
            lines.append(f"The best here has {counted(best.total, 'packing')}; {known}.")
    output.report(search, *lines)
    return exit_code(search.status, search.interrupted)
