"""Runs a DMOJ checker, which is a Python function, as a checker of the cms protocol.

It is called with the input, the answer, the output and the case's points. Beside it lie
settings.json and, unless the checker is a built-in one, module.py.
"""

from __future__ import annotations

import contextlib
import importlib
import json
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any


class CheckerResult:
    """What a checker returns in place of a plain True or False."""

    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: str | None = None,
        extended_feedback: str | None = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback
        self.extended_feedback = extended_feedback


def as_text(value: str | bytes, errors: str = "strict") -> str:
    return value.decode(errors=errors) if isinstance(value, bytes) else value


def as_bytes(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


def filled_lines(text: bytes) -> list[bytes]:
    return [line for line in text.splitlines() if line]


def check_sorted(output: bytes, answer: bytes, split_on: str = "lines", **_: Any) -> bool:
    def items(text: bytes) -> list[list[bytes]]:
        pieces = filled_lines(text) if split_on == "lines" else text.split()
        return sorted(piece.split() for piece in pieces)

    return items(output) == items(answer)


def check_easy(output: bytes, answer: bytes, **_: Any) -> bool:
    """The same letters, in any order and case."""
    return sorted(b"".join(output.lower().split())) == sorted(b"".join(answer.lower().split()))


def check_linecount(output: bytes, answer: bytes, point_value: float, **_: Any) -> CheckerResult:
    """Passes only if every line is right, and gives points for each that is."""
    given, wanted = filled_lines(output), filled_lines(answer)
    if len(given) > len(wanted) or not wanted:
        return CheckerResult(not given, 0 if given else point_value)
    right = sum(one.strip() == other.strip() for one, other in zip(given, wanted))
    feedback = f"{right} of {len(wanted)} lines are right"
    return CheckerResult(right == len(wanted), point_value * right / len(wanted), feedback)


def check_rstripped(output: bytes, answer: bytes, filter_new_line: bool = False, **_: Any) -> bool:
    def lines(text: bytes) -> list[bytes]:
        return [line.rstrip() for line in re.split(b"[\r\n]", text) if line or not filter_new_line]

    return lines(output) == lines(answer)


def supply_dmoj_modules() -> None:
    """The parts of DMOJ that checkers commonly import."""
    contents: dict[str, dict[str, object]] = {
        "dmoj": {},
        "dmoj.result": {"CheckerResult": CheckerResult},
        "dmoj.utils": {},
        "dmoj.utils.unicode": {"utf8text": as_text, "utf8bytes": as_bytes},
    }
    for name, members in contents.items():
        module = types.ModuleType(name)
        vars(module).update(members)
        sys.modules[name] = module


def checker_named(name: str) -> Callable[..., object]:
    if name.endswith(".py"):
        supply_dmoj_modules()
        check: Callable[..., object] = importlib.import_module("module").check
    else:
        check = globals()[f"check_{name}"]
    return check


def main() -> None:
    settings = json.loads(Path(__file__).with_name("settings.json").read_bytes())
    given, answer, output = (Path(name).read_bytes() for name in sys.argv[1:4])
    points = float(sys.argv[4]) if len(sys.argv) > 4 else 1.0
    source = Path("code").read_bytes() if Path("code").exists() else b""
    facts = {"judge_input": given, "point_value": points, "submission_source": source}
    # The first line of stdout must be the score, whatever the checker prints.
    with contextlib.redirect_stdout(sys.stderr):
        check = checker_named(settings["name"])
        result = check(output, answer, **facts, **settings["arguments"])
    if not isinstance(result, CheckerResult):
        result = CheckerResult(bool(result), points if result else 0)
    print(result.points / points if points else float(result.passed))
    print(result.feedback or "", file=sys.stderr)


if __name__ == "__main__":
    main()
