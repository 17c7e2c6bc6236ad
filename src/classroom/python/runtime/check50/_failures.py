"""The ways in which a check fails."""

from __future__ import annotations

import json

_LONGEST_QUOTE = 60


class EOF(Exception):
    """The end of a program's input or output. Checks pass the class itself."""


class Failure(Exception):
    """Fails the check, for the reason `rationale`."""

    def __init__(self, rationale: object, help: object = None) -> None:
        super().__init__(rationale)
        self.payload: dict[str, object] = {"rationale": rationale, "help": help}

    def __str__(self) -> str:
        return str(self.payload["rationale"])


class Mismatch(Failure):
    """Fails the check because `actual` is not what was `expected`."""

    def __init__(self, expected: object, actual: object, help: object = None) -> None:
        super().__init__(f"expected {quote(expected)}, not {quote(actual)}", help)
        self.payload.update(expected=as_text(expected), actual=as_text(actual))
        # A regular expression cannot usefully be set beside the output.
        self.is_worth_a_diff = True


class Missing(Failure):
    """Fails the check because `missing_item` is not in `collection`."""

    def __init__(self, missing_item: object, collection: object, help: object = None) -> None:
        super().__init__(f"did not find {quote(missing_item)} in {quote(collection)}", help)
        self.payload.update(missing_item=as_text(missing_item), collection=as_text(collection))


class HiddenFailure(Failure):
    """Stands in for `cause`, which only the teacher may see."""

    def __init__(self, rationale: str, cause: Failure) -> None:
        super().__init__(rationale)
        self.cause = cause


def as_text(value: object) -> str:
    if value is EOF:
        return "EOF"
    if isinstance(value, list):
        return "\n".join(map(str, value))
    return str(value)


def quote(value: object) -> str:
    if value is EOF:
        return "EOF"
    text = as_text(value)
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "…"
    return json.dumps(text, ensure_ascii=False)
