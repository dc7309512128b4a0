"""Every set of given sizes, tried one by one.

It sifts a list as a query of the records does. The census's search would be slower here: it cannot keep pieces, and
prunes little where all of them are small.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler, run_shards
from calsynth.kernel.shapes import ShapeList, TooManyShapes
from calsynth.model.answers import Evidence, Provenance
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_SURVEYED_SETS, check_limit
from calsynth.model.piece_text import parse_pieces
from calsynth.model.progress import Progress, silent
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.census.sieve import Sieve
from calsynth.synth.certify import verified_misses
from calsynth.synth.methods import refuse_all_but_tiling

NAME = "survey"

_SETS_PER_TASK = 200


def survey(
    question: Question,
    sizes: Sequence[int],
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Collection:
    """All answers whose pieces, besides those to keep, have these sizes. `stats` has the `candidates` and `tried`."""
    refuse_all_but_tiling(NAME, question)
    budget = Budget(time_limit)
    _check_sizes(question, sizes)
    collection = Collection(question, "unknown", provenance=Provenance(method=NAME))
    with stoppable() as stop:
        choices = _choices(question, sizes, budget)
        total = math.prod(map(len, choices))
        identity = {"work": NAME, "question": question_record(question), "sizes": sorted(sizes)}
        where = JobOptions(jobs=jobs, ledger=ledger, scheduler=scheduler)
        task = partial(_try_batch, question, choices)
        run = run_shards(task, range(0, total, _SETS_PER_TASK), identity, where, budget=budget, progress=progress)
        sets = sorted(parse_pieces(drawings, question.puzzle.grid) for _, drawings in run.items())
        stats = {"candidates": total, "tried": sum(min(_SETS_PER_TASK, total - start) for start in run.finished)}
        collection = replace(collection, sets=tuple(sets), found_by=(NAME,) * len(sets), stats=stats)
        collection = replace(collection, interrupted=run.interrupted, error=run.error)
        if not run.missing:
            free = f"free pieces of {' '.join(map(str, sorted(sizes)))} cells"
            detail = f"{len(sets):,} of the {total:,} sets with {free} solve every target"
            evidence = Evidence("exhaustive search", f"{question.describe()}, with {free}", detail).other_than(
                len(sets)
            )
            collection = replace(collection, status="found" if sets else "none", evidence=evidence)
    return replace(collection, seconds=budget.elapsed, interrupted=collection.interrupted or stop.interrupted)


def _try_batch(question: Question, choices: list[list[Pieces]], start: int, budget: Budget) -> Iterator[list[str]]:
    sieve = _sieve(question)
    for number in range(start, min(start + _SETS_PER_TASK, math.prod(map(len, choices)))):
        pieces = canonical_set(question.keep + _candidate(choices, number), question.puzzle.grid, question.puzzle.flip)
        if sieve.passes(pieces, budget) and verified_misses(question, pieces, NAME, UNLIMITED) == ():
            yield list(map(str, pieces))


# Kept between batches, since it remembers the placements of shapes.
_sieve = lru_cache(maxsize=1)(Sieve)


def _check_sizes(question: Question, sizes: Sequence[int]) -> None:
    count = question.pieces - len(question.keep)
    area = question.puzzle.area - sum(piece.size for piece in question.keep)
    if (len(sizes), sum(sizes)) != (count, area):
        raise InputError(f"the sizes give {len(sizes)} pieces of {sum(sizes)} cells in all, not {count} of {area}")
    if outside := [size for size in sizes if not question.allows_size(size)]:
        raise InputError(f"the size {outside[0]} is outside the size range")


def _choices(question: Question, sizes: Sequence[int], budget: Budget) -> list[list[Pieces]]:
    """For each size, every way to choose its pieces."""
    puzzle = question.puzzle
    shapes = ShapeList(puzzle, limit=MAX_SURVEYED_SETS)
    try:
        shapes.count(max(sizes, default=0), budget)
    except TooManyShapes as error:
        raise InputError(f"there are too many shapes of up to {max(sizes)} cells for a survey") from error
    taken = set(canonical_set(question.keep, puzzle.grid, puzzle.flip)) if question.distinct else set()
    choose = itertools.combinations if question.distinct else itertools.combinations_with_replacement
    total, choices = 1, []
    for size, copies in sorted(Counter(sizes).items()):
        pool = [shape for shape in shapes.pieces(size, budget) if question.allows_piece(shape) and shape not in taken]
        total *= math.comb(len(pool) + (0 if question.distinct else copies - 1), copies)
        choices.append(choose(pool, copies))
    check_limit(total, MAX_SURVEYED_SETS, "sets of these sizes")
    return list(map(list, choices)) if total else [[]]


def _candidate(choices: Sequence[Sequence[Pieces]], number: int) -> Pieces:
    """Made only when it is tried, since listing a million sets takes longer than a short time limit."""
    pieces: Pieces = ()
    for ways in choices:
        number, way = divmod(number, len(ways))
        pieces += ways[way]
    return pieces
