"""The ways in which a text can be read as pieces, and the choice among them."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from calsynth.model.errors import InputError, InputWarning, counted, listing, quote
from calsynth.model.shapes import Pieces

_SHOWN_IN_A_QUESTION = 3
_SHOWN_IN_A_WARNING = 40


@dataclass(frozen=True)
class Reading:
    pieces: Pieces
    """Empty if the text cannot be read in this way."""
    fault: InputError | None = None
    """Why it cannot."""
    likely: bool = True
    """A reading that is not likely is taken only if it has the right area."""
    place: str = ""
    """Where it parts from the other readings, such as `line 3`."""
    advice: str = ""
    """How to write the text so that it has one reading."""
    caution: str = ""
    """A warning to give if this reading is taken although the area does not confirm it."""

    @property
    def area(self) -> int:
        return sum(piece.size for piece in self.pieces)


def attempt(read: Callable[[], Pieces], likely: bool = True, place: str = "", advice: str = "") -> Reading:
    try:
        return Reading(read(), None, likely, place, advice)
    except InputError as fault:
        return Reading((), fault, likely, place, advice)


def choose(readings: Sequence[Reading], area: int | None) -> Pieces:
    """Having the area counts most, and then being likely. If the best readings differ, the error shows two of them."""
    sound = [reading for reading in readings if reading.pieces]
    fitting = [reading for reading in sound if reading.area == area]
    best = [each for each in fitting if each.likely] or fitting or [each for each in sound if each.likely]
    if not best:
        raise next(reading.fault for reading in readings if reading.likely and reading.fault)
    chosen = best[0]
    if rival := next((each for each in best if sorted(each.pieces) != sorted(chosen.pieces)), None):
        place = f"{rival.place}: " if rival.place else ""
        unmet = "" if fitting or area is None else f", and neither covers {area}"
        either, other = _contrasted(chosen, rival), _contrasted(rival, chosen)
        raise InputError(f"{place}this is either {either} or {other}{unmet}; {rival.advice}")
    if area is not None and not fitting:
        shown = listing((f"{_drawn(piece)} ({piece.size})" for piece in chosen.pieces), _SHOWN_IN_A_WARNING)
        _warn(f"{area} cells are to be covered, but the pieces have {chosen.area}. They were read as {shown}")
    if chosen.caution and not fitting:
        _warn(chosen.caution)
    return chosen.pieces


def _contrasted(reading: Reading, other: Reading) -> str:
    """Its size, and the pieces that the other reading lacks."""
    count = len(reading.pieces)
    own = [piece for piece in reading.pieces if piece not in other.pieces] or reading.pieces
    shown = listing(dict.fromkeys(map(_drawn, own)), _SHOWN_IN_A_QUESTION)
    return f"{counted(count, 'piece')} of area {reading.area} (with {shown})"


def _drawn(piece: object) -> str:
    return quote(str(piece))[1:-1]


def _warn(message: str) -> None:
    warnings.warn(InputWarning(message), stacklevel=1)
