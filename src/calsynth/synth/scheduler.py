"""Runs a plan: each job in a child process, where its methods take turns.

A method says when it has done a turn's work, and no clock is read. So one job and one seed give one answer, whatever
the load on the machine.
"""

import contextlib
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from calsynth.jobs.processes import Ended, race
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError, PlugInError
from calsynth.model.questions import Question
from calsynth.synth.certify import score
from calsynth.synth.methods import SOLVER_METHODS, Finding, run_method
from calsynth.synth.options import Options
from calsynth.synth.plan import Job, plan
from calsynth.synth.plugs import watched
from calsynth.verify import set_problems


class Source(NamedTuple):
    """One run of a method. Two jobs may run the same method, with different seeds."""

    method: str
    seed: int


class Report(NamedTuple):
    source: Source
    finding: Finding
    """Its set, if it has one, obeys the rules for pieces and has a score."""


def run_methods(
    question: Question, options: Options, budget: Budget, every_round: bool = False
) -> Generator[Report | CalsynthError | None, None, None]:
    """Gives each report as it arrives, the error of a job that has died, and None while all jobs are quiet.

    Bad input, a plug-in's exception and the time limit are raised.
    """
    question.require_rules()
    jobs = [partial(_run_job, job, question, budget, every_round) for job in plan(question, options)]
    with contextlib.closing(race(jobs, budget)) as messages:
        for message in messages:
            if not isinstance(message, Ended):
                yield message
            elif isinstance(message.error, InputError | OutOfTime | PlugInError):
                raise message.error
            else:
                yield message.error


def _run_job(job: Job, question: Question, budget: Budget, every_round: bool) -> Iterator[Report]:
    """Each method is a generator. When its turns are used, it goes to the back of the queue and later resumes."""
    waiting = deque((name, _findings(name, question, job.options, budget)) for name in job.turns)
    while waiting:
        name, findings = waiting.popleft()
        turns_left = job.turns[name]
        for finding in findings:
            if not every_round:
                finding = replace(finding, rounds=())
            yield Report(Source(name, job.options.seed), _checked(finding, question, budget))
            if finding.ends_turn:
                turns_left -= 1
            if not turns_left:
                waiting.append((name, findings))
                break


def _findings(name: str, question: Question, options: Options, budget: Budget) -> Iterator[Finding]:
    """A method that only helps is skipped if it cannot express the question."""
    search = partial(run_method, name, question, options, budget)
    if name == options.method or name in SOLVER_METHODS:
        yield from watched(search, name, options)
    else:
        with contextlib.suppress(InputError):
            yield from search()


def _checked(finding: Finding, question: Question, budget: Budget) -> Finding:
    """Drops a bound without evidence and a set that breaks the rules for pieces, and scores any other set."""
    if finding.upper_bound is not None and not finding.evidence:
        note = f"The upper bound {finding.upper_bound} from {finding.found_by} was dropped: it has no evidence."
        finding = replace(finding, upper_bound=None, note=note)
    if finding.pieces and (problem := next(set_problems(question, finding.pieces), None)):
        finding = replace(finding, pieces=(), note=f"A set from {finding.found_by} was dropped: {problem}.")
    elif finding.pieces and finding.score is None:
        finding = replace(finding, score=score(question, finding.pieces, finding.relabelled, budget))
    return finding
