"""Lets the model's classes draw themselves in a notebook."""

import pkgutil
from collections.abc import Callable


def drawn_by(name: str) -> Callable[[object], str | None]:
    """A method that calls a function of render/notebook.py, which lies above this layer and loads on first use."""

    def method(self: object) -> str | None:
        drawing: str | None = pkgutil.resolve_name(f"calsynth.render.notebook:{name}")(self)
        return drawing

    return method
