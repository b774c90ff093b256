"""Times icepool on one of the formulas below. It caches, so each process works out one formula once."""

import json
import sys
import time

from icepool import d

# As deep as Sheetwright follows an explosion.
EXPLOSIONS = 9
FORMULAS = {
    "100d6": lambda: 100 @ d(6),
    "50d10kh25": lambda: d(10).highest(50, 25),
    "10d10!": lambda: 10 @ d(10).explode(depth=EXPLOSIONS),
}

start = time.perf_counter()
mean = float(FORMULAS[sys.argv[1]]().mean())
print(json.dumps({"seconds": time.perf_counter() - start, "result": mean}))
