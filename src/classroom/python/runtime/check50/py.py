"""Checking a student's Python."""

from __future__ import annotations

import builtins
import os
import sys
from types import ModuleType

from . import internal
from ._failures import Failure
from ._files import exists
from ._record import log, log_step


def append_code(original: str, codefile: str) -> None:
    """Add the code in `codefile` to the end of `original`, where its definitions prevail."""
    with open(codefile, "rb") as addition, open(original, "ab") as target:
        target.write(b"\n" + addition.read())


def import_(path: str) -> ModuleType:
    """Import a student's file. Its code then runs in the check's own process."""
    exists(path)
    log_step(f"importing {path}...")
    folder, name = os.path.split(os.path.abspath(path))
    # So that it finds the modules beside it, as it does when it is run.
    sys.path.insert(0, folder)
    try:
        return internal.import_file(os.path.splitext(name)[0], path)
    except (Exception, SystemExit) as error:
        raise Failure(f"{path} cannot be imported: {type(error).__name__}: {error}") from error
    finally:
        sys.path.append(sys.path.pop(sys.path.index(folder)))


def compile(file: str) -> None:
    """Fail if `file` has a syntax error."""
    exists(file)
    log_step(f"compiling {file} into byte code...")
    with open(file, "rb") as opened:
        source = opened.read()
    try:
        builtins.compile(source, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        import traceback

        for line in "".join(traceback.format_exception_only(type(error), error)).splitlines():
            log(line)
        raise Failure(f"{type(error).__name__} raised while compiling {file}") from None
