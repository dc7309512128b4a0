"""Finding, listing and counting the packings of a region."""

import contextlib
import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from calsynth.bounds.arguments import Argument, areas_of, explain
from calsynth.encodings.choices import check_choice
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_LISTED_PACKINGS
from calsynth.model.puzzles import Puzzle
from calsynth.model.shapes import Cells, Piece
from calsynth.model.stopping import stoppable
from calsynth.model.tilings import Tiling
from calsynth.packing.cutting import strip_argument
from calsynth.packing.formula import SolverSearch
from calsynth.packing.problem import Layout, Problem
from calsynth.packing.results import Packings
from calsynth.packing.symmetry import Symmetries

BACKENDS = ("kernel", "cnf", "cpsat")

_GLANCE_SECONDS = 0.5
# The kernel lists packings afresh in ever larger batches. A time limit costs the last one, so they then grow slowly.
_LIST_GROWTH, _LIST_GROWTH_IF_TIMED = 16, 2

_Stages = Generator[Packings, None, None]
"""Ever fuller results, so that a time limit or Ctrl-C leaves the last of them."""


@dataclass(frozen=True)
class _Wanted:
    count: bool
    limit: int
    up_to_symmetry: bool


def pack(
    region: Puzzle,
    pieces: Sequence[Piece],
    *,
    placed: Sequence[Cells] = (),
    loose: bool = False,
    spare: bool = False,
    count: bool = False,
    limit: int = 1,
    up_to_symmetry: bool = False,
    backend: str = "kernel",
    solver: str | None = None,
    seed: int = 0,
    arguments: bool = True,
    time_limit: float | None = None,
) -> Packings:
    """Lists up to `limit` packings of the region with all the pieces, and with `count` counts them all.

    `placed` holds the cells of pieces that are put in beforehand. `loose` lets cells stay empty and `spare` lets pieces
    stay unused; together they ask for the packings that leave the fewest cells empty. With `up_to_symmetry`, no two of
    those listed are symmetric. `arguments` allows a short argument to answer `none` without a search.
    """
    check_choice("back end", backend, BACKENDS)
    if solver is not None and backend != "cnf":
        raise InputError("--solver needs --backend cnf")
    if not 1 <= limit <= MAX_LISTED_PACKINGS:
        raise InputError(f"the number of packings to list must be from 1 to {MAX_LISTED_PACKINGS:,}, not {limit}")
    budget = Budget(time_limit)
    posed, wanted = partial(Problem, region, pieces, placed, loose, spare), _Wanted(count, limit, up_to_symmetry)
    problem = posed()
    result = start = Packings(problem.region, problem.pieces, tuple(placed), loose=loose, spare=spare)
    search = _by_kernel if backend == "kernel" else partial(_by_solver, SolverSearch(backend, solver, seed))
    with stoppable() as stop:
        if arguments and (argument := _argument(problem, budget)):
            result = replace(start.refuted(problem, "argument", argument.sentence), picture=argument.picture or None)
        else:
            problems = [*map(posed, _gap_counts(problem))] if loose and spare else [problem]
            for each in problems:
                with contextlib.closing(search(each, wanted, start, budget)) as stages:
                    for stage in stages:
                        if stage.status != "none" or each is problems[-1]:
                            result = stage
                if result.tilings:
                    break
    return replace(result, seconds=budget.elapsed, interrupted=stop.interrupted)


def _gap_counts(problem: Problem) -> list[int]:
    """How many cells could stay empty, the fewest first. A packing has at least one piece."""
    room, areas = problem.rest.area, areas_of(problem.unplaced)
    return sorted(room - area for area in areas if area <= room and (area or problem.placed)) or [0]


def _argument(problem: Problem, budget: Budget) -> Argument | None:
    """The colouring argument costs a linear program, which a packing seen at a glance makes needless."""
    rest, pieces = problem.rest, problem.unplaced
    if problem.spare and not problem.loose and rest.area not in areas_of(pieces):
        return Argument("area", f"No choice of the pieces covers exactly {rest.area} cells.", "")
    if problem.spare or problem.gaps:
        return None  # The other arguments need every piece used and every cell covered.
    if sum(piece.size for piece in pieces) == rest.area and problem.packs_at_once(budget):
        return None
    if argument := explain(rest, pieces, colouring=False, budget=budget) or strip_argument(rest, pieces, budget):
        return argument
    with contextlib.suppress(OutOfTime):
        if problem.layouts(1, Budget(min(_GLANCE_SECONDS, budget.remaining))):
            return None
    return explain(rest, pieces, budget=budget)


def _by_kernel(problem: Problem, wanted: _Wanted, result: Packings, budget: Budget) -> _Stages:
    symmetries = Symmetries(problem) if wanted.count or wanted.up_to_symmetry else None
    listed: dict[Layout, Tiling] = {}
    asked, exhausted = 1, False
    growth = _LIST_GROWTH if math.isinf(budget.remaining) else _LIST_GROWTH_IF_TIMED
    while len(listed) < wanted.limit and not exhausted:
        layouts = problem.layouts(asked, budget)
        for layout in layouts:
            budget.check()
            key = symmetries.images(layout)[0] if symmetries and wanted.up_to_symmetry else tuple(layout)
            if key not in listed and len(listed) < wanted.limit:
                listed[key] = problem.tiling(layout)
        if not listed:
            yield result.refuted(problem, "exhaustive search", "the kernel tried every placement")
            return
        yield (result := replace(result, tilings=tuple(listed.values()), found_by="kernel"))
        exhausted = len(layouts) < asked
        asked = min(asked * growth, wanted.limit * (len(symmetries) if symmetries else 1))
    if symmetries and wanted.count:
        total = problem.count(budget)
        yield (result := replace(result, total=total, symmetries=len(symmetries)))
        result = replace(result, up_to_symmetry=symmetries.count_classes(total, budget))
    yield replace(result, status="found")


def _by_solver(search: SolverSearch, problem: Problem, wanted: _Wanted, result: Packings, budget: Budget) -> _Stages:
    """The solver counts by listing, so here the verifier passes every packing that is counted."""
    symmetries = Symmetries(problem)
    name = search.solver or search.backend
    total = classes = 0
    with contextlib.closing(search.classes(problem, budget)) as found:
        for layouts in found:
            total, classes = total + len(layouts), classes + 1
            tilings = tuple(map(problem.tiling, layouts))[: 1 if wanted.up_to_symmetry else None]
            yield (result := replace(result, tilings=(result.tilings + tilings)[: wanted.limit], found_by=name))
            if len(result.tilings) == wanted.limit and not wanted.count:
                break
    if not total:
        yield result.refuted(problem, "solver's word", f"{name} finds the exact cover unsatisfiable")
    elif wanted.count:
        yield replace(result, status="found", total=total, up_to_symmetry=classes, symmetries=len(symmetries))
    else:
        yield replace(result, status="found")
