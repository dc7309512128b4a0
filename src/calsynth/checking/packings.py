"""Checks the results of packing: each packing by the verifier, and the counts by counting again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from calsynth.checking.options import Checking
from calsynth.kernel.tiling import count_tilings
from calsynth.model.errors import InputError, counted
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import Piece, Pieces
from calsynth.model.tilings import LETTERS, read_tiling, write_tiling
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.packing.packer import pack
from calsynth.packing.problem import these_pieces
from calsynth.packing.rankings import RankedRegion
from calsynth.packing.region_search import RegionSearch
from calsynth.packing.results import PackingAnswer
from calsynth.packing.strips import StripStudy, decompose_strip
from calsynth.packing.sweep import Sweep, magnified
from calsynth.synth.given_sets import verify_set
from calsynth.verify import tiling_problem

_FIGURES = ("total", "up_to_symmetry", "symmetries")


def check_packings(answer: PackingAnswer, how: Checking) -> Verdict:
    region, is_counted = answer.question.puzzle, answer.total is not None
    verdict = Verdict(subject=f"{these_pieces(answer.set)} in {region.name} ({region.flip_rule})")
    if answer.packings:
        verdict = verdict.joined(verify_set(answer, budget=how.budget), _check_listed(answer))
    if answer.status == "found" and not answer.packings:
        return verdict.joined(Verdict(("the status is found, but there is no packing",)))
    if answer.status != "none" and not is_counted:
        return verdict
    rules: dict[str, Any] = {"placed": answer.placed, "loose": answer.loose, "spare": answer.spare, "count": is_counted}
    again = pack(region, answer.set, time_limit=how.budget.remaining, **rules)
    if again.interrupted:
        raise KeyboardInterrupt
    how.budget.check()
    problems = [
        f"{name} is given as {getattr(answer, name)}, but is {getattr(again, name)}"
        for name in _FIGURES
        if getattr(answer, name) not in (None, getattr(again, name))
    ]
    if answer.status not in ("unknown", again.status):
        problems.append(f"the status is given as {answer.status}, but is {again.status}")
    return verdict.joined(Verdict(tuple(problems), checked=("the number of packings, by packing again",)))


def _check_listed(answer: PackingAnswer) -> Verdict:
    region, problems = answer.question.puzzle, []
    for number, tiling in enumerate(answer.packings, 1):
        pieces, shown = answer.set, "".join(tiling)
        if answer.spare and len(shown.replace("-", "").replace("/", "")) == len(region.cells):
            pieces = tuple(piece for piece, letter in zip(pieces, LETTERS, strict=False) if letter in shown)
            tiling = write_tiling(region, read_tiling(region, tiling))
        if problem := tiling_problem(region, pieces, WHOLE_BOARD, tiling, answer.loose):
            problems.append(f"packing {number}: {problem}")
    return Verdict(tuple(problems), checked=(f"the {len(answer.packings):,} packings listed",))


def check_strips(study: StripStudy, how: Checking) -> Verdict:
    about = Verdict(subject=f"{these_pieces(study.pieces)} in a strip of height {study.height}")
    if study.status == "found":
        problem = tiling_problem(study.region, study.pieces, WHOLE_BOARD, study.tiling or ())
        packing = Verdict((problem,) if problem else (), checked=("the packing",))
        return about.joined(packing, Verdict(unchecked=("the numbers of blocks, and the pieces set aside",)))
    if study.status == "unknown":
        if study.tiling or study.evidence:
            return about.joined(Verdict(("the status is unknown, but it has an answer",)))
        raise InputError("the study was stopped before it had an answer, so nothing was checked")
    pieces = study.pieces + study.excluded
    again = decompose_strip(study.height, pieces, flip=study.flip, time_limit=how.budget.remaining)
    if again.interrupted:
        raise KeyboardInterrupt
    how.budget.check()
    names = ("status", "evidence", "pieces", "blocks", "piece_sets", "compatible_sets")
    problems = [f"{name} is not what the study gives" for name in names if getattr(study, name) != getattr(again, name)]
    return about.joined(Verdict(tuple(problems), checked=("the whole study, by repeating it",)))


def check_sweep(sweep: Sweep, how: Checking) -> Verdict:
    problems = [
        f"the region of {shape} is not that shape magnified"
        for shape, ranked in sweep.best.items()
        if Piece(magnified(shape, sweep.factor)) != Piece(ranked.region.cells)
    ]
    most = [total for total in sorted(sweep.histogram, reverse=True) if total]
    expected = [total for total in most for _ in range(min(sweep.histogram[total], len(sweep.best)))]
    if [ranked.total for ranked in sweep.best.values()] != expected[: len(sweep.best)] or (most and not sweep.best):
        problems.append("the best shapes do not have the highest counts of the histogram")
    subject = f"{sweep.packable:,} of {sweep.shapes:,} magnified shapes can be packed"
    if sweep.missing_shards:
        subject += f", in a sweep that lacks {counted(sweep.missing_shards, 'shard')}"
    about = Verdict(tuple(problems), subject=subject)
    regions = _check_ranked(list(sweep.best.values()), sweep.pieces, how)
    return about.joined(regions, taken_on_trust("the histogram; `sweep` repeats it"))


def check_regions(search: RegionSearch, how: Checking) -> Verdict:
    totals = [ranked.total for ranked in search.best]
    is_ordered = totals == sorted(totals, reverse=True) and max(totals, default=0) == max(search.climbs, default=0)
    about = Verdict(
        () if is_ordered else ("the regions are not the best of the climbs, in order",),
        subject=f"{len(totals)} regions for {these_pieces(search.pieces)}",
        unchecked=("the regions that are not listed",),
    )
    return about.joined(_check_ranked(search.best, search.pieces, how))


def _check_ranked(regions: Sequence[RankedRegion], pieces: Pieces, how: Checking) -> Verdict:
    """The best region is always counted again."""
    recounted = [*regions[:1], *how.drawn_from(regions[1:])]

    def problems() -> Iterator[str]:
        for ranked in regions:
            name = Piece(ranked.region.cells)
            if problem := tiling_problem(ranked.region, pieces, WHOLE_BOARD, ranked.tiling):
                yield f"{name}: {problem}"
            elif ranked in recounted:
                total = count_tilings(replace(ranked.region, pieces=()), pieces, budget=how.budget)[WHOLE_BOARD]
                if total != ranked.total:
                    yield f"{name}: its packings are given as {ranked.total:,}, but are {total:,}"

    left = len(regions) - len(recounted)
    return Verdict(
        tuple(problems()),
        checked=(f"a packing of each region listed, and the counts of {len(recounted)}",),
        unchecked=(f"the counts of the other {left} regions",) if left else (),
    )
