"""Checks the results of packing: each packing by the verifier, and the counts by counting again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from calsynth.checking.options import Checking
from calsynth.kernel.tiling import count_tilings
from calsynth.model.errors import InputError, counted
from calsynth.model.puzzles import WHOLE_BOARD
from calsynth.model.shapes import Piece, Pieces
from calsynth.model.tilings import LETTERS, OPEN, read_tiling, write_tiling
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.packing.packer import pack
from calsynth.packing.problem import Problem, these_pieces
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
    problem = Problem(region, answer.set, answer.placed, answer.loose, answer.spare)
    ways = counted(answer.total, "way") if answer.total else f"at least {counted(len(answer.packings), 'way')}"
    verdict = Verdict(subject=f"{'no way' if answer.status == 'none' else ways} of {problem.describe()}")
    if answer.packings:
        verdict = verdict.joined(verify_set(answer, budget=how.budget), _check_listed(answer))
    elif answer.status == "found":
        return verdict.joined(Verdict(("the status is found, but there is no packing",)))
    elif answer.status == "unknown":
        raise InputError("the search was stopped before it had a packing, so nothing was checked")
    claims_fewest_gaps = answer.loose and answer.spare
    if verdict.valid and (answer.status == "none" or is_counted or claims_fewest_gaps):
        return verdict.joined(_pack_again(answer, how))
    return verdict


def _pack_again(answer: PackingAnswer, how: Checking) -> Verdict:
    rules: dict[str, Any] = {"placed": answer.placed, "loose": answer.loose, "spare": answer.spare}
    is_counted = answer.total is not None
    again = pack(answer.question.puzzle, answer.set, count=is_counted, time_limit=how.budget.remaining, **rules)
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
    fewest_gaps = min(("".join(tiling).count(OPEN) for tiling in again.tilings), default=0)
    if any("".join(tiling).count(OPEN) > fewest_gaps for tiling in answer.packings):
        problems.append(f"a packing that is listed leaves more cells empty than the {fewest_gaps} that must stay so")
    checked = "the number of packings" if is_counted else "that no packing leaves fewer cells empty"
    unchecked = (f"its own evidence ({answer.evidence})",) if answer.evidence else ()
    return Verdict(tuple(problems), checked=(f"{checked}, by packing again",), unchecked=unchecked)


def _check_listed(answer: PackingAnswer) -> Verdict:
    region, problems = answer.question.puzzle, []
    placed = set(map(frozenset, answer.placed))
    numbers: dict[object, int] = {}
    for number, tiling in enumerate(answer.packings, 1):
        pieces, shown = answer.set, "".join(tiling)
        if answer.spare and len(shown.replace("-", "").replace("/", "")) == len(region.cells):
            pieces = tuple(piece for piece, letter in zip(pieces, LETTERS, strict=False) if letter in shown)
            tiling = write_tiling(region, read_tiling(region, tiling))
        if problem := tiling_problem(region, pieces, WHOLE_BOARD, tiling, answer.loose):
            problems.append(f"packing {number}: {problem}")
            continue
        placements = list(map(frozenset, read_tiling(region, tiling)))
        if not placed.issubset(placements):
            problems.append(f"packing {number} lacks a piece that was placed beforehand")
        # Swapping two pieces of one shape makes a new packing only if just one of them may be flipped.
        layout = frozenset((cells, piece.two_sided) for cells, piece in zip(placements, pieces, strict=True))
        if (first := numbers.setdefault(layout, number)) != number:
            problems.append(f"packing {number} is the same as packing {first}")
    return Verdict(tuple(problems), checked=(f"the {counted(len(answer.packings), 'packing')} listed",))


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
    if sweep.size * sweep.factor**2 != sum(piece.size for piece in sweep.pieces):
        problems.append(f"a shape of {sweep.size} cells, magnified, does not have the area of the pieces")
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
    are_distinct = len({ranked.region.cells for ranked in search.best}) == len(totals)
    about = Verdict(
        () if is_ordered and are_distinct else ("the regions are not the best of the climbs, each once and in order",),
        subject=f"{len(totals)} regions for {these_pieces(search.pieces)}",
        unchecked=("the regions that are not listed, and the figure for the best known",),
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
