"""How long work says where it stands."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from calsynth.model.shapes import Pieces

Progress = Callable[[Mapping[str, object]], None]
"""Called often, with named figures such as `{"round": 3, "dates": 4}`. It must return quickly."""


class Round(NamedTuple):
    """One candidate of a search, and what became of it. Figures that a method does not have are None."""

    method: str
    round: int
    seconds: float
    pieces: Pieces
    added: tuple[object, ...] = ()
    """What the formula learnt from the candidate. `str` puts each in words."""
    faults: int | None = None
    """How many targets it got wrong; None if it was dismissed before all were tried."""
    variables: int | None = None
    clauses: int | None = None
    dates: int | None = None
    """How many are in the formula."""
    conflicts: int | None = None
    bound: int | None = None
    """On the objective, over the whole question."""


def silent(figures: Mapping[str, object]) -> None:
    """The progress that shows nothing."""
