"""How to search."""

from dataclasses import dataclass

from calsynth.model.errors import InputError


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
    fallback: bool = True
    """Let local search take turns with the method, or run beside it if there is a spare job."""
    seed: int = 0
    jobs: int | None = None
    """By default, one for each core."""
    time_limit: float | None = None

    def __post_init__(self) -> None:
        for name in ("palette", "jobs"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"--{name} must be at least 1, not {value}")
