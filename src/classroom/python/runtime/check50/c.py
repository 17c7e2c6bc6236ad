"""Compiling C, and running it under Valgrind."""

from __future__ import annotations

import itertools
import os
import shlex

from . import internal
from ._failures import Failure
from ._programs import run
from ._record import log, log_step

CC = "clang"
CFLAGS: dict[str, object] = {"std": "c11", "ggdb": True, "lm": True}

_COMPILE_TIMEOUT = 60
_report_numbers = itertools.count(1)


def compile(
    *files: str,
    exe_name: str | None = None,
    cc: str = CC,
    max_log_lines: int = 50,
    **cflags: object,
) -> None:
    """Compile and link `files`. `lm=True` gives `-lm`, and `std="c99"` gives `-std=c99`."""
    if not files:
        raise RuntimeError("compile needs at least one file")
    names = [str(file) for file in files]
    if exe_name is None and names[0].endswith(".c"):
        exe_name = names[0][: -len(".c")]
    if cc == "clang" and not _is_installed(cc):
        cc = "cc"
    command = [cc, *names]
    if exe_name is not None:
        command += ["-o", exe_name]
    for name, value in {**CFLAGS, **cflags}.items():
        if value:
            flag = "-" + name.replace("_", "-")
            command.append(flag if value is True else f"{flag}={value}")
    compiler = run(" ".join(command))
    messages = compiler.stdout(timeout=_COMPILE_TIMEOUT)
    if compiler.exitcode != 0:
        for line in messages.splitlines()[:max_log_lines]:
            log_step(line)
        raise Failure("code failed to compile")


def _is_installed(name: str) -> bool:
    return any(os.path.exists(os.path.join(folder, name)) for folder in os.get_exec_path())


def valgrind(command: str, env: dict[str, str] | None = None) -> run:
    """As `run`, but the check fails at its end if Valgrind has found anything."""
    report = str(internal.run_dir / f".valgrind-{next(_report_numbers)}.xml")
    internal.register.after_check(lambda: _review(report))
    options = f"--show-leak-kinds=all --xml=yes --xml-file={shlex.quote(report)}"
    return run(f"valgrind {options} -- {command}", env)


def _review(report: str) -> None:
    from xml.etree import ElementTree

    log_step("checking for valgrind errors...")
    # The report of a program that was still running has no end, so it is read as a stream.
    parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser()
    with open(report, "rb") as opened:
        parser.feed(opened.read())
    os.remove(report)
    findings = []
    for event in parser.read_events():
        error = event[-1]
        if not isinstance(error, ElementTree.Element) or error.tag != "error":
            continue
        finding = error.findtext("what") or error.findtext("xwhat/text") or "an error"
        for frame in error.iterfind("stack/frame"):
            is_own = frame.findtext("obj", "").startswith(str(internal.run_dir))
            if is_own and frame.findtext("file"):
                finding += f" ({frame.findtext('file')}, line {frame.findtext('line')})"
                break
        findings.append(finding)
    for finding in dict.fromkeys(findings):
        log(finding)
    if findings:
        raise Failure("valgrind found memory errors")
