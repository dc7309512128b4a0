"""An option is stated once, as an annotated field. The command line makes its flag from that."""

from typing import Annotated, Any, NamedTuple


class Flag(NamedTuple):
    help: str
    metavar: str | None = None
    name: str | None = None
    """If it is not the field's."""
    typed: Any = None
    """The type that the command line reads, if it is not the field's."""


Seed = Annotated[int, Flag("With one job, the same seed gives the same answer.", "N")]
Jobs = Annotated[int | None, Flag("Processes to use.  [default: one per core]", "N")]
TimeLimit = Annotated[float | None, Flag("Stop after this long.", "SECONDS")]
