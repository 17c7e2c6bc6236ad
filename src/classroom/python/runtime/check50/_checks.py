"""Declaring checks."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import internal
from ._failures import Failure, HiddenFailure

Function = Callable[..., Any]

_TAKES_ANY_ARGUMENTS = 0x04
_CHECKS_FILE = re.compile(r"""^\s+checks:[ \t]*["']?([^\s"']+\.py)""", re.MULTILINE)

# The name of every check, in the order of declaration.
declared_names: list[str] = []


class Check:
    """A function that was marked as a check."""

    def __init__(
        self, function: Function, dependency: Check | None, timeout: float, max_log_lines: int
    ) -> None:
        functools.update_wrapper(self, function)
        self.function = function
        self.name = function.__name__
        self.description = function.__doc__ or self.name.replace("_", " ")
        self.dependency = dependency
        self.timeout = timeout
        self.max_log_lines = max_log_lines
        self.is_hidden = hasattr(function, "hides_failures")

    def __call__(self, *arguments: object) -> object:
        return self.function(*arguments)

    def takes_state(self) -> bool:
        """Whether it has a parameter for what its dependency returned."""
        function: Any = self.function
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        code = function.__code__
        return bool(code.co_argcount or code.co_flags & _TAKES_ANY_ARGUMENTS)


def check(
    dependency: Check | None = None, timeout: float = 60, max_log_lines: int = 100
) -> Callable[[Function], Check]:
    """Mark a function as a check. It starts from the files that `dependency` left."""
    if dependency is not None and not isinstance(dependency, Check):
        raise internal.Error("write @check50.check(), with nothing or a check in the brackets")

    def declare(function: Function) -> Check:
        declared_names.append(function.__name__)
        return Check(function, dependency, timeout, max_log_lines)

    return declare


def hidden(failure_rationale: str) -> Callable[[Function], Function]:
    """Show a student `failure_rationale` in place of anything else about a failure."""

    def hide(function: Function) -> Function:
        @functools.wraps(function)
        def hiding(*arguments: object, **keywords: object) -> object:
            try:
                return function(*arguments, **keywords)
            except Failure as failure:
                raise HiddenFailure(failure_rationale, failure) from None

        vars(hiding)["hides_failures"] = True
        return hiding

    return hide


def import_checks(path: str) -> ModuleType:
    """Import the checks in the folder `path`, as a module with that folder's name."""
    folder = (internal.check_dir / path).resolve()
    name = "__init__.py"
    for settings in folder.glob(".cs50.y*ml"):
        named = _CHECKS_FILE.search(settings.read_text(encoding="utf-8"))
        if named:
            name = named[1]
    module = internal.import_file(folder.name, folder / name)
    sys.modules[folder.name] = module
    return module
