"""The other programs that some tests run."""

import os
import shutil

import pytest


def program(*names):
    """The path of the first that is installed. Without one the test is skipped, but in CI it fails."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on the PATH")
    return found


def chromium():
    return program("chromium", "chromium-browser", "google-chrome")
