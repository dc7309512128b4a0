"""One method on one question, in a process of its own, under hard limits on CPU time and memory."""

import contextlib
import importlib
import math
import sys
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from calsynth.jobs.processes import in_child, race, usable_cores
from calsynth.model.answers import Answer
from calsynth.model.budget import CALLED_OFF, Budget, OutOfTime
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
        # All that a process starts is measured, so the trial needs a parent that does nothing else.
        return in_child(lambda: _measured(question, options, cpu_seconds, memory_mb), budget)
    except CalsynthError as error:
        budget.check()
        return Trial("crash", clock.elapsed, note=str(error))


def _measured(question: Question, options: Options, cpu_seconds: float, memory_mb: int) -> Trial:
    with _fresh_workers(options), contextlib.closing(_Limits(cpu_seconds, memory_mb)) as limits:
        try:
            trial = _from_answer(synthesize(question, replace(options, time_limit=None), progress=limits.check))
        except _OutOfMemory:
            trial = Trial("memout", limits.clock.elapsed, **_effort(limits.figures))
        except CalsynthError as error:
            status: Ending = "unsupported" if isinstance(error, InputError) else "crash"
            trial = Trial(status, limits.clock.elapsed, note=str(error))
        cpu, peak = limits.cost()
    if limits.is_out_of_time and not (trial.note or "").startswith("contradiction"):
        trial = replace(trial, status="timeout")
    return replace(trial, cpu_seconds=cpu, peak_mb=peak, status="memout" if peak > memory_mb else trial.status)


@contextlib.contextmanager
def _fresh_workers(options: Options) -> Iterator[None]:
    """No trial gains from an earlier one's caches, or pays for its memory. Imports are done before the clock starts."""
    from calsynth.jobs.workers import POOL

    POOL.kill_all()
    _clear_caches()
    own_option_names(named_parts(options))
    try:
        for _ in race([partial(_import_parts, options)] * (options.jobs or usable_cores()), Budget()):
            pass  # A part that cannot be imported fails again in the search, which reports it.
        yield
    finally:
        POOL.kill_all()


def _import_parts(options: Options) -> tuple[()]:
    own_option_names(named_parts(options))
    if options.method in (AUTO, *SOLVER_METHODS) and options.backend in _SOLVER_MODULES:
        importlib.import_module(_SOLVER_MODULES[options.backend])
    return ()


def _clear_caches() -> None:
    """Those of this process, which verifies the answer of one trial after another."""
    for name, module in list(sys.modules.items()):
        if name.startswith("calsynth."):
            for value in list(vars(module).values()):
                if hasattr(value, "cache_clear"):
                    value.cache_clear()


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


class _Limits:
    """Ends a search that has used up its CPU time or its resident memory.

    Waiting for a core is free, so load does not distort a table. Sleeping is not, so a run that hangs still ends.
    A limit on address space would be cheaper than polling, but threaded solvers reserve far more than they touch.
    """

    def __init__(self, cpu_seconds: float, memory_mb: int) -> None:
        from calsynth.jobs.metering import Meter

        self._cpu_limit, self._memory_limit = cpu_seconds, memory_mb * _MEGABYTE
        self._meter, self.clock = Meter(), Budget()
        self.figures: Mapping[str, object] = {}
        self._closed = threading.Event()
        self._watcher = threading.Thread(target=self._watch_verifier, daemon=True)
        self._watcher.start()

    @property
    def is_out_of_time(self) -> bool:
        return self._meter.cpu_seconds + self._meter.asleep_seconds >= self._cpu_limit

    def check(self, figures: Mapping[str, object]) -> None:
        self.figures = figures
        self._meter.read()
        if self._meter.peak_bytes > self._memory_limit:
            raise _OutOfMemory
        if self.is_out_of_time:
            raise OutOfTime("the run's CPU time is spent")

    def cost(self) -> tuple[float, int]:
        """The CPU seconds, and the peak in MB."""
        self._meter.read_own_time()
        return self._meter.cpu_seconds, math.ceil(self._meter.peak_bytes / _MEGABYTE)

    def close(self) -> None:
        self._closed.set()
        self._watcher.join()
        CALLED_OFF.clear()

    def _watch_verifier(self) -> None:
        """The verifier runs in this process and reports no progress, so it is stopped through its budget."""
        while not self._closed.wait(_POLL_SECONDS):
            if self._meter.our_cpu_seconds > self._cpu_limit + _GRACE_SECONDS:
                CALLED_OFF.set()
