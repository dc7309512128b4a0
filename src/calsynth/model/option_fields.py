"""An option is stated once, as an annotated field. The command line makes its flag from that."""

from typing import NamedTuple


class Flag(NamedTuple):
    help: str
    metavar: str | None = None
