"""The flags that choose how to search."""

from dataclasses import asdict, dataclass
from typing import Annotated

from typer import Option

from calsynth.cli.flags import Jobs, Seed, TimeLimit
from calsynth.synth.methods import METHODS
from calsynth.synth.options import Options


@dataclass(frozen=True)
class MethodFlags:
    method: Annotated[str, Option(metavar="|".join(METHODS), help="How to search.")] = Options.method
    encoding: Annotated[str, Option(metavar="NAME", help="catalogue, motions, grid or a plug-in.")] = Options.encoding
    backend: Annotated[str, Option(metavar="cnf|cpsat", help="SAT through PySAT, or CP-SAT.")] = Options.backend
    solver: Annotated[str | None, Option(metavar="NAME", help="A PySAT solver, or a program on PATH.")] = None
    palette: Annotated[int | None, Option(metavar="N", help="Use only the best N shapes of each size.")] = None
    eager: Annotated[bool, Option("--eager", help="Put every date in the formula from the start.")] = False
    no_fallback: Annotated[bool, Option("--no-fallback", help="Do not use local search as well.")] = False
    seed: Seed = 0
    jobs: Jobs = None
    time_limit: TimeLimit = None

    def options(self) -> Options:
        values = asdict(self)
        return Options(fallback=not values.pop("no_fallback"), **values)
