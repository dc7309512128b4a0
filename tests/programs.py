"""Outside programs."""

import os
import shutil
import subprocess

import pytest


def require(program):
    """Skips the test without the program, except in CI."""
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return program


def require_lrat():
    """Debian's CaDiCaL is too old to write LRAT, and one of CI's jobs has only that."""
    if b"--lrat" not in subprocess.run([require("cadical"), "--help"], capture_output=True).stdout:
        pytest.skip("this cadical has no --lrat")
