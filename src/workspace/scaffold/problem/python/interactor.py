"""`interactor INPUT OUTPUT ANSWER` talks with the solution on stdin and stdout.

It exits with 0 to accept, and with 1 to reject. What it prints on stderr is shown with the verdict.
"""

import sys
from pathlib import Path

count, *numbers = map(int, Path(sys.argv[1]).read_text().split())

# For a game of questions, repeat telling and asking, and count the questions.
print(count)
print(*numbers, flush=True)
reply = sys.stdin.buffer.readline().decode(errors="replace").strip()

if reply != str(sum(numbers)):
    sys.exit(f"expected {sum(numbers)}, found {reply!r:.40}")
