"""Outside programs."""

import os
import shutil

import pytest


def require(program):
    """Skips the test without the program, except in CI."""
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return program
