"""Runs pytest for the judge: `pytest_runner.py list|run FILE...`.

Its reports go to the file that JUDGE_REPORT names, as unit_tests/report.rs describes them.
"""

from __future__ import annotations

import json
import os
import sys
import textwrap
from importlib.machinery import ModuleSpec
from typing import Any

# Taken before any of the student's code runs.
_report = os.open(os.environ.pop("JUDGE_REPORT"), os.O_WRONLY | os.O_APPEND)
_key, *_left_out = sys.stdin.read().splitlines()

_NO_PYTEST = 86


def _tell(event: str, test: str, message: str = "") -> None:
    line = f"{_key} {json.dumps([event, test, message], ensure_ascii=False)}\n"
    os.write(_report, line.encode(errors="replace"))


class StandInModules:
    """Lets tests be listed with no student's work at hand, by supplying any module they import."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        importer = sys._getframe(1)
        while importer.f_back and importer.f_code.co_filename.startswith("<frozen"):
            importer = importer.f_back
        # A library that tries an optional import must see it fail.
        if not importer.f_code.co_filename.startswith(os.getcwd()):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> object:
        from unittest.mock import MagicMock

        return MagicMock(__path__=[], __all__=[], __spec__=spec, __name__=spec.name)

    def exec_module(self, _: object) -> None:
        pass


class Reporter:
    """A pytest plug-in."""

    def __init__(self, is_listing: bool) -> None:
        self.is_listing = is_listing
        self.failure: str | None = None

    def pytest_load_initial_conftests(self) -> None:
        # Only now, so that no file of the student's is taken for pytest or one of its plug-ins.
        sys.path.insert(0, os.getcwd())
        if self.is_listing:
            sys.meta_path.append(StandInModules())

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            _tell("broken", report.nodeid, _message_of(report))

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        if not self.is_listing:
            items[:] = [item for item in items if item.nodeid not in _left_out]
            return
        for item in items:
            if not item.get_closest_marker("skip"):
                _tell("listed", item.nodeid)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.failure = None
        _tell("started", nodeid)

    def pytest_runtest_logreport(self, report: Any) -> None:
        # A student's code can skip a test too, so a skipped test has not passed.
        is_expected_to_fail = report.skipped and "xfail" in report.keywords
        if not report.passed and not is_expected_to_fail and self.failure is None:
            self.failure = _message_of(report)

    def pytest_runtest_logfinish(self, nodeid: str) -> None:
        _tell("passed" if self.failure is None else "failed", nodeid, self.failure or "")


def _message_of(report: Any) -> str:
    if isinstance(report.longrepr, tuple):
        return str(report.longrepr[-1])
    # pytest marks the lines of the exception itself with "E".
    lines = [line[1:] for line in report.longreprtext.splitlines() if line.startswith("E ")]
    return textwrap.dedent("\n".join(lines)) or str(report.longreprtext)


def main(mode: str, *files: str) -> None:
    # This file's folder holds the judge's own packages, which tests have no use for.
    del sys.path[0]
    try:
        import pytest  # type: ignore[import-not-found, unused-ignore]
    except ModuleNotFoundError as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(_NO_PYTEST)

    # No settings file of the student's is read.
    options = ["-c", os.devnull, "--rootdir=.", "--confcutdir=.", "-p", "no:cacheprovider"]
    options += ["--import-mode=importlib", "--continue-on-collection-errors", "--tb=short", "-q"]
    if mode == "list":
        options.append("--collect-only")
    pytest.main([*options, *files], plugins=[Reporter(is_listing=mode == "list")])
    # A thread that the student's code left behind must not keep the run alive.
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
