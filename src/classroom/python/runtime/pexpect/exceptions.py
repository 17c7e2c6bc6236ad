"""The other place from which checks import these names."""

from . import EOF, TIMEOUT

__all__ = ["EOF", "TIMEOUT"]
