"""Messages to and from the judge, a line of JSON each. protocol.rs describes them."""

from __future__ import annotations

import json
import os
from typing import Any

# Copies, since the standard streams are about to be pointed elsewhere.
_from_judge = os.fdopen(os.dup(0), "rb")
_to_judge = os.fdopen(os.dup(1), "wb")


def silence_standard_streams() -> None:
    """Keep a stray `print` or `input` away from the judge's messages."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


def send(kind: str, **fields: object) -> None:
    text = json.dumps({kind: fields}, default=repr, ensure_ascii=False, skipkeys=True)
    _to_judge.write(text.encode(errors="replace") + b"\n")
    _to_judge.flush()


def receive() -> Any:
    line = _from_judge.readline()
    if not line:
        os._exit(0)
    return json.loads(line)


def ask(kind: str, **fields: object) -> Any:
    send(kind, **fields)
    return receive()
