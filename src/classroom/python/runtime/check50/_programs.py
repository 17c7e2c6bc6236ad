"""A dialogue with a student's program, which the judge runs on a terminal.

Nothing here sleeps. The judge sees when a program wants input, and every timeout is on the
program's own clock, which stands still while it waits for a core.
"""

from __future__ import annotations

import binascii
import codecs
import numbers
import os
import re
import signal
from collections.abc import Callable
from typing import Any

from . import _channel
from ._failures import EOF, Failure, Mismatch, Missing
from ._record import log_step
from .regex import decimal

# The output of a program that keeps running is looked at after this many seconds, and then
# ever more seldom.
_FIRST_LOOK = 0.1
# The longest wait for a program to start reading, where the check wants no prompt.
_WAIT_BEFORE_TYPING = 1

_own_environment = dict(os.environ)
# Programs that the check can no longer reach.
_abandoned: list[int] = []


class run:
    """Start `command` with bash. `env` adds to its environment."""

    def __init__(self, command: str, env: dict[str, str] | None = None) -> None:
        log_step(f"running {command}...")
        while _abandoned:
            _channel.ask("end", program=_abandoned.pop())
        changed = dict(os.environ.items() - _own_environment.items())
        changed.update({name: str(value) for name, value in (env or {}).items()})
        self._id: int = _channel.ask("start", command=command, env=changed, folder=os.getcwd())
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        # Patterns are written for a terminal, where each line ends with "\r\n".
        self._unread = ""
        self._state = "running"
        self._signal: int | None = None
        self._limit: str | None = None
        self.exitcode: int | None = None

    def __del__(self) -> None:
        if hasattr(self, "_id"):
            _abandoned.append(self._id)

    def stdin(
        self, line: object, str_line: str | None = None, prompt: bool = True, timeout: float = 3
    ) -> run:
        """Type `line`. With `prompt`, the program must first print something, which is dropped."""
        if line is EOF:
            log_step("sending EOF...")
        else:
            log_step(f"sending input {line if str_line is None else str_line}...")
        if prompt:
            self._watch(lambda: bool(self._unread) and self._state != "running", timeout)
            if not self._unread:
                raise Failure(self._limit or "expected prompt for input, found none")
            self._unread = ""
        else:
            self._watch(lambda: self._state != "running", _WAIT_BEFORE_TYPING)
        if not self._has_ended():
            text = line.decode() if isinstance(line, bytes) else str(line)
            _channel.ask("type", program=self._id, line=None if line is EOF else text)
            self._state = "running"
        return self

    def stdout(
        self,
        output: Any = None,
        str_output: str | None = None,
        regex: bool = True,
        timeout: float = 3,
        show_timeout: bool = False,
    ) -> Any:
        """Look for `output` in what is printed. Without it, return all that is left at the end."""
        if output is None:
            self._wait(timeout)
            return self._shown_output().lstrip("\n")
        if hasattr(output, "read"):
            output = output.read()
        expected = output if str_output is None else str_output
        if output is EOF:
            log_step("checking for EOF...")
            if self._watch(self._has_ended, timeout) and not self._unread:
                return self
        else:
            log_step(f'checking for output "{expected}"...')
            pattern = _pattern_for(output, regex)
            if self._watch(lambda: self._consume(pattern), timeout):
                return self

        if self._limit:
            raise Failure(self._limit)
        if not self._has_ended():
            waited = f"the output was awaited for {timeout} seconds" if show_timeout else None
            raise Missing(expected, self._shown_output(), help=waited)
        mismatch = Mismatch(expected, self._shown_output())
        is_pattern = regex and str_output is None and re.search(r"[\\^$*+?\[(|]", str(output))
        mismatch.is_worth_a_diff = not is_pattern and output is not EOF
        raise mismatch

    def reject(self, timeout: float = 1) -> run:
        """The program must not end: it wants more input, or outlasts `timeout`."""
        log_step("checking that input was rejected...")
        self._watch(lambda: self._state == "reading", timeout)
        # A flood is cut short by the judge, and would otherwise have gone on.
        if self._state == "ended":
            self._wait(timeout)
            raise Failure("expected program to reject input, but it did not")
        return self

    def exit(self, code: int | None = None, timeout: float = 5) -> Any:
        """The program must end with the status `code`. Without one, its status is returned."""
        self._wait(timeout)
        if code is None:
            return self.exitcode
        log_step(f"checking that program exited with status {code}...")
        if self.exitcode != code:
            actual = self.exitcode if self._signal is None else f"signal {self._signal}"
            raise Failure(f"expected exit code {code}, not {actual}")
        return self

    def kill(self) -> run:
        _channel.ask("end", program=self._id)
        self._state = "ended"
        return self

    def _wait(self, timeout: float = 5) -> run:
        if not self._watch(self._has_ended, timeout):
            cause = "it wants more input" if self._state == "reading" else f"{timeout} s passed"
            raise Failure(f"timed out while waiting for program to exit: {cause}")
        if self._limit:
            raise Failure(self._limit)
        if self._signal == signal.SIGSEGV:
            raise Failure("failed to execute program due to segmentation fault")
        return self

    def _has_ended(self) -> bool:
        return self._state in ("ended", "flooded")

    def _shown_output(self) -> str:
        return self._unread.replace("\r\n", "\n")

    def _consume(self, pattern: re.Pattern[str]) -> bool:
        found = pattern.search(self._unread)
        if found:
            self._unread = self._unread[found.end() :]
        return found is not None

    def _watch(self, is_done: Callable[[], bool], timeout: float) -> bool:
        """Let the program run until `is_done`, or until that can no longer come about in time."""
        spent = 0.0
        # At first the judge may answer as soon as the program seems to want input. If that was not
        # enough, it is asked to make sure.
        is_hasty = True
        while not is_done():
            if self._has_ended() or spent >= timeout:
                return False
            seconds = min(max(_FIRST_LOOK, spent), timeout - spent)
            news = _channel.ask("wait", program=self._id, seconds=seconds, is_hasty=is_hasty)
            self._take(news)
            spent += news["seconds"]
            if self._state != "running":
                if not is_hasty:
                    return is_done()
                is_hasty = False
        return True

    def _take(self, news: dict[str, Any]) -> None:
        self._state = news["state"]
        self._signal = news["signal"]
        self._limit = news["limit"]
        self.exitcode = news["status"]
        try:
            text = self._decoder.decode(binascii.a2b_base64(news["output"]))
        except UnicodeDecodeError:
            raise Failure("the output is not valid UTF-8 text") from None
        self._unread += text.replace("\n", "\r\n")


def _pattern_for(output: object, is_regex: bool) -> re.Pattern[str]:
    if isinstance(output, re.Pattern):
        return output
    if isinstance(output, numbers.Number) and is_regex:
        return re.compile(decimal(output))
    text = str(output).replace("\n", "\r\n")
    return re.compile(text if is_regex else re.escape(text), re.DOTALL)
