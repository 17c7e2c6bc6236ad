"""The two names that checks take from pexpect. The judge itself runs their programs."""

from check50 import EOF

__all__ = ["EOF", "TIMEOUT"]


class TIMEOUT(Exception):
    """Never raised: a wait that runs out is a `check50.Failure`."""
