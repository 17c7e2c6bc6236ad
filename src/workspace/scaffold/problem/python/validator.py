"""Reads an input on stdin, and exits with 0 only if it keeps the statement's promises."""

import re
import sys


def require(holds: object, promise: str) -> None:
    if not holds:
        sys.exit(promise)


def number(word: str, lowest: int, highest: int) -> int:
    require(re.fullmatch(r"0|-?[1-9][0-9]*", word), f"{word!r} is not a whole number")
    require(lowest <= int(word) <= highest, f"{word} is not from {lowest} to {highest}")
    return int(word)


lines = sys.stdin.buffer.read().decode().split("\n")
require(len(lines) == 3 and not lines[2], "there must be two lines")
count = number(lines[0], 1, 100_000)
numbers = [number(word, 0, 10**9) for word in lines[1].split(" ")]
require(len(numbers) == count, f"there must be {count} numbers")
