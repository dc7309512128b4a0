"""How to search."""

from dataclasses import MISSING, asdict, dataclass, fields
from typing import Annotated, Any, ClassVar

from calsynth.encodings.choices import AUTO as AUTO
from calsynth.encodings.choices import EncodingOptions, check_choice
from calsynth.model.errors import InputError
from calsynth.model.limits import check_positive
from calsynth.model.option_fields import Flag, Jobs, Seed, TimeLimit

PICKS = ("first", "random", "frequent", "tight")

# These say what runs, where and for how long. Every other option is read by some part of a method.
_ABOUT_THE_RUN = ("method", "fallback", "seed", "jobs", "time_limit")


@dataclass(frozen=True, kw_only=True)
class Options(EncodingOptions):
    """Each field is a flag of `calsynth synth`; `settings` is `--option`. None leaves the choice to the method."""

    heading: ClassVar = "The search"

    method: Annotated[
        str,
        Flag("auto, cegar, cuts, census, anneal, complete, climb, rigid, grow, shrink, merge or a plug-in.", "NAME"),
    ] = AUTO
    backend: Annotated[str, Flag("cnf (SAT), cpsat or a plug-in.", "NAME")] = "cnf"
    solver: Annotated[str | None, Flag("A solver of PySAT's, or a program on PATH.", "NAME")] = None
    eager: Annotated[bool, Flag("Put every date in the formula from the start.")] = False
    refine: Annotated[
        str, Flag("What a failure may add to a formula: dates (cegar), cuts (cuts), both, or a plug-in.", "NAME")
    ] = "both"
    pick: Annotated[str, Flag("Which missed date joins the formula.", "|".join(PICKS))] = "frequent"
    batch: Annotated[int, Flag("How many missed dates join at once.", "N")] = 1
    guidance: Annotated[bool, Flag("Have the solver try the most promising designs first.")] = True
    fallback: Annotated[bool | None, Flag("Let searches that use no solver help.  [default: only under auto]")] = None
    seed: Seed = 0
    jobs: Jobs = None
    time_limit: TimeLimit = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("way to pick dates", self.pick, PICKS)
        check_positive(self.jobs, "--jobs")
        check_positive(self.batch, "--batch")
        if self.solver is not None and self.backend == "cpsat":
            raise InputError("--solver names a SAT solver, so it needs --backend cnf")
        if self.eager and "cuts" in (self.method, self.refine):
            raise InputError("--eager puts every date in the formula, and cuts puts in none")


def wants_fallback(options: Options) -> bool:
    return options.method == AUTO if options.fallback is None else options.fallback


def chosen_options(options: Options) -> list[str]:
    """The names of the options for a method's parts that differ from their defaults."""
    return [
        field.name
        for field in fields(options)
        if field.name not in _ABOUT_THE_RUN
        and field.default is not MISSING
        and getattr(options, field.name) != field.default
    ]


def is_left_to_us(options: Options) -> bool:
    """Whether the user cares only for the answer. Someone who names a part or tunes it wants to see that part work."""
    return options.method == AUTO and wants_fallback(options) and not chosen_options(options) and not options.settings


def options_record(options: Options) -> dict[str, Any]:
    """Empty settings go unsaid, so that a ledger of such options is the same in every release."""
    return {name: value for name, value in asdict(options).items() if (name, value) != ("settings", {})}
