"""Calls a function of a student's program: `call_runner.py SOURCE EXPRESSION RESULT_FILE`."""

from __future__ import annotations

import json
import math
import os
import sys
import traceback
from types import ModuleType


def plain(value: object) -> object:
    """`value` in the terms of JSON. What has no form there becomes its text."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (set, frozenset)):
        return [plain(item) for item in sorted(value)]
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        return str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, (int, float, str)):
        return value
    return repr(value)


def main(source: str, expression: str, result_file: str) -> None:
    sys.argv = [source]
    sys.path[0] = os.path.dirname(os.path.abspath(source))
    module = ModuleType(os.path.splitext(os.path.basename(source))[0])
    module.__file__ = source
    sys.modules.setdefault(module.__name__, module)
    result_file = os.path.abspath(result_file)
    try:
        with open(source, "rb") as opened:
            code = compile(opened.read(), source, "exec", dont_inherit=True)
        try:
            exec(code, vars(module))  # noqa: S102
        except (EOFError, SystemExit):
            # Its main program is not guarded, and wanted input. Its functions are defined by now.
            pass
        value = eval(compile(expression, "<call>", "eval"), vars(module))
    except Exception as error:  # noqa: BLE001 (it is shown to the student)
        # The first frame is this file's.
        frames = error.__traceback__ and error.__traceback__.tb_next
        traceback.print_exception(type(error), error, frames)
        sys.exit(1)
    with open(result_file, "w", encoding="utf-8", errors="replace") as result:
        json.dump(plain(value), result, ensure_ascii=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
