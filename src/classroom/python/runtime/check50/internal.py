"""Where things are, and hooks around checks, for those who extend check50."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

Hook = Callable[[], object]

check_dir = Path()
run_dir = Path()
run_root_dir = Path()
# Checks never reach the student's own files, so this is their copy in `run_dir`.
student_dir = Path()
check_running = False
slug = ""


class Error(Exception):
    """A mistake in the checks."""


class Register:
    """Functions to call before and after checks. They run only around a check that is passing."""

    def __init__(self) -> None:
        self.before_each: list[Hook] = []
        self.after_each: list[Hook] = []
        self.after_this: list[Hook] = []

    def after_check(self, func: Hook) -> None:
        if not check_running:
            raise Error("after_check can only be called during a check")
        self.after_this.append(func)

    def after_every(self, func: Hook) -> None:
        if check_running:
            raise Error("after_every cannot be called during a check")
        self.after_each.append(func)

    def before_every(self, func: Hook) -> None:
        if check_running:
            raise Error("before_every cannot be called during a check")
        self.before_each.append(func)


register = Register()


def import_file(name: str, path: str | os.PathLike[str]) -> ModuleType:
    """Run the Python file at `path` as a module called `name`."""
    spec = importlib.util.spec_from_file_location(name, os.path.abspath(path))
    if spec is None or spec.loader is None:
        raise ImportError(f"{path} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    # Dataclasses, pickle and Flask look a module up by its name.
    sys.modules.setdefault(name, module)
    spec.loader.exec_module(module)
    return module
