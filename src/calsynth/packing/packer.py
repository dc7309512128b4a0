"""Finding, listing and counting the packings of a region."""

import contextlib
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from calsynth.bounds.arguments import Argument, explain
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
_LIST_GROWTH = 16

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

    `placed` holds the cells of pieces that are put in beforehand. With `up_to_symmetry`, no two of those listed are
    symmetric. `arguments` allows a short argument to answer `none` without a search.
    """
    check_choice("back end", backend, BACKENDS)
    if solver is not None and backend != "cnf":
        raise InputError("--solver needs --backend cnf")
    if not 1 <= limit <= MAX_LISTED_PACKINGS:
        raise InputError(f"the number of packings to list must be from 1 to {MAX_LISTED_PACKINGS:,}, not {limit}")
    budget = Budget(time_limit)
    problem, wanted = Problem(region, pieces, placed), _Wanted(count, limit, up_to_symmetry)
    result = start = Packings(problem.region, problem.pieces, tuple(placed))
    with stoppable() as stop:
        if arguments and (argument := _argument(problem, budget)):
            result = replace(start.refuted(problem, "argument", argument.sentence), picture=argument.picture)
        else:
            search = _by_kernel if backend == "kernel" else partial(_by_solver, SolverSearch(backend, solver, seed))
            with contextlib.closing(search(problem, wanted, start, budget)) as stages:
                for stage in stages:
                    result = stage
    return replace(result, seconds=budget.elapsed, interrupted=stop.interrupted)


def _argument(problem: Problem, budget: Budget) -> Argument | None:
    """The colouring argument costs a linear program, which a packing seen at a glance makes needless."""
    rest, loose = problem.rest, problem.loose
    if argument := explain(rest, loose, colouring=False, budget=budget) or strip_argument(rest, loose, budget):
        return argument
    with contextlib.suppress(OutOfTime):
        if problem.layouts(1, Budget(min(_GLANCE_SECONDS, budget.remaining))):
            return None
    return explain(rest, loose, budget=budget)


def _by_kernel(problem: Problem, wanted: _Wanted, result: Packings, budget: Budget) -> _Stages:
    symmetries = Symmetries(problem) if wanted.count or wanted.up_to_symmetry else None
    listed: dict[Layout, Tiling] = {}
    asked, exhausted = 1, False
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
        asked = min(asked * _LIST_GROWTH, wanted.limit * (len(symmetries) if symmetries else 1))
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
    with contextlib.closing(search.classes(problem, symmetries, budget)) as found:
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
