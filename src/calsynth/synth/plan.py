"""Which methods run for a question, and in which processes.

Methods that share a process take turns; each says when it has done a turn's work. The fallback is the local searches,
which run beside the methods that were asked for: they can find a set, but cannot prove that there is none.
"""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, replace

from calsynth.jobs.processes import usable_cores
from calsynth.model.questions import Question
from calsynth.synth.census.method import is_quick
from calsynth.synth.methods import SEEDLESS_METHODS, SOLVER_METHODS
from calsynth.synth.options import AUTO, Options, is_left_to_us, wants_fallback
from calsynth.synth.plugs import solver_methods

Turns = Mapping[str, float]
"""Methods in the order in which they take over a process, each with the number of turns that it gets in a row."""

AUTO_TURNS: dict[str, Turns] = {
    "tile": {"cuts": 4, "cegar": 1, "anneal": 2, "complete": 2},
    "fit": {"cegar": 4, "anneal": 2},
    "most targets": {"cuts": 1, "cegar": 2, "census": 4, "anneal": 7},
    # On a full calendar the solvers seldom get far with the rest, so they get little of the time.
    "refuse with few pieces": {"cuts": 1, "cegar": 1, "anneal": 3, "climb": 3},
    "refuse with many pieces": {"cuts": 1, "cegar": 1, "rigid": 3, "climb": 3, "anneal": 1},
    "range of tilings": {"cuts": 1, "cegar": 1, "anneal": 40},
    "move labels": {"cegar": 1, "anneal": 20},
    "move labels to refuse with many pieces": {"cegar": 1, "rigid": 10, "climb": 5, "anneal": 5},
}
"""What `auto` runs for each kind of question. Besides, the census goes first wherever it is sure to be quick."""

# Below this mean size, a set that refuses dates is mostly dominoes and monominoes, which `rigid` counts, not places.
_SMALL_MEAN_SIZE = 5
# A method that was named gets at least as much of a shared process as the solvers do under `auto`.
_TURNS_OF_A_NAMED_METHOD = 5


@dataclass(frozen=True)
class Job:
    """What one process runs."""

    turns: Turns
    options: Options
    """With this job's seed and, as `jobs`, the number of threads that its solver may use."""


def plan(question: Question, options: Options) -> list[Job]:
    """The first job runs the methods that were asked for, and the other cores run their fallback."""
    cores = options.jobs or usable_cores()
    asked, fallback = _asked_for(question, options), _fallback(question, options)
    if not fallback:
        return _without_fallback(asked, options, cores)
    threads = max(1, cores // 2) if _has_threads(asked, options) else 1
    # A second copy of a method that ignores the seed would only repeat the first.
    seeded = {name: turns for name, turns in fallback.items() if name not in SEEDLESS_METHODS}
    helpers = [_job(fallback if number == 1 else seeded, options, number) for number in range(1, cores - threads + 1)]
    # The fallback also takes turns in the first job, if it has no core of its own or is to have most of the time.
    if not helpers or sum(fallback.values()) > sum(asked.values()):
        asked = {**asked, **fallback}
    return [_job(asked, options, threads=threads), *helpers]


def kind_of(question: Question) -> str:
    """The question's row in `AUTO_TURNS`."""
    has_many_pieces = question.puzzle.area < _SMALL_MEAN_SIZE * question.pieces
    if question.fit:
        return "fit"
    if question.movable_labels:
        return "move labels to refuse with many pieces" if question.forbidden and has_many_pieces else "move labels"
    if question.tilings:
        return "range of tilings"
    if question.forbidden:
        return "refuse with many pieces" if has_many_pieces else "refuse with few pieces"
    return "most targets" if question.maximize else "tile"


def _turns_under_auto(question: Question, options: Options) -> Turns:
    turns = dict(AUTO_TURNS[kind_of(question)])
    if not is_left_to_us(options):
        turns.pop("census", None)
    elif is_quick(question):
        turns = {"census": math.inf} | {name: count for name, count in turns.items() if name != "census"}
    return turns


def _asked_for(question: Question, options: Options) -> Turns:
    """The named method or, under `auto`, the methods that can prove a `none` or a bound."""
    allowed = solver_methods(options)
    if options.method != AUTO:
        return {options.method: _TURNS_OF_A_NAMED_METHOD}
    turns = {
        name: count for name, count in _turns_under_auto(question, options).items() if name in (*allowed, "census")
    }
    if not set(turns).intersection(allowed):  # The refiner belongs to a method that the table leaves out.
        turns |= dict.fromkeys(allowed, _TURNS_OF_A_NAMED_METHOD)
    return turns


def _fallback(question: Question, options: Options) -> Turns:
    """The local searches that suit the question."""
    if not wants_fallback(options):
        return {}
    others = (*SOLVER_METHODS, "census", options.method)
    return {name: count for name, count in AUTO_TURNS[kind_of(question)].items() if name not in others}


def _without_fallback(asked: Turns, options: Options, cores: int) -> list[Job]:
    """A named local search runs on each core, with its own seed. Other methods get a process each, if cores allow."""
    if options.method not in (AUTO, *SOLVER_METHODS, *SEEDLESS_METHODS):
        return [_job(asked, options, number) for number in range(cores)]
    if cores < len(asked):
        return [_job(asked, options)]
    threads = cores // len(asked) if _has_threads(asked, options) else 1
    return [_job({name: count}, options, threads=threads) for name, count in asked.items()]


def _has_threads(asked: Turns, options: Options) -> bool:
    return options.backend != "cnf" and any(name in SOLVER_METHODS for name in asked)


def _job(turns: Turns, options: Options, number: int = 0, threads: int = 1) -> Job:
    seed = random.Random(f"{options.seed}/{number}").getrandbits(31) if number else options.seed
    return Job(turns, replace(options, seed=seed, jobs=threads, fallback=wants_fallback(options)))
