"""How a question is to be encoded."""

from dataclasses import dataclass

from calsynth.encodings.cnf import AT_MOST_ONE
from calsynth.model.errors import unknown_name
from calsynth.model.limits import check_positive

CONNECTIVITY = ("layers", "distance", "cuts")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """With a question and a list of targets, these fix a formula. Every field is a JSON value.

    The last four narrow the catalogue. None leaves it complete.
    """

    encoding: str = "catalogue"
    connectivity: str | None = None
    """For an encoding that invents shapes. None leaves the choice to it."""
    at_most_one: str = "product"
    symmetry_breaking: bool = True
    palette: int | None = None
    """Only the best so many shapes of each size."""
    smallest: int | None = None
    largest: int | None = None
    copies: int | None = None
    """At most so many pieces of one shape."""

    def __post_init__(self) -> None:
        if self.connectivity is not None:
            check_choice("connectivity", self.connectivity, CONNECTIVITY)
        check_choice("at-most-one encoding", self.at_most_one, tuple(AT_MOST_ONE))
        for name in ("palette", "smallest", "largest", "copies"):
            check_positive(getattr(self, name), f"--{name}")


def check_choice(kind: str, name: str, choices: tuple[str, ...]) -> None:
    if name not in choices:
        raise unknown_name(kind, name, choices)
