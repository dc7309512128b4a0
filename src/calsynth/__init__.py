"""Design polyomino calendar puzzles, and prove what cannot be designed.

The names that api.py lists are the public interface, and are imported from here. All else may change.
"""

import importlib
from typing import TYPE_CHECKING

__version__ = "0.2.0"

if TYPE_CHECKING:
    from calsynth.api import *  # noqa: F403
else:
    # Loaded on first use, since the command line imports this package too and needs to start quickly.
    def __getattr__(name: str) -> object:
        if name == "testing":
            return importlib.import_module("calsynth.testing")
        if name == "__all__" or not name.startswith("_"):
            api = importlib.import_module("calsynth.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module 'calsynth' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __getattr__("__all__")
