"""The search for the easiest or the hardest set: hill climbing among the sets that solve every target."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations, product
from typing import Literal

from calsynth.jobs.processes import streams
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.errors import unknown_name
from calsynth.model.limits import check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Target
from calsynth.model.questions import Question
from calsynth.model.shapes import Piece, Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.studies.difficulty import measure_difficulty
from calsynth.synth.certify import judge
from calsynth.synth.collecting import collect
from calsynth.synth.generators.workbench import Workbench, replaced
from calsynth.synth.methods import refuse_all_but_tiling
from calsynth.synth.options import Options

Aim = Literal["easiest", "hardest"]

_SIGNS = {"easiest": -1, "hardest": 1}
_SAMPLED_TARGETS = 24
_SHARE_OF_TIME_FOR_STARTS = 0.5


def find_extreme(
    question: Question, aim: Aim, options: Options | None = None, *, climbs: int = 8, progress: Progress = silent
) -> Answer:
    """The set of the lowest or highest mean difficulty that the climbs reach, which is in `stats["difficulty"]`.

    `options.method` supplies the sets to start from. Nothing shows that no set is more extreme.
    """
    if aim not in _SIGNS:
        raise unknown_name("aim", aim, _SIGNS)
    check_positive(climbs, "--climbs")
    refuse_all_but_tiling(f"the search for the {aim} set", question)
    options, sign = options or Options(), _SIGNS[aim]
    budget = Budget(options.time_limit)
    share = options.time_limit and options.time_limit * _SHARE_OF_TIME_FOR_STARTS
    starts = collect(question, climbs, replace(options, time_limit=share), progress=progress)
    if not starts.sets:
        answer = Answer(question, starts.status, evidence=starts.evidence, stats=starts.stats)
        return replace(answer, seconds=budget.elapsed, interrupted=starts.interrupted)

    def work(number: int) -> Iterator[tuple[float, Pieces]]:
        return _climb(Workbench(question, (options.seed, number), budget), starts.sets[number], sign)

    steps: list[tuple[float, Pieces, int]] = []
    with stoppable() as stop:
        numbers = range(0 if starts.interrupted else len(starts.sets))
        for number, step in streams(work, numbers, options.jobs, budget):
            steps.append((*step, number))
            progress({"steps": len(steps), aim: f"{sign * max(steps)[0]:.1f}"})
    height, pieces, number = max(steps, default=(0, starts.sets[0], 0))
    note = f"Mean difficulty {sign * height:.1f}, the {aim} of {len(steps)} sets on the climbs."
    stats = {"difficulty": sign * height, "note": note} if steps else {"note": "No set was measured in time."}
    found_by = starts.found_by[number] if pieces == starts.sets[number] else f"climbing from {starts.found_by[number]}"
    answer = judge(question, pieces, found_by)
    interrupted = starts.interrupted or stop.interrupted
    status = answer.status if steps else "unknown"
    return replace(answer, status=status, seconds=budget.elapsed, interrupted=interrupted, stats=stats)


def _climb(bench: Workbench, start: Pieces, sign: int) -> Iterator[tuple[float, Pieces]]:
    """Each set on the way up, with its mean difficulty times the sign. A sample of targets weeds out most steps."""
    question, puzzle = bench.question, bench.puzzle
    sample = tuple(bench.shuffled(question.required)[:_SAMPLED_TARGETS])

    def height(pieces: Pieces, targets: tuple[Target, ...]) -> float:
        return sign * (measure_difficulty(puzzle, question.keep + pieces, targets).mean or 0)

    pieces = tuple((Counter(start) - Counter(map(bench.shape, question.keep))).elements())
    reached = height(pieces, question.required)
    while True:
        yield reached, canonical_set(question.keep + pieces, puzzle.grid, puzzle.flip)
        sampled = height(pieces, sample)
        for other in _neighbours(bench, pieces):
            promising = bench.solves(other) and bench.answers(other) and height(other, sample) > sampled
            if promising and (measured := height(other, question.required)) > reached:
                pieces, reached = other, measured
                break
        else:
            return


def _neighbours(bench: Workbench, pieces: Pieces) -> list[Pieces]:
    """One cell moves, within its piece or to another. In random order."""
    moves: list[tuple[tuple[Piece, ...], tuple[Piece, ...]]] = [
        ((piece,), (reshaped,)) for piece in pieces for rest in bench.smaller(piece) for reshaped in bench.larger(rest)
    ]
    moves += [
        ((giver, taker), after)
        for giver, taker in permutations(pieces, 2)
        if giver.size > bench.question.min_size
        for after in product(bench.smaller(giver), bench.larger(taker))
    ]
    return bench.shuffled(sorted({tuple(sorted(replaced(pieces, *move))) for move in moves} - {tuple(sorted(pieces))}))
