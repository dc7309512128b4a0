"""Checks the results that are tables of figures, by measuring again."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from calsynth.checking.options import Checking
from calsynth.checking.sets import NO_SET, of_many_sets
from calsynth.model.answers import Answer
from calsynth.model.errors import InputError
from calsynth.model.piece_text import parse_pieces
from calsynth.model.questions import Question
from calsynth.model.records import needed, texts
from calsynth.model.verdicts import Verdict, taken_on_trust
from calsynth.studies.comparison import Comparison, contradictions
from calsynth.studies.counting import Counts, count_by_target
from calsynth.studies.difficulty import measure_difficulty
from calsynth.studies.ranking import Figures, SetTable, difficulty_figures, place_of, tiling_figures
from calsynth.synth.certify import Score
from calsynth.synth.given_sets import verify_each

_NO_BOARD = "the figures themselves, since this older file does not hold its board"
# A stored figure may have been rounded to three decimals.
_ROUNDING = 0.002


def check_counts(counts: Counts, how: Checking) -> Verdict:
    about = Verdict(subject=f"{counts.total:,} tilings of {len(counts.counts):,} targets", checked=("the total",))
    if not counts.puzzle:
        return about.joined(taken_on_trust(_NO_BOARD))
    claimed = [*counts.counts, *counts.impossible]
    if strangers := set(claimed).difference(counts.puzzle.all_targets):
        raise InputError(f"the board has no target {min(strangers)!r}")
    if misplaced := [target for target in counts.impossible if not counts.puzzle.is_impossible(target)]:
        return about.joined(Verdict((f"{misplaced[0]} is listed as impossible, but is not",)))
    again = count_by_target(counts.puzzle, list(dict.fromkeys(claimed)), how.budget)
    problems = [*_differences("", counts.counts, again.counts), *_differences("", counts.impossible, again.impossible)]
    return about.joined(Verdict(tuple(problems), checked=("every count, by the kernel",)))


def check_ranking(table: SetTable, how: Checking) -> Verdict:
    if not (rows := table.ranking):
        raise InputError(NO_SET)
    about = Verdict(subject=f"the {table.measure} of {len(rows):,} sets")
    try:
        problems = [problem for row in rows for problem in _row_problems(row)]
        places = [place_of(row, table.ranked_by) for row in rows] if table.ranked_by else []
        if places != sorted(places):
            problems.append(f"the sets are not in the order of their {table.ranked_by}")
    except (KeyError, TypeError) as error:
        raise InputError(f"a row of 'ranking' lacks a figure, or has one that is no number ({error})") from error
    if not table.boards:
        return about.joined(Verdict(tuple(problems), checked=("that each row adds up",)), taken_on_trust(_NO_BOARD))
    # The two ends are the headline, so they are always measured.
    chosen = [
        *rows[:1],
        *rows[1:][-1:],
        *how.drawn_from(rows[1:-1]),
    ]
    for row in chosen:
        problems += _differences(f"{row.get('set')}: ", row, _figures_afresh(table, row, how))
    verdict = about.joined(
        Verdict(tuple(problems), checked=(f"the order, and {len(chosen):,} sets by measuring again",))
    )
    left = len(rows) - len(chosen)
    return verdict.joined(taken_on_trust(f"the figures of the other {left:,} sets")) if left else verdict


def _row_problems(row: Figures) -> Iterator[str]:
    if values := list(row.get("by_target", {}).values()):
        implied = {"minimum": min(values), "mean": sum(values) / len(values), "maximum": max(values)}
        yield from _differences(f"{row['set']}: ", row, implied)
    elif row.get("mean") is not None and not row["minimum"] - _ROUNDING <= row["mean"] <= row["maximum"] + _ROUNDING:
        yield f"{row['set']}: the mean is not between the minimum and the maximum"


def _figures_afresh(table: SetTable, row: Figures, how: Checking) -> Figures:
    if not 0 <= (place := needed(row, "board", int)) < len(table.boards):
        raise InputError(f"there is no board {place}")
    puzzle = replace(table.boards[place], pieces=parse_pieces(texts(row, "pieces"), table.boards[place].grid))
    if strangers := set(table.targets or ()).difference(puzzle.all_targets):
        raise InputError(f"the board has no target {min(strangers)!r}")
    if table.measure == "tilings":
        return tiling_figures(puzzle, table.targets, how.budget)
    return difficulty_figures(measure_difficulty(puzzle, puzzle.pieces, table.targets, budget=how.budget))


def _differences(place: str, given: Mapping[str, Any], right: Mapping[str, Any]) -> Iterator[str]:
    for name, value in right.items():
        claimed = given.get(name)
        is_close = isinstance(value, float) and isinstance(claimed, float) and math.isclose(claimed, value)
        if claimed != value and not is_close:
            yield f"{place}{name} is given as {claimed}, but is {value}"


def check_comparison(comparison: Comparison, how: Checking) -> Verdict:
    """Times cannot be checked. The sets can, and whether the rows agree with each other."""
    problems, claims, values = [], {}, []
    for row in comparison.rows:
        trial, named = row.trial, f"{row.method} (seed {row.seed}, on {row.question})"
        if row.question not in comparison.questions or row.method not in comparison.methods:
            raise InputError(f"the row of {named} names a question or a method that the file does not list")
        question = comparison.questions[row.question]
        if abs(row.par2 - trial.par2(comparison.run_time)) > _ROUNDING:
            problems.append(f"{named}: its PAR-2 does not follow from its status and its time")
        if trial.status == "found" and not trial.pieces:
            problems.append(f"{named}: its status is found, but it has no set")
        if trial.status == "none" and trial.pieces:
            problems.append(f"{named}: its status is none, but it has a set")
        if trial.pieces and not question.relabel:  # A row does not hold the layout.
            pieces = parse_pieces(trial.pieces.split(), question.puzzle.grid, connected=False)
            claims[row.question, pieces] = Answer(question, "unknown", pieces)
            values.append((named, trial.value, (row.question, pieces)))
    verdicts = dict(zip(claims, verify_each(list(claims.values()), how.budget), strict=True))
    for named, given, key in values:
        if given is not None and given != (value := _value(claims[key].question, verdicts[key])):
            problems.append(f"{named}: its value is given as {given}, but is {value}")
    problems += (message for _, message in contradictions(comparison))
    about = Verdict(
        tuple(problems),
        subject=f"{len(comparison.rows):,} runs of {len(comparison.methods)} methods",
        checked=("that the ranking follows from the rows, and that no row contradicts another",),
    )
    sets = replace(of_many_sets(list(verdicts.values())), unsolved=(), rejected=())
    return about.joined(sets, taken_on_trust("the times, each `none` and bound, and any set on moved labels"))


def _value(question: Question, verdict: Verdict) -> int | None:
    refused = set(verdict.rejected).intersection(question.forbidden)
    return Score(len(question.required) - len(verdict.unsolved), len(refused)).value(question)
