"""Regular expressions that checks often need."""

import re


def decimal(number: object) -> str:
    """Match `number`, but not as part of a longer or a negative one."""
    text = str(number)
    before = "" if text.startswith("-") else r"(?<![\d\-])"
    return before + re.escape(text) + r"(?!(\.?\d))"
