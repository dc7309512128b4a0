"""The census as a method: in one process, it reports every set and then that there is no other."""

from collections.abc import Iterator

from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.questions import Question
from calsynth.synth.census.shards import METHOD, Plan, leader_sizes, refuse_inexpressible
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options

# Each further cell about triples the shapes to list, and each further piece multiplies the work for one by over ten.
_QUICK_SIZE = 21
_QUICK_PIECES = 4
_SMALL_AREA = 20
_SMALL_AREA_PIECES = 6


def is_quick(question: Question) -> bool:
    """Whether the method applies and, to judge by the question's structure, ends within seconds."""
    try:
        refuse_inexpressible(question)
    except InputError:
        return False
    puzzle = question.puzzle
    if puzzle.area <= _SMALL_AREA and puzzle.grid.dimension == 2:
        return question.pieces <= _SMALL_AREA_PIECES
    # A shape that fits on every target must dodge the open cells, so it seldom covers over half of those that vary.
    # That holds only if most of their combinations are required.
    varying = {cell for target in question.required for cell in puzzle.open_cells(target)}
    dodging = len(varying) // 2 + 1 if 2 * len(question.required) > len(puzzle.targets) else 0
    largest = min(question.sizes.stop - 1, len(puzzle.cells) - dodging)
    return question.pieces <= _QUICK_PIECES and len(puzzle.grid.steps) * largest <= 4 * _QUICK_SIZE


def search(question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    plan = Plan(question)
    leaders = found = 0
    for size in leader_sizes(question):
        for number in plan.numbers([size], budget):
            run = plan.leaders(number, budget)
            for pieces in plan.sets(run, budget)[0]:
                found += 1
                yield Finding(METHOD, pieces)
            leaders += len(run)
            yield Finding(METHOD, stats={"leaders": leaders}, stalled=True)
    detail = f"each of the {leaders:,} shapes that could be the largest piece was tried, and gave "
    detail += f"{found:,} and no other" if found else "no set"
    yield Finding(METHOD, evidence=Evidence("exhaustive search", question.describe(), detail))
