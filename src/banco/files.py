"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from pathlib import Path

from banco.errors import InputError

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath) -> None:
    """Refuse, before any long work, a path that `write_atomically` could not write."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):
        raise InputError("this is a folder", "Give the name of a file.", os.fspath(path))
    if os.path.exists(target) and not os.path.isfile(target):
        raise InputError("this is not an ordinary file", "Give the name of a file.", os.fspath(path))
    if not os.path.isdir(target.parent):
        raise InputError("its folder does not exist", "Make the folder, or choose another path.", os.fspath(path))
    if not os.access(target.parent, os.W_OK) or (os.path.exists(target) and not os.access(target, os.W_OK)):
        raise InputError("no permission to write here", "Choose another path.", os.fspath(path))


def write_atomically(path: FilePath, content: bytes) -> None:
    """Write a draft beside `path`, then rename it into place."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".banco-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        remedy = "Nothing was changed. Free some space, or choose another path."
        raise InputError(f"cannot write the file: {error.strerror or error}", remedy, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
