"""Loads a problem's checks, lists them for the judge, and then runs those that it asks for.

Each check runs in a forked copy of this process, so none sees what another did to it.
"""

from __future__ import annotations

import binascii
import os
import sys
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

from . import _channel, _record, internal
from ._checks import Check, declared_names
from ._failures import Failure, HiddenFailure, Mismatch

_OWN_FOLDER = os.path.dirname(__file__)


def main(checks_file: str, slug: str) -> None:
    _channel.silence_standard_streams()
    warnings.simplefilter("ignore")
    internal.check_dir = Path(checks_file).parent
    internal.slug = slug
    try:
        checks = _checks_in(internal.import_file("checks", checks_file))
    except BaseException as error:  # noqa: BLE001 (the judge is told)
        _channel.send("broken", **_describe_error(error))
        return
    _channel.send("loaded", checks=[_heading(check) for check in checks.values()])
    while True:
        order = _channel.receive()
        child = os.fork()
        if child == 0:
            try:
                _run(checks[order["name"]], order, list(checks.values()))
            finally:
                os._exit(0)
        status = os.waitpid(child, 0)[1]
        _channel.send("exited", signal=os.WTERMSIG(status) if os.WIFSIGNALED(status) else None)


def _checks_in(module: ModuleType) -> dict[str, Check]:
    """By name. A check that was declared again under its name has replaced the earlier one."""
    found = {value.name: value for value in vars(module).values() if isinstance(value, Check)}
    return {name: found[name] for name in declared_names if name in found}


def _heading(check: Check) -> dict[str, object]:
    return {
        "name": check.name,
        "description": check.description,
        "dependency": check.dependency and check.dependency.name,
        "timeout": check.timeout,
        "is_hidden": check.is_hidden,
    }


def _run(check: Check, order: dict[str, Any], checks: list[Check]) -> None:
    os.chdir(order["folder"])
    internal.run_dir = internal.student_dir = Path.cwd()
    internal.run_root_dir = internal.run_dir.parent
    try:
        returned = _call(check, order["state"])
        users = (other for other in checks if other.dependency and other.takes_state())
        is_wanted = any(user.dependency and user.dependency.name == check.name for user in users)
        outcome: dict[str, object] = {"passed": {"state": _pack(returned) if is_wanted else None}}
    except BaseException as error:  # noqa: BLE001 (the judge is told)
        outcome = _outcome_of(error)
    log = [] if check.is_hidden else _record.log_lines
    if len(log) > check.max_log_lines:
        log = ["...", *log[len(log) - check.max_log_lines :]]
    _channel.send("finished", outcome=outcome, log=log, data=_record.payload)


def _call(check: Check, state: str | None) -> object:
    hooks = internal.register
    internal.check_running = True
    for hook in hooks.before_each:
        hook()
    takes_state = check.dependency is not None and check.takes_state()
    returned = check(_unpack(state)) if takes_state else check()
    for hook in hooks.after_this + hooks.after_each:
        hook()
    return returned


def _pack(value: object) -> str:
    import pickle

    return binascii.b2a_base64(pickle.dumps(value)).decode()


def _unpack(state: str | None) -> object:
    import pickle

    return state and pickle.loads(binascii.a2b_base64(state))


def _outcome_of(error: BaseException) -> dict[str, object]:
    public_reason = None
    while isinstance(error, HiddenFailure):
        public_reason = public_reason or str(error)
        error = error.cause
    if isinstance(error, Failure):
        failure = error
    elif _arose_in_students_code(error):
        failure = Failure(f"your code raised {type(error).__name__}: {error}")
    else:
        return {"error": _describe_error(error)}
    texts = {name: None if value is None else str(value) for name, value in failure.payload.items()}
    return {
        "failed": {
            **texts,
            "is_worth_a_diff": isinstance(failure, Mismatch) and failure.is_worth_a_diff,
            "notes": _record.notes,
            "public_reason": public_reason,
            "missing_module": _missing_module(error),
        }
    }


def _arose_in_students_code(error: BaseException) -> bool:
    import traceback

    files = [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        files.append(error.filename)
    # A name such as "<string>" is no file, though it looks like a relative path.
    paths = (os.path.abspath(file) for file in files if not file.startswith("<"))
    return any(path.startswith(f"{internal.run_dir}/") for path in paths)


def _missing_module(error: BaseException | None) -> str | None:
    while error is not None:
        if isinstance(error, ModuleNotFoundError):
            return error.name
        error = error.__cause__ or error.__context__
    return None


def _describe_error(error: BaseException) -> dict[str, object]:
    """A fault of the checks or of the machine, with the last line of the checks that it passed."""
    import traceback

    place = ""
    for frame in traceback.extract_tb(error.__traceback__):
        is_ours = frame.filename.startswith((_OWN_FOLDER, sys.prefix, sys.base_prefix, "<"))
        if not is_ours or frame.filename.startswith(str(internal.check_dir)):
            place = f"{os.path.relpath(frame.filename, internal.check_dir)}, line {frame.lineno}: "
    message = f"{place}{type(error).__name__}: {error}"
    return {"message": message, "missing_module": _missing_module(error)}
