"""Every set of given sizes, tried one by one."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from calsynth.jobs.processes import streams
from calsynth.kernel.shapes import ShapeList, TooManyShapes
from calsynth.model.answers import Evidence, Status
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError
from calsynth.model.limits import MAX_SURVEYED_SETS, check_limit
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.synth.certify import certify_in_time
from calsynth.synth.collecting import no_others
from calsynth.synth.generators.workbench import Workbench
from calsynth.synth.methods import refuse_all_but_tiling

NAME = "survey"

_SETS_PER_TASK = 200


def survey(
    question: Question,
    sizes: Sequence[int],
    *,
    jobs: int | None = None,
    time_limit: float | None = None,
    progress: Progress = silent,
) -> Collection:
    """All answers whose pieces, besides those to keep, have these sizes. `stats` has the `candidates` and `tried`."""
    refuse_all_but_tiling(NAME, question)
    budget = Budget(time_limit)
    bench = Workbench(question, 0, budget)
    _check_sizes(bench, sizes)
    puzzle, found = question.puzzle, []
    stats = {"candidates": 0, "tried": 0}
    complete = False

    def work(start: int) -> Iterator[tuple[int, list[Pieces]]]:
        batch = [_candidate(choices, number) for number in range(start, min(start + _SETS_PER_TASK, total))]
        passed = [question.keep + pieces for pieces in batch if bench.solves(pieces) and bench.answers(pieces)]
        answers = (
            certify_in_time(question, canonical_set(pieces, puzzle.grid, puzzle.flip), NAME) for pieces in passed
        )
        yield len(batch), [answer.pieces for answer in answers if answer.status == "found"]

    with stoppable() as stop:
        choices = _choices(bench, sizes)
        stats["candidates"] = total = math.prod(map(len, choices))
        for _, (tried, sets) in streams(work, range(0, total, _SETS_PER_TASK), jobs, budget):
            found += sets
            stats["tried"] += tried
            progress({"tried": f"{stats['tried']}/{total}", "sets": len(found)})
        complete = True
    status: Status = "unknown" if not complete else "found" if found else "none"
    free = f"free pieces of {' '.join(map(str, sorted(sizes)))} cells"
    detail = f"{len(found):,} of the {stats['tried']:,} sets with {free} solve every target"
    evidence = no_others(Evidence("exhaustive search", f"{question.describe()}, with {free}", detail), len(found))
    return Collection(
        question,
        status,
        tuple(sorted(found)),
        (NAME,) * len(found),
        evidence=evidence if complete else None,
        seconds=budget.elapsed,
        interrupted=stop.interrupted,
        stats=stats,
    )


def _check_sizes(bench: Workbench, sizes: Sequence[int]) -> None:
    question = bench.question
    if len(sizes) != bench.count or sum(sizes) != bench.area:
        raise InputError(
            f"the sizes give {len(sizes)} pieces of {sum(sizes)} cells in all, not {bench.count} of {bench.area}"
        )
    if outside := [size for size in sizes if not question.min_size <= size <= (question.max_size or size)]:
        raise InputError(f"the size {outside[0]} is outside the size range")


def _choices(bench: Workbench, sizes: Sequence[int]) -> list[list[Pieces]]:
    """For each size, every way to choose its pieces."""
    question, shapes = bench.question, ShapeList(bench.puzzle, limit=MAX_SURVEYED_SETS)
    try:
        shapes.count(max(sizes, default=0), bench.budget)
    except TooManyShapes as error:
        raise InputError(f"there are too many shapes of up to {max(sizes)} cells for a survey") from error
    taken = set(map(bench.shape, question.keep)) if question.distinct else set()
    choose = itertools.combinations if question.distinct else itertools.combinations_with_replacement
    total, choices = 1, []
    for size, copies in sorted(Counter(sizes).items()):
        pool = [shape for shape in shapes.pieces(size, bench.budget) if bench.allows(shape) and shape not in taken]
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
