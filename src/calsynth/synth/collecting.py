"""Many distinct sets for one question."""

import contextlib
from collections.abc import Callable, Generator
from dataclasses import replace
from functools import partial

from calsynth.model.answers import Answer, Provenance, Status
from calsynth.model.budget import UNLIMITED, Budget
from calsynth.model.collections import Collection
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.limits import check_positive
from calsynth.model.progress import Progress, silent
from calsynth.model.questions import Question
from calsynth.model.rule_conflicts import rules_argument
from calsynth.model.shapes import Pieces, canonical_set
from calsynth.model.stopping import stoppable
from calsynth.model.verdicts import Verdict
from calsynth.synth.census.counting import count_problem
from calsynth.synth.census.quoting import quote_then_search
from calsynth.synth.census.recorded import ORIGIN, quoted_note
from calsynth.synth.certify import certify_in_time
from calsynth.synth.credit import unused_note, unused_options
from calsynth.synth.given_sets import verify_each
from calsynth.synth.methods import Finding
from calsynth.synth.options import Options, options_record
from calsynth.synth.plugs import check_parts
from calsynth.synth.scheduler import Report

Search = Callable[[Question, Options, Budget], Generator[Report | CalsynthError | None, None, None]]
"""`run_methods`, with or without a look at the records first."""


def collect(
    question: Question, count: int, options: Options | None = None, *, progress: Progress = silent
) -> Collection:
    """Searches until it has `count` sets that differ in their shapes. A time limit or Ctrl-C gives those so far."""
    search = partial(quote_then_search, many=count > 1)
    return collect_from(search, question, count, options or Options(), progress)


def collect_from(search: Search, question: Question, count: int, options: Options, progress: Progress) -> Collection:
    check_positive(count, "--count")
    if question.maximize:
        raise InputError("--count cannot express --maximize: every set of a collection does all that is asked")
    budget = Budget(options.time_limit)
    check_parts(options)
    answers: dict[Pieces, Answer] = {}
    methods: set[str] = set()
    repeats, error = 0, None
    evidence = rules_argument(question)
    with stoppable() as stop, contextlib.closing(search(question, options, budget)) as reports:
        for report in () if evidence else reports:
            if isinstance(report, Report):
                finding = report.finding
                pieces = canonical_set(finding.pieces, question.puzzle.grid, question.puzzle.flip)
                if pieces in answers:
                    repeats += 1
                elif pieces and (answer := _verified(question, pieces, finding, budget)):
                    answers[pieces] = answer
                    methods.add(report.source.method)
                if evidence := finding.evidence:
                    methods.add(report.source.method)
            elif report:
                error = str(report)
            progress({"sets": f"{len(answers)}/{count}"})
            if evidence or len(answers) == count:
                break
    unused = unused_options(options, methods) if answers or evidence else ()
    quoted = sum(answer.found_by == ORIGIN for answer in answers.values())
    status: Status = "found" if len(answers) == count else "none" if evidence else "unknown"
    return Collection(
        question,
        status,
        tuple(answers),
        tuple(answer.found_by or "" for answer in answers.values()),
        tuple(answer.relabelled for answer in answers.values() if answer.relabelled),
        evidence.other_than(len(answers)) if evidence and status == "none" else None,
        budget.elapsed,
        stop.interrupted,
        {"repeats": repeats},
        note=" ".join(filter(None, [stop.note, quoted_note(quoted), unused_note(unused)])) or None,
        error=error,
        provenance=Provenance(seed=options.seed, options=options_record(options), unused=unused),
    )


def verify_collection(collection: Collection, *, budget: Budget = UNLIMITED) -> list[Verdict]:
    """A verdict on each set, by tilings from the kernel. A set that repeats an earlier one is not valid."""
    puzzles = collection.puzzles
    claims = [Answer(collection.question, "unknown", puzzle.pieces, relabelled=puzzle) for puzzle in puzzles]
    numbers: dict[Pieces, int] = {}
    verdicts = []
    for number, (puzzle, verdict) in enumerate(zip(puzzles, verify_each(claims, budget), strict=True), 1):
        if (first := numbers.setdefault(canonical_set(puzzle.pieces, puzzle.grid, puzzle.flip), number)) != number:
            verdict = replace(verdict, problems=(*verdict.problems, f"it has the same shapes as set {first}"))
        if collection.counts and verdict.valid:
            stated = [(puzzle.pieces, collection.counts[number - 1])]
            if problem := count_problem(collection.question, stated, budget):
                verdict = replace(verdict, problems=(problem,))
        verdicts.append(verdict)
    return verdicts


def _verified(question: Question, pieces: Pieces, finding: Finding, budget: Budget) -> Answer | None:
    """The answer without its tilings, if the candidate is one."""
    if finding.score and finding.score.faults(question):
        return None
    answer = certify_in_time(question, pieces, finding.found_by, finding.relabelled, budget)
    return replace(answer, tilings={}) if answer.status == "found" else None
