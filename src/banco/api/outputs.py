"""The file that a function is asked to write."""

import os
from collections.abc import Sequence
from pathlib import Path

from banco.errors import InputError
from banco.files import FilePath, check_output, is_standard_output


def output_suffix(output: FilePath, suffixes: Sequence[str], remedy: str) -> str:
    """Which of `suffixes` the name ends in. Call this before any long work, since it refuses what cannot be written."""
    if not isinstance(output, str | os.PathLike) or "\0" in os.fspath(output):
        raise InputError("this is not the name of a file", remedy, "output")
    check_output(output)
    if is_standard_output(output):
        return suffixes[0]
    suffix = Path(output).suffix.lower()
    if suffix not in suffixes:
        pdf = " For a PDF, print the page from a browser." if suffix == ".pdf" else ""
        raise InputError("the name does not say which form to write", remedy + pdf, os.fspath(output))
    return suffix
