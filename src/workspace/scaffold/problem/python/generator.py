"""`generator SEED SIZE` prints one input. The same arguments must give the same input."""

import random
import sys

random.seed(int(sys.argv[1]))
count = min(max(int(sys.argv[2]), 1), 100_000)
print(count)
print(*(random.randint(0, 10**9) for _ in range(count)))
