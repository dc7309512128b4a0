"""How a question is to be encoded."""

from dataclasses import dataclass, field, fields
from typing import Annotated, ClassVar

from calsynth.encodings.cnf import AT_MOST_ONE
from calsynth.model.errors import unknown_name
from calsynth.model.limits import check_positive
from calsynth.model.option_fields import Flag
from calsynth.model.plugins import Settings

AUTO = "auto"
CONNECTIVITY = ("layers", "distance", "cuts")


@dataclass(frozen=True, kw_only=True)
class EncodingOptions:
    """The options that shape a formula, whether it is solved here or exported."""

    heading: ClassVar = "The formula"

    encoding: Annotated[str, Flag("auto, catalogue, motions, grid or a plug-in.", "NAME")] = AUTO
    connectivity: Annotated[str | None, Flag("How an invented piece is kept whole.", "|".join(CONNECTIVITY))] = None
    at_most_one: Annotated[str, Flag("How CNF says that one literal at most is true.", "|".join(AT_MOST_ONE))] = (
        "product"
    )
    symmetry_breaking: Annotated[bool, Flag("Number invented pieces in one order.")] = True
    palette: Annotated[int | None, Flag("Use only the best N shapes of each size.", "N")] = None
    settings: Annotated[
        Settings,
        Flag("An option of a method or a plug-in. May be repeated.", "NAME=VALUE", "--option", list[str] | None),
    ] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if self.connectivity is not None:
            check_choice("connectivity", self.connectivity, CONNECTIVITY)
        check_choice("at-most-one encoding", self.at_most_one, tuple(AT_MOST_ONE))
        check_positive(self.palette, "--palette")

    def choices(self) -> "Choices":
        return Choices(**{each.name: getattr(self, each.name) for each in fields(EncodingOptions)})


@dataclass(frozen=True, kw_only=True)
class Choices(EncodingOptions):
    """With a question and a list of targets, these fix a formula. Every field is a JSON value.

    `palette`, `smallest`, `largest`, `copies` and `beam` narrow the catalogue. None leaves it complete.
    """

    smallest: int | None = None
    largest: int | None = None
    copies: int | None = None
    """At most so many pieces of one shape."""
    beam: int | None = None
    """Shapes grow only from so many of the best of each size, which is far quicker than ranking them all."""
    version: int | None = None
    """Of the encoding. None is the newest."""

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("smallest", "largest", "copies", "beam", "version"):
            check_positive(getattr(self, name), f"--{name}")


def check_choice(kind: str, name: str, choices: tuple[str, ...]) -> None:
    if name not in choices:
        raise unknown_name(kind, name, choices)
