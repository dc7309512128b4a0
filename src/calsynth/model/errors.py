"""The errors that calsynth raises on purpose. Their messages are written for the user."""

import difflib
from collections.abc import Iterable


class CalsynthError(Exception):
    """Work could not be finished: a solver died, or two methods disagree."""


class PlugInError(CalsynthError):
    """An exception in a search that uses a plug-in."""


class InputError(CalsynthError, ValueError):
    """A file, name, date or question is malformed, or beyond a stated limit."""


class InputWarning(UserWarning):
    """A text has a usual meaning, which was taken, and another that its writer may have had in mind."""


def nearest_name(name: str, choices: Iterable[str]) -> str | None:
    known, name = {choice.casefold(): choice for choice in choices}, name.casefold()[:100]
    # Comparing is slow, and a board may have a hundred thousand targets.
    likeliest = sorted(known, key=lambda choice: -sum(map(str.__eq__, choice, name)))[:1000]
    nearest = difflib.get_close_matches(name, likeliest, n=1)
    return known[nearest[0]] if nearest else None


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest right one or else the whole list."""
    choices = list(dict.fromkeys(choices))
    if nearest := nearest_name(name, choices):
        return InputError(f"unknown {kind} {quote(name)}; did you mean {nearest!r}?")
    return InputError(f"unknown {kind} {quote(name)}; choose from {listing(choices, most=12)}")


def quote(text: str, most: int = 60) -> str:
    """A user's text made safe and short enough for a message."""
    return repr(text if len(text) <= most else text[:most] + "…")


def listing(names: Iterable[str], most: int = 6) -> str:
    """`a, b, c and 9 more`."""
    names = list(names)
    shown = ", ".join(names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def counted(amount: int, noun: str) -> str:
    """`1 piece`, `1,200 pieces`."""
    return f"{amount:,} {noun}" if amount == 1 else f"{amount:,} {noun}s"
