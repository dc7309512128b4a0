"""Runs numbered shards, resuming from a ledger."""

import contextlib
import time
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar

from calsynth.jobs.cluster import cluster_outcomes
from calsynth.jobs.ledger import Ledger
from calsynth.jobs.local import local_outcomes
from calsynth.jobs.processes import usable_cores
from calsynth.jobs.shards import Failed, Finished, Idle, Outcome, Task, Yielded
from calsynth.model.budget import Budget, OutOfTime
from calsynth.model.errors import CalsynthError, InputError
from calsynth.model.files import FilePath
from calsynth.model.limits import check_positive
from calsynth.model.option_fields import Flag, Jobs, TimeLimit
from calsynth.model.progress import Progress, silent

_SAVE_SECONDS = 0.5

LedgerFile = Annotated[FilePath | None, Flag("Record progress here, and resume from it.", "FILE", typed=Path | None)]
Scheduler = Annotated[str | None, Flag("Run on this Dask cluster.", "ADDRESS")]


@dataclass(frozen=True, kw_only=True)
class JobOptions:
    """Where and for how long sharded work runs. Each field is a flag."""

    heading: ClassVar = "Long runs"

    jobs: Jobs = None
    ledger: LedgerFile = None
    scheduler: Scheduler = None
    time_limit: TimeLimit = None

    def __post_init__(self) -> None:
        check_positive(self.jobs, "--jobs")
        if self.scheduler is not None and not self.scheduler.strip():
            raise InputError("--scheduler needs an address, such as tcp://HOST:8786")


@dataclass(frozen=True)
class Run:
    """What became of the shards that were asked for, in the order of their numbers."""

    finished: Mapping[int, Finished]
    missing: tuple[int, ...]
    interrupted: bool
    error: str | None
    """Why shards are missing, if not for the time limit or Ctrl-C; or that the ledger could not be written."""
    search: int = 1
    """The version of the search that gave every one of the finished shards."""
    note: str | None = None
    """What became of shards from other versions."""
    yielded: Mapping[int, list[Any]] = field(default_factory=dict)
    """What each generator among the missing shards had yielded when it was stopped."""
    quoted: int = 0
    """How many of the finished shards were in the ledger already."""
    unasked: tuple[int, ...] = ()
    """The shards that the ledger holds besides."""

    def items(self) -> Iterator[tuple[int, Any]]:
        """If the task is a generator: all that the shards have yielded, each item with its shard's number."""
        lists = {**self.yielded, **{number: shard.result for number, shard in self.finished.items()}}
        return ((number, item) for number in sorted(lists) for item in lists[number])

    def check(self) -> None:
        """Raises the failure of a shard, for work that has no place to report one."""
        if self.error:
            raise CalsynthError(self.error)

    @property
    def cpu_seconds(self) -> float:
        """Earlier runs on the ledger included."""
        return sum(shard.cpu_seconds for shard in self.finished.values())


def run_shards(
    task: Task,
    numbers: Iterable[int],
    identity: Mapping[str, Any],
    options: JobOptions,
    *,
    search: int = 1,
    quote_others: bool = True,
    budget: Budget | None = None,
    progress: Progress = silent,
) -> Run:
    """Starts the shards in the order given, but for those in the ledger. However it ends, it returns what is done.

    `identity` holds, as JSON values, all that decides what a shard's number means and what its result is.
    `search` is the version of the task. Shards of different versions are never mixed: those of another version in the
    ledger are used only with `quote_others`, and if they are all that is asked for.
    `budget` replaces `options.time_limit` where the clock is already running.
    """
    budget = budget or Budget(options.time_limit)
    wanted = list(dict.fromkeys(numbers))
    errors: list[str] = []
    interrupted, standstill = False, None
    yielded: dict[int, list[Any]] = {}
    with contextlib.closing(_Results(options.ledger, identity, wanted, search, quote_others)) as results:
        todo = [number for number in wanted if number not in results.finished]
        forecast = _Forecast(len(todo))
        try:
            with contextlib.closing(_outcomes(task, todo, options, budget)) as outcomes:
                for outcome in outcomes:
                    standstill = outcome.cause if isinstance(outcome, Idle) else None
                    if isinstance(outcome, Yielded):
                        yielded.setdefault(outcome.number, []).append(outcome.item)
                    elif isinstance(outcome, Finished):
                        yielded.pop(outcome.number, None)
                        results.add(outcome)
                        forecast.advance()
                    elif isinstance(outcome, Failed):
                        if isinstance(outcome.error, InputError):
                            raise outcome.error
                        budget.check()
                        errors.append(f"shard {outcome.number} failed: {outcome.error}")
                    results.save(after=_SAVE_SECONDS)
                    if results.error:
                        break
                    figures = {"waiting, since": standstill} if standstill else forecast.figures()
                    progress({"shards": f"{len(results.finished)}/{len(wanted)}", **figures})
                    budget.check()
        except OutOfTime:
            pass
        except KeyboardInterrupt:
            interrupted = True
        except InputError:
            raise
        except CalsynthError as error:
            errors.insert(0, str(error))
    missing = tuple(sorted(set(wanted).difference(results.finished)))
    cause = results.error or next(iter(errors), standstill)
    finished, quoted = dict(sorted(results.finished.items())), len(wanted) - len(todo)
    return Run(finished, missing, interrupted, cause, results.search, results.note, yielded, quoted, results.unasked)


def _outcomes(
    task: Task, numbers: Sequence[int], options: JobOptions, budget: Budget
) -> Generator[Outcome | Idle, None, None]:
    if numbers:
        budget.check()
        if options.scheduler:
            yield from cluster_outcomes(task, numbers, options.scheduler, budget)
        else:
            yield from local_outcomes(task, numbers, options.jobs or usable_cores(), budget)


class _Results:
    """The finished shards. They go to the ledger in batches, because each write waits for the disk."""

    def __init__(
        self, path: FilePath | None, identity: Mapping[str, Any], wanted: list[int], search: int, quote_others: bool
    ) -> None:
        self._ledger = ledger = None if path is None else Ledger(path, identity)
        recorded: dict[int, dict[int, Finished]] = {search: {}}
        recorded |= {each: ledger.finished(each) for each in ledger.searches()} if ledger else {}
        whole = (each for each, shards in recorded.items() if quote_others and all(map(shards.__contains__, wanted)))
        self.search = next(whole, search)
        self.finished = {number: recorded[self.search][number] for number in wanted if number in recorded[self.search]}
        self.unasked = tuple(sorted(recorded[self.search].keys() - self.finished.keys()))
        self.note = None
        if self.search != search:
            self.note = f"Quoted from the ledger, which version {self.search} of the search wrote; this is {search}."
        elif others := sum(len(shards) for each, shards in recorded.items() if each != search):
            self.note = f"The ledger keeps {others:,} shards from another version of the search, which were not used."
        self.error: str | None = None
        self._unsaved: list[Finished] = []
        self._saved_at = 0.0

    def add(self, shard: Finished) -> None:
        self._unsaved.append(shard)
        self.finished[shard.number] = shard

    def save(self, after: float) -> None:
        if self._ledger and self._unsaved and time.monotonic() - self._saved_at >= after:
            try:
                self._ledger.add(self._unsaved, self.search)
            except InputError as error:
                self.error = f"{error}; the shards that it already holds are safe"
            else:
                self._unsaved, self._saved_at = [], time.monotonic()

    def close(self) -> None:
        self.save(after=0)
        if self._ledger:
            self._ledger.close()


class _Forecast:
    """The time left, at the pace of this run so far."""

    def __init__(self, total: int) -> None:
        self._total, self._done, self._start = total, 0, time.monotonic()

    def advance(self) -> None:
        self._done += 1

    def figures(self) -> dict[str, str]:
        if not self._done:
            return {}
        seconds = (time.monotonic() - self._start) * (self._total - self._done) / self._done
        unit, length = ("h", 3600) if seconds > 7200 else ("min", 60) if seconds > 120 else ("s", 1)
        return {"time left": f"about {seconds / length:.0f} {unit}"}
