"""How long work says where it stands."""

from collections.abc import Callable, Mapping

Progress = Callable[[Mapping[str, object]], None]
"""Called often, with named figures such as `{"round": 3, "dates": 4}`. It must return quickly."""


def silent(figures: Mapping[str, object]) -> None:
    """The progress that shows nothing."""
