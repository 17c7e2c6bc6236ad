"""The judge's own implementation of check50's documented interface for checks.

Checks run in a sandbox of their own, and ask the judge to start each of a student's programs.
"""

from . import internal, regex
from ._checks import check, hidden, import_checks
from ._failures import EOF, Failure, Mismatch, Missing
from ._files import exists, hash, include
from ._programs import run
from ._record import data, log
from ._record import log_lines as _log  # noqa: F401 (some checks clear it)

__all__ = [
    "EOF",
    "Failure",
    "Mismatch",
    "Missing",
    "check",
    "data",
    "exists",
    "hash",
    "hidden",
    "import_checks",
    "include",
    "internal",
    "log",
    "regex",
    "run",
]
