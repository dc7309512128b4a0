"""The flags that choose how to search."""

from dataclasses import asdict, dataclass
from typing import Annotated

from typer import Option

from calsynth.cli.flags import Jobs, Seed, TimeLimit
from calsynth.encodings.choices import CONNECTIVITY
from calsynth.encodings.cnf import AT_MOST_ONE
from calsynth.encodings.encoding import encoding_named
from calsynth.synth.methods import METHODS
from calsynth.synth.options import PICKS, REFINEMENTS, Options


@dataclass(frozen=True)
class MethodFlags:
    method: Annotated[str, Option(metavar="|".join(METHODS), help="How to search.")] = Options.method
    encoding: Annotated[str, Option(metavar="NAME", help="catalogue, motions, grid or a plug-in.")] = Options.encoding
    backend: Annotated[str, Option(metavar="cnf|cpsat", help="SAT through PySAT, or CP-SAT.")] = Options.backend
    solver: Annotated[str | None, Option(metavar="NAME", help="A PySAT solver, or a program on PATH.")] = None
    palette: Annotated[int | None, Option(metavar="N", help="Use only the best N shapes of each size.")] = None
    eager: Annotated[bool, Option("--eager", help="Put every date in the formula from the start.")] = False
    refine: Annotated[
        str, Option(metavar="|".join(REFINEMENTS), help="On a missed date, add the date, or only rule out the set.")
    ] = Options.refine
    pick: Annotated[str, Option(metavar="|".join(PICKS), help="Which missed date joins the formula.")] = Options.pick
    batch: Annotated[int, Option(metavar="N", help="How many missed dates join at once.")] = Options.batch
    no_guidance: Annotated[bool, Option("--no-guidance", help="Do not try compact shapes first.")] = False
    connectivity: Annotated[
        str | None, Option(metavar="|".join(CONNECTIVITY), help="How motions and grid keep a piece connected.")
    ] = None
    at_most_one: Annotated[
        str, Option(metavar="|".join(AT_MOST_ONE), help="How CNF says that at most one literal is true.")
    ] = Options.at_most_one
    no_symmetry_breaking: Annotated[
        bool, Option("--no-symmetry-breaking", help="Let motions and grid number their pieces in any order.")
    ] = False
    no_fallback: Annotated[bool, Option("--no-fallback", help="Do not use local search as well.")] = False
    seed: Seed = 0
    jobs: Jobs = None
    time_limit: TimeLimit = None

    def options(self) -> Options:
        encoding_named(self.encoding)  # A method that uses none would let a slip pass.
        values = asdict(self)
        for name in ("fallback", "guidance", "symmetry_breaking"):
            values[name] = not values.pop(f"no_{name}")
        return Options(**values)
