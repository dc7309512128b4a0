"""The search for the easiest, the hardest or the most even set, among those that solve every target."""

import math
import random
import statistics
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations, product
from typing import Literal, NamedTuple, get_args

from calsynth.jobs.runs import JobOptions, LedgerFile, Scheduler, run_shards
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import InputError, unknown_name
from calsynth.model.limits import MAX_GENERATOR_RUNS, check_positive
from calsynth.model.piece_text import parse_pieces
from calsynth.model.progress import Progress, silent
from calsynth.model.puzzles import Target
from calsynth.model.question_files import question_record
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.shapes import Piece, Pieces, canonical_set
from calsynth.studies.difficulty import Difficulty, measure_difficulty
from calsynth.studies.narrowing import descend
from calsynth.synth.certify import certify, score
from calsynth.synth.collecting import collect_from
from calsynth.synth.credit import unused_note, unused_options
from calsynth.synth.generators.workbench import Workbench, replaced
from calsynth.synth.methods import refuse_all_but_tiling, refuse_features
from calsynth.synth.options import AUTO, Options
from calsynth.synth.scheduler import run_methods

Aim = Literal["easiest", "hardest", "evenest", "narrowest"]

# A step is tried on so many targets first, which rules out most steps at a fifteenth of the cost on a full calendar.
_SAMPLED_TARGETS = 24
# The rest of a time limit is kept for the climbs, and for verifying the counts of tilings.
_SHARE_OF_TIME_FOR_STARTS = 0.5
_SHARE_OF_TIME_FOR_DESCENTS = 0.8


class _Step(NamedTuple):
    height: float
    """The figure, times the sign of a gain."""
    drawings: list[str]
    found_by: str
    started_by: str


def _unevenness(difficulty: Difficulty) -> float:
    """The factor by which a target's difficulty typically differs from the middle: the geometric deviation."""
    return math.exp(statistics.pstdev(map(math.log, difficulty.by_target.values())))


_MEASURES: dict[str, tuple[str, int, Callable[[Difficulty], float]]] = {
    "easiest": ("difficulty", -1, lambda difficulty: difficulty.mean or 0),
    "hardest": ("difficulty", 1, lambda difficulty: difficulty.mean or 0),
    "evenest": ("unevenness", -1, _unevenness),
}
"""For each aim of a climb: the name of its figure, the sign of a gain, and the figure."""


def find_extreme(
    question: Question,
    aim: Aim,
    options: Options | None = None,
    *,
    climbs: int = 8,
    ledger: LedgerFile = None,
    scheduler: Scheduler = None,
    progress: Progress = silent,
) -> Answer:
    """The most extreme set that the climbs reach. Nothing shows that no set is more extreme.

    `options.method` supplies the sets to start from, and `stats` has the `difficulty` or the `unevenness`. For
    `narrowest` the climbs are annealing runs, and the answer's question has the range of tilings reached. For any aim,
    `stats` has a `merit`, of which more is better, and the number of climbs left `unfinished`.
    """
    if aim not in get_args(Aim):
        raise unknown_name("aim", aim, get_args(Aim))
    check_positive(climbs, "--climbs")
    climbs = min(climbs, MAX_GENERATOR_RUNS)  # A huge number is a way to say "until the time limit".
    refuse_all_but_tiling(f"the search for the {aim} set", question)
    options = options or Options()
    budget, where = Budget(options.time_limit), JobOptions(jobs=options.jobs, ledger=ledger, scheduler=scheduler)
    if aim == "narrowest":
        if options.method not in (AUTO, "anneal"):
            raise InputError(f"the narrowest set is found by annealing alone, not by --method {options.method}")
        return _narrowest(question, options, climbs, where, budget, progress)
    figure, sign, _ = _MEASURES[aim]
    share = options.time_limit and options.time_limit * _SHARE_OF_TIME_FOR_STARTS
    starts = collect_from(run_methods, question, climbs, replace(options, time_limit=share), progress)
    if not starts.sets:
        answer = Answer(question, starts.status, evidence=starts.evidence, note=starts.note, error=starts.error)
        return replace(answer, seconds=budget.elapsed, interrupted=starts.interrupted)
    numbers = range(0 if starts.interrupted else len(starts.sets))
    identity = {"work": aim, "question": question_record(question), "seed": options.seed, "method": options.method}
    task = partial(_climb_from, starts, aim, options.seed)
    run = run_shards(task, numbers, identity, where, budget=budget, progress=progress)
    run.check()
    steps = [_Step(*item) for _, item in run.items()]
    best = max(steps, default=_Step(0, list(map(str, starts.sets[0])), starts.found_by[0], starts.found_by[0]))
    height, pieces = best.height, parse_pieces(best.drawings, question.puzzle.grid)
    reached = f"Mean difficulty {sign * height:.1f}" if figure == "difficulty" else f"Unevenness {-height:.2f}"
    note = f"{reached}, the {aim} of {len(steps)} sets on the climbs." if steps else "No set was measured in time."
    note = " ".join([note, unused_note(unused_options(options, [best.started_by]))]).rstrip()
    answer = _concluded(question, pieces, best.found_by, note, budget, starts.interrupted or run.interrupted)
    if not steps:
        return replace(answer, status="unknown")
    # There may be fewer sets than climbs, and then a climb from each is all that can be done.
    wanted = len(starts.sets) if starts.status == "none" else climbs
    return _with_outcome(replace(answer, stats={figure: sign * height}), height, len(run.finished), wanted)


def _climb_from(starts: Collection, aim: str, seed: int, number: int, budget: Budget) -> Iterator[_Step]:
    start, method = starts.sets[number], starts.found_by[number]
    for height, pieces in _climb(Workbench(starts.question, (seed, number), budget), start, aim):
        yield _Step(height, list(map(str, pieces)), method if pieces == start else f"climbing from {method}", method)


def _narrowest(
    question: Question, options: Options, runs: int, where: JobOptions, budget: Budget, progress: Progress
) -> Answer:
    if evidence := rules_argument(question):
        return Answer(question, "none", evidence=evidence)
    refuse_features(
        "the search for the narrowest set", {"a --keep of every piece": len(question.keep) == question.pieces}
    )
    identity = {"work": "narrowest", "question": question_record(question), "seed": options.seed}
    part, task = Budget(budget.remaining * _SHARE_OF_TIME_FOR_DESCENTS), partial(_descent, question, options.seed)
    run = run_shards(task, range(runs), identity, where, budget=part, progress=progress)
    run.check()
    if not (met := [spread for _, spread in run.items()]):
        note = "No run reached a set that does all that is asked; try more --climbs."
        return Answer(question, "unknown", seconds=budget.elapsed, interrupted=run.interrupted, note=note)
    ratio, fewest, most, drawings = min(met)
    pieces = canonical_set(parse_pieces(drawings, question.puzzle.grid), question.puzzle.grid, question.puzzle.flip)
    note = f"The most tilings are {ratio:.1f} times the fewest, the narrowest range that the runs reached."
    note = " ".join([note, unused_note(unused_options(options, ["anneal"]))]).rstrip()
    answer = _concluded(replace(question, tilings=(fewest, most)), pieces, "anneal", note, budget, run.interrupted)
    return _with_outcome(answer, -ratio, len(run.finished), runs)


def _descent(question: Question, seed: int, number: int, budget: Budget) -> Iterator[tuple[float, int, int, list[str]]]:
    for ratio, fewest, most, pieces in descend(question, random.Random(f"{seed}/{number}").getrandbits(31), budget):
        yield ratio, fewest, most, list(map(str, pieces))


def _concluded(question: Question, pieces: Pieces, found_by: str, note: str, budget: Budget, stopped: bool) -> Answer:
    answer = certify(question, pieces, found_by, budget=Budget(0) if stopped else budget)
    note = " ".join(filter(None, [note, answer.note]))
    return replace(answer, seconds=budget.elapsed, interrupted=stopped or answer.interrupted, note=note)


def _with_outcome(answer: Answer, merit: float, finished: int, wanted: int) -> Answer:
    """Says how good the set is, and whether a time limit or Ctrl-C left some climbs undone."""
    stats = {**answer.stats, "merit": merit, "unfinished": wanted - finished}
    stopped = f" It was stopped with {finished:,} of {wanted:,} climbs finished." if finished < wanted else ""
    return replace(answer, stats=stats, note=f"{answer.note}{stopped}")


def _climb(bench: Workbench, start: Pieces, aim: str) -> Iterator[tuple[float, Pieces]]:
    """Each set on the way up, with its figure times the sign. A sample of targets weeds out most steps."""
    question, puzzle, (_, sign, measure) = bench.question, bench.puzzle, _MEASURES[aim]
    sample = tuple(bench.shuffled(question.required)[:_SAMPLED_TARGETS])

    def height(pieces: Pieces, targets: tuple[Target, ...]) -> float:
        return sign * measure(measure_difficulty(puzzle, question.keep + pieces, targets))

    pieces = tuple((Counter(start) - Counter(map(bench.shape, question.keep))).elements())
    reached = height(pieces, question.required)
    while True:
        yield reached, canonical_set(question.keep + pieces, puzzle.grid, puzzle.flip)
        sampled = height(pieces, sample)
        for other in _neighbours(bench, pieces):
            promising = bench.solves(other) and bench.answers(other) and height(other, sample) > sampled
            promising = promising and not (question.tilings and score(question, question.keep + other).outside)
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
