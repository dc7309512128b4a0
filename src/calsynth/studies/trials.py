"""One method on one question, in a process of its own, under hard limits."""

import contextlib
import importlib
import resource
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from calsynth.jobs.processes import Ended, race
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.questions import Question
from calsynth.synth.driver import synthesize
from calsynth.synth.methods import method_named
from calsynth.synth.options import Options

Ending = Literal["found", "none", "timeout", "memout", "crash", "unsupported", "unknown"]

_MEGABYTE = 1 << 20
_POLL_SECONDS = 0.1
_LIBRARIES = {"cnf": "pysat.solvers", "cpsat": "ortools.sat.python.cp_model"}


@dataclass(frozen=True)
class Trial:
    """`found` and `none` settle the question: with an objective, `found` is optimal. `unknown` gave up in time."""

    status: Ending
    seconds: float
    peak_mb: int | None = None
    dates_used: int | None = None
    variables: int | None = None
    clauses: int | None = None
    encoding_seconds: float | None = None
    solving_seconds: float | None = None
    value: int | None = None
    upper_bound: int | None = None
    found_by: str | None = None
    pieces: str | None = None
    """A verified set, even if the trial did not show it to be optimal."""
    note: str | None = None

    @property
    def settled(self) -> bool:
        return self.status in ("found", "none")


class _OutOfMemory(Exception):
    pass


def run_trial(question: Question, options: Options, memory_mb: int, budget: Budget) -> Trial:
    """`options.time_limit` is the trial's. Raises `OutOfTime` if the budget, which is the whole study's, ends first."""
    clock = Budget()
    # The operating system keeps one peak for all the children of a process, so each trial needs a fresh parent.
    with contextlib.closing(race([lambda: _measured(question, options, memory_mb)], budget)) as messages:
        message = next(message for message in messages if message is not None)
    return Trial("crash", clock.elapsed, note=str(message.error)) if isinstance(message, Ended) else message


def _measured(question: Question, options: Options, memory_mb: int) -> Iterator[Trial]:
    # Imports are not the method's work, so they come before the clock starts.
    method = method_named(options.method)
    method.load()
    if not method.local and options.backend in _LIBRARIES:
        importlib.import_module(_LIBRARIES[options.backend])
    meter = _Meter(memory_mb)
    try:
        trial = _from_answer(synthesize(question, options, progress=meter.poll), options)
    except _OutOfMemory:
        trial = Trial("memout", meter.clock.elapsed, **_effort(meter.figures))
    except InputError as error:
        trial = Trial("unsupported", meter.clock.elapsed, note=str(error))
    except CalsynthError as error:
        trial = Trial("crash", meter.clock.elapsed, note=str(error))
    peak = meter.peak_mb()
    yield replace(trial, peak_mb=peak, status="memout" if peak > memory_mb else trial.status)


def _from_answer(answer: Answer, options: Options) -> Trial:
    status: Ending
    if options.time_limit is not None and answer.seconds >= options.time_limit:
        status = "timeout"
    elif answer.status == "none" or (answer.status == "found" and (answer.value is None or answer.optimal)):
        status = answer.status
    else:
        status = "crash" if "error" in answer.stats else "unknown"
    return Trial(
        status,
        answer.seconds,
        value=answer.value,
        upper_bound=answer.upper_bound,
        found_by=answer.found_by if answer.status == "found" else None,
        pieces=" ".join(map(str, answer.pieces)) if answer.status == "found" else None,
        note=answer.stats.get("error") or answer.stats.get("note") or str(answer.evidence or "") or None,
        **_effort(answer.stats),
    )


def _effort(stats: Mapping[str, Any]) -> dict[str, Any]:
    names = ("variables", "clauses", "encoding_seconds", "solving_seconds")
    return {"dates_used": stats.get("dates"), **{name: stats.get(name) for name in names}}


class _Meter:
    """Watches the resident memory of all that this process starts.

    A limit on address space would be cheaper, but threaded solvers reserve far more than they touch.
    """

    def __init__(self, limit_mb: int) -> None:
        import psutil

        self._psutil, self._limit_mb = psutil, limit_mb
        self._peak, self._polled_at = 0, 0.0
        self.figures: Mapping[str, object] = {}
        self.clock = Budget()

    def poll(self, figures: Mapping[str, object]) -> None:
        self.figures = figures
        if self.clock.elapsed - self._polled_at < _POLL_SECONDS:
            return
        self._polled_at, resident = self.clock.elapsed, 0
        for process in self._psutil.Process().children(recursive=True):
            with contextlib.suppress(self._psutil.Error):
                resident += process.memory_info().rss
        self._peak = max(self._peak, resident)
        if resident > self._limit_mb * _MEGABYTE:
            raise _OutOfMemory

    def peak_mb(self) -> int:
        """Also catches a peak between two polls."""
        reaped = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return -(-max(self._peak, reaped) // _MEGABYTE)
