"""One method on one question, in a process of its own, under hard limits on CPU time and memory."""

import contextlib
import importlib
import resource
import signal
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from calsynth.jobs.processes import in_child
from calsynth.model.answers import Answer
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.questions import Question
from calsynth.synth.credit import unused_note
from calsynth.synth.driver import synthesize
from calsynth.synth.methods import SOLVER_METHODS
from calsynth.synth.options import AUTO, Options
from calsynth.synth.plugs import named_parts, own_option_names

Ending = Literal["found", "none", "timeout", "memout", "crash", "unsupported", "unknown"]

_MEGABYTE = 1 << 20
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1.0
_SOLVER_MODULES = {"cnf": "calsynth.backends.pysat_solver", "cpsat": "calsynth.backends.cpsat_solver"}


@dataclass(frozen=True)
class Trial:
    """`found` and `none` settle the question: with an objective, `found` is optimal. `unknown` gave up in time."""

    status: Ending
    seconds: float
    """By the clock, as are `encoding_seconds` and `solving_seconds`."""
    peak_mb: int | None = None
    dates_used: int | None = None
    variables: int | None = None
    clauses: int | None = None
    encoding_seconds: float | None = None
    solving_seconds: float | None = None
    value: int | None = None
    upper_bound: int | None = None
    found_by: str | None = None
    """The method that gave the set or the `none`."""
    pieces: str | None = None
    """A verified set, even if the trial did not show it to be optimal."""
    note: str | None = None
    cpu_seconds: float | None = None
    rounds: int | None = None
    conflicts: int | None = None

    @property
    def settled(self) -> bool:
        return self.status in ("found", "none")

    def par2(self, limit: float) -> float:
        """The CPU time taken if the question was settled, and otherwise twice the limit."""
        taken = self.seconds if self.cpu_seconds is None else self.cpu_seconds
        return taken if self.settled else 2.0 * limit


class _OutOfMemory(Exception):
    pass


def run_trial(question: Question, options: Options, cpu_seconds: float, memory_mb: int, budget: Budget) -> Trial:
    """Raises `OutOfTime` if the budget, which is the whole study's, ends first."""
    clock = Budget()
    try:
        # The operating system keeps one peak for all the children of a process, so each trial needs a fresh parent.
        return in_child(lambda: _measured(question, options, cpu_seconds, memory_mb), budget)
    except CalsynthError as error:
        budget.check()
        return Trial("crash", clock.elapsed, note=str(error))


def _measured(question: Question, options: Options, cpu_seconds: float, memory_mb: int) -> Trial:
    # Imports are not the method's work, so they come before the clock starts.
    own_option_names(named_parts(options))
    if options.method in (AUTO, *SOLVER_METHODS, "lns") and options.backend in _SOLVER_MODULES:
        importlib.import_module(_SOLVER_MODULES[options.backend])
    meter = _Meter(cpu_seconds, memory_mb)
    try:
        trial = _from_answer(synthesize(question, replace(options, time_limit=None), progress=meter.poll))
    except _OutOfMemory:
        trial = Trial("memout", meter.clock.elapsed, **_effort(meter.figures))
    except CalsynthError as error:
        status: Ending = "unsupported" if isinstance(error, InputError) else "crash"
        trial = Trial(status, meter.clock.elapsed, note=str(error))
    cpu, peak = meter.stop()
    if cpu + meter.asleep >= cpu_seconds and not (trial.note or "").startswith("contradiction"):
        trial = replace(trial, status="timeout")
    return replace(trial, cpu_seconds=cpu, peak_mb=peak, status="memout" if peak > memory_mb else trial.status)


def _from_answer(answer: Answer) -> Trial:
    status: Ending = "crash" if answer.error else "unknown"
    if answer.status == "none" or (answer.status == "found" and (answer.value is None or answer.optimal)):
        status = answer.status
    unused = answer.provenance.unused if answer.provenance else ()
    remarks = answer.note or str(answer.evidence or ""), unused_note(unused)
    return Trial(
        status,
        answer.seconds,
        value=answer.value,
        upper_bound=answer.upper_bound,
        found_by=answer.provenance.method if answer.provenance and answer.status != "unknown" else None,
        pieces=" ".join(map(str, answer.pieces)) if answer.status == "found" else None,
        note=answer.error or " ".join(filter(None, remarks)) or None,
        **_effort(answer.stats),
    )


def _effort(stats: Mapping[str, Any]) -> dict[str, Any]:
    names = ("variables", "clauses", "conflicts", "encoding_seconds", "solving_seconds")
    return {"dates_used": stats.get("dates"), "rounds": stats.get("round"), **{name: stats.get(name) for name in names}}


class _Meter:
    """Watches the CPU time and the resident memory of all that this process starts.

    Waiting for a core is free, so load does not distort a table. Sleeping is not, so a run that hangs still ends.
    A limit on address space would be cheaper than polling, but threaded solvers reserve far more than they touch.
    """

    def __init__(self, cpu_seconds: float, memory_mb: int) -> None:
        import psutil

        self._psutil, self._cpu_limit, self._memory_limit = psutil, cpu_seconds, memory_mb * _MEGABYTE
        self._peak, self._cpu, self._polled_at, self._before = 0, 0.0, 0.0, _own_cpu()
        self.asleep = 0.0
        self.figures: Mapping[str, object] = {}
        self.clock = Budget()
        # The verifier runs in this process, where nothing polls.
        signal.signal(signal.SIGPROF, _out_of_time)
        signal.setitimer(signal.ITIMER_PROF, min(cpu_seconds + _GRACE_SECONDS, 1e8))

    def poll(self, figures: Mapping[str, object]) -> None:
        self.figures = figures
        if (interval := self.clock.elapsed - self._polled_at) < _POLL_SECONDS:
            return
        self._polled_at += interval
        resident, cpu, awake = 0, _own_cpu() - self._before, False
        for process in self._psutil.Process().children(recursive=True):
            with contextlib.suppress(self._psutil.Error), process.oneshot():
                resident += process.memory_info().rss
                cpu += sum(process.cpu_times()[:4])
                awake |= process.status() == self._psutil.STATUS_RUNNING
        self.asleep += 0 if awake else max(0, interval - (cpu - self._cpu))
        self._peak, self._cpu = max(self._peak, resident), max(self._cpu, cpu)
        if resident > self._memory_limit:
            raise _OutOfMemory
        if self._cpu + self.asleep >= self._cpu_limit:
            _out_of_time()

    def stop(self) -> tuple[float, int]:
        """The CPU seconds and the peak in MB, with what happened since the last poll."""
        signal.setitimer(signal.ITIMER_PROF, 0)
        reaped = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return max(self._cpu, _own_cpu() - self._before), -(-max(self._peak, reaped) // _MEGABYTE)


def _own_cpu() -> float:
    """With that of the children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _out_of_time(*_: object) -> None:
    raise OutOfTime("the run's CPU time is spent")
