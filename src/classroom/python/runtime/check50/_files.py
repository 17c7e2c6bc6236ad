"""The files in a check's working folder."""

from __future__ import annotations

import os
from importlib.util import MAGIC_NUMBER

from . import internal
from ._failures import Failure
from ._record import log_step, notes


def exists(*paths: str | os.PathLike[str]) -> None:
    """Fail unless each of these files or folders exists."""
    for path in paths:
        log_step(f"checking that {path} exists...")
        if not os.path.exists(path):
            raise Failure(f"{path} not found")


def hash(file: str | os.PathLike[str]) -> str:
    """The file's SHA-256, in hexadecimal."""
    import hashlib

    exists(file)
    log_step(f"hashing {file}...")
    with open(file, "rb") as opened:
        return hashlib.sha256(opened.read()).hexdigest()


def include(*paths: str | os.PathLike[str]) -> None:
    """Copy files or folders from the checks' folder into the current one."""
    for path in paths:
        source = os.path.normpath(os.path.join(internal.check_dir, path))
        _copy(source, os.path.basename(source))


def _copy(source: str, target: str) -> None:
    """Only the right to run is copied, since the checks' own files may be read-only."""
    if os.path.isdir(source):
        os.makedirs(target, exist_ok=True)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
        return
    with open(source, "rb") as original:
        contents = original.read()
    if source.endswith(".pyc") and not contents.startswith(MAGIC_NUMBER):
        notes.append(f"{target} was compiled by another version of Python, and may not work here")
    if os.path.lexists(target):
        os.remove(target)
    mode = 0o755 if os.stat(source).st_mode & 0o100 else 0o644
    with open(os.open(target, os.O_WRONLY | os.O_CREAT, mode), "wb") as copy:
        copy.write(contents)
