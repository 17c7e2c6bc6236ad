"""`checker INPUT OUTPUT ANSWER` exits with 0 to accept the output, and with 1 to reject it.

What it prints on stderr is shown with the verdict. An uncaught exception is the jury's fault, so
check that the output is well formed before using it.
"""

import sys
from pathlib import Path

given, output, answer = (Path(name).read_text(errors="replace").split() for name in sys.argv[1:4])

# Where several outputs are right, test the output against `given`.
if len(output) != 1:
    sys.exit("expected one number")
if output != answer:
    sys.exit(f"expected {answer[0]}, found {output[0]:.40}")
