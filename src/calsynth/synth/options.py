"""How to search."""

from dataclasses import dataclass

from calsynth.encodings.choices import Choices, check_choice
from calsynth.model.errors import InputError
from calsynth.model.limits import check_positive

BACKENDS = ("cnf", "cpsat")
REFINEMENTS = ("dates", "cuts", "both")
PICKS = ("first", "random", "frequent")


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each field is a flag of `calsynth synth`. None leaves the choice to the method."""

    method: str = "cegar"
    encoding: str = "catalogue"
    backend: str = "cnf"
    solver: str | None = None
    palette: int | None = None
    """Use only the best so many shapes of each size."""
    eager: bool = False
    """Put every required target in the formula from the start."""
    refine: str = "both"
    """What a set that misses a target adds to the formula: that target, a cut against the set, or each in turn."""
    pick: str = "frequent"
    """Which of the targets that a candidate misses joins the formula."""
    batch: int = 1
    """How many of them join at once."""
    guidance: bool = True
    """Have the solver try the most promising designs first."""
    connectivity: str | None = None
    at_most_one: str = Choices.at_most_one
    symmetry_breaking: bool = True
    fallback: bool = True
    """Let local search take turns with the method, or run beside it if there is a spare job."""
    seed: int = 0
    jobs: int | None = None
    """By default, one for each core."""
    time_limit: float | None = None

    def __post_init__(self) -> None:
        check_choice("back end", self.backend, BACKENDS)
        check_choice("way to pick dates", self.pick, PICKS)
        check_choice("refinement", self.refine, REFINEMENTS)
        check_positive(self.jobs, "--jobs")
        check_positive(self.batch, "--batch")
        if self.solver is not None and self.backend != "cnf":
            raise InputError("--solver names a SAT solver, so it needs --backend cnf")
        if self.eager and self.refine == "cuts":
            raise InputError("--eager puts every date in the formula, which leaves nothing for --refine cuts")
        self.choices()

    def choices(self) -> Choices:
        """The options that shape the formula."""
        return Choices(
            encoding=self.encoding,
            connectivity=self.connectivity,
            at_most_one=self.at_most_one,
            symmetry_breaking=self.symmetry_breaking,
            palette=self.palette,
        )
