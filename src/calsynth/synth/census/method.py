"""The census as a method, in one process. It reports every set, and then that there is no other.

Asked for the most targets, it lets sets miss ever more of them. Each search that finds none lowers the upper bound,
and the first that finds any has found the best.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace

from calsynth.kernel.census import Halver
from calsynth.kernel.shapes import TooManyShapes
from calsynth.model.answers import Evidence
from calsynth.model.budget import Budget
from calsynth.model.errors import InputError
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces, canonical
from calsynth.synth.census.shards import METHOD, Plan, is_answer, leader_sizes, refuse_inexpressible
from calsynth.synth.certify import score
from calsynth.synth.methods import Finding, refuse_features
from calsynth.synth.options import Options

# Each further cell about triples the shapes to list, and each further piece multiplies the work for one by over ten.
_QUICK_SIZE = 21
_QUICK_PIECES = 4
_SMALL_AREA = 20
_SMALL_AREA_PIECES = 6
_QUICK_HALVED_AREA = 48
# On DragonFjord's board, a branch takes a third of a millisecond, and so do 50 shapes that lead to none.
_BRANCHES_PER_TURN, _SHAPES_PER_BRANCH = 2_000, 50


def is_quick(question: Question) -> bool:
    """Whether the method applies and, to judge by the question's structure, ends within seconds."""
    try:
        _refuse_inexpressible(question)
    except InputError:
        return False
    puzzle = question.puzzle
    if question.pieces == 1:
        return True
    if puzzle.area <= _SMALL_AREA and puzzle.grid.dimension == 2:
        return question.pieces <= (2 if question.maximize else _SMALL_AREA_PIECES)
    if question.maximize:
        return False
    if question.pieces == 2:
        return len(puzzle.grid.steps) * puzzle.area <= 4 * _QUICK_HALVED_AREA
    # A shape that fits on every target must dodge the open cells, so it seldom covers over half of those that vary.
    # That holds only if most of their combinations are required.
    varying = {cell for target in question.required for cell in puzzle.open_cells(target)}
    dodging = len(varying) // 2 + 1 if 2 * len(question.required) > len(puzzle.targets) else 0
    largest = min(question.sizes.stop - 1, len(puzzle.cells) - dodging)
    return question.pieces <= _QUICK_PIECES and len(puzzle.grid.steps) * largest <= 4 * _QUICK_SIZE


def search(question: Question, options: Options, budget: Budget, *, misses: int = 0) -> Iterator[Finding]:
    """`misses` is how many targets the first search for the most may miss."""
    _refuse_inexpressible(question)
    if misses < 0 or (misses and not question.maximize):
        raise InputError("misses must be zero or more, and needs --maximize")
    if question.pieces <= 2:
        yield from _by_cutting(question, budget)
    elif question.maximize:
        yield from _with_more_misses(question, misses, budget)
    else:
        leaders, found = yield from _by_leaders(question, 0, budget)
        yield Finding(METHOD, evidence=_evidence(question, f"{_tried(leaders)}, and gave {_outcome(len(found))}"))


def _refuse_inexpressible(question: Question) -> None:
    refuse_inexpressible(replace(question, maximize=False))
    soft = {"--maximize with targets to refuse": question.forbidden, "--maximize with --tilings": question.tilings}
    refuse_features("a census", soft if question.maximize else {})


def _by_leaders(question: Question, misses: int, budget: Budget) -> Generator[Finding, None, tuple[int, list[Pieces]]]:
    """Reports the sets that miss no more targets than that. Returns how many leaders it tried, and the sets."""
    plan = Plan(replace(question, maximize=False), misses)
    leaders, found, work = 0, [], 0.0
    for size in leader_sizes(question):
        for number in plan.numbers([size], budget):
            run = plan.leaders(number, budget)
            sets, branches = plan.sets(run, budget)
            for pieces in sets:
                found.append(pieces)
                yield Finding(METHOD, pieces)
            leaders += len(run)
            stats = {"leaders": leaders} | ({"misses": misses} if question.maximize else {})
            work += sum(branches) + len(run) / _SHAPES_PER_BRANCH
            yield Finding(METHOD, stats=stats, ends_turn=work >= _BRANCHES_PER_TURN)
            work %= _BRANCHES_PER_TURN
    return leaders, found


def _with_more_misses(question: Question, misses: int, budget: Budget) -> Iterator[Finding]:
    targets, bounded = len(question.required), False
    while True:
        misses = min(misses, targets - 1)
        try:
            leaders, found = yield from _by_leaders(question, misses, budget)
        except TooManyShapes:
            if not bounded:
                raise
            yield Finding(METHOD, note=f"Too many shapes fit on all but {misses} targets for the census to go on.")
            return
        best = max((score(question, pieces, budget=budget).solved for pieces in found), default=None)
        detail = f"{_tried(leaders)}, with up to {misses} targets missed, and gave "
        detail += "no set" if best is None else f"no set that solves more than {best}"
        bound = targets - misses - 1 if best is None else best
        yield _bounded(question, bound, detail)
        if found or not bound:
            return
        misses, bounded = misses + 1 + misses // 2, True


def _by_cutting(question: Question, budget: Budget) -> Iterator[Finding]:
    """A set of one or two pieces that solves n targets is a way to cut up any but the last n − 1 of them."""
    targets = len(question.required)
    least, found, done = 1 if question.maximize else targets, set(), 0
    halver = Halver(question) if question.pieces == 2 else None
    while done <= targets - least:
        # The lambda is to see `least` rise.
        sets = halver.sets(done, lambda: least, budget) if halver else _whole_regions(question, budget)  # noqa: B023
        for pieces, solved in sets:
            if solved >= least and pieces not in found and is_answer(question, pieces, targets - solved, budget):
                found.add(pieces)
                least = solved + 1 if question.maximize else solved
                yield Finding(METHOD, pieces)
        done = done + 1 if halver else targets
        regions = "the first target's region was" if done == 1 else f"the regions of the first {done} targets were"
        detail = f"{regions} cut into two connected pieces in every way" if halver else "each region was tried whole"
        if question.maximize:
            bound = max(least - 1, targets - done)
            detail += f", and no set among them solves more than {least - 1}"
            yield replace(_bounded(question, bound, detail), ends_turn=True)
        else:
            yield Finding(METHOD, evidence=_evidence(question, f"{detail}, which gave {_outcome(len(found))}"))


def _whole_regions(question: Question, budget: Budget) -> list[tuple[Pieces, int]]:
    """Each shape that some targets leave to cover, and how many do. The verifier's rules drop the unconnected."""
    puzzle, shapes = question.puzzle, Counter[Pieces]()
    for target in question.required:
        budget.check()
        shapes[(canonical(Piece(puzzle.region(target)), puzzle.grid, puzzle.flip),)] += 1
    return shapes.most_common()


def _tried(leaders: int) -> str:
    return f"each of the {leaders:,} shapes that could be the largest piece was tried"


def _outcome(sets: int) -> str:
    return f"{sets:,} and no other" if sets else "no set"


def _bounded(question: Question, bound: int, detail: str) -> Finding:
    """The search never meets a set that solves no target, so it cannot say that there is none."""
    evidence = _evidence(question, detail)
    if not bound:
        evidence = replace(evidence, scope=f"{evidence.scope}, even on one target")
    return Finding(METHOD, upper_bound=bound or None, evidence=evidence)


def _evidence(question: Question, detail: str) -> Evidence:
    return Evidence("exhaustive search", question.describe(), detail)
