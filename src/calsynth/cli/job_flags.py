"""The flags of work that is cut into shards."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from calsynth.cli.flags import Jobs, TimeLimit
from calsynth.jobs.runs import JobOptions


@dataclass(frozen=True)
class JobFlags:
    jobs: Jobs = None
    ledger: Annotated[Path | None, Option(metavar="FILE", help="Record progress here, and resume from it.")] = None
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None
    time_limit: TimeLimit = None

    def options(self) -> JobOptions:
        return JobOptions(**asdict(self))
