"""What the running check has said about itself."""

from __future__ import annotations

log_lines: list[str] = []
# The lines that tell a student something that the judge's transcript does not.
notes: list[str] = []
payload: dict[str, object] = {}


def log_step(line: str) -> None:
    log_lines.append(line.replace("\n", "\\n"))


def log(line: str) -> None:
    """Add a line to the check's log, which a student sees when the check fails."""
    log_step(str(line))
    notes.append(str(line))


def data(**values: object) -> None:
    """Add values to the check's result."""
    payload.update(values)
