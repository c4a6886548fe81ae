"""The Python package's side of bench.py, which it talks to as JavaSide.java does."""

import sys
import time

import numpy as np

import winnow

with winnow.open(sys.argv[1], read_only=True) as index:
    queries = np.fromfile(sys.argv[2], np.float32).reshape(-1, index.settings["dimension"])
    for line in sys.stdin:
        how, bound = line.split()[0], int(line.split()[1])
        calls = [queries] if how == "batch" else list(queries)
        start = time.perf_counter()
        if bound:
            for call in calls:
                index.search(call, 10, where="bucket < ?", params=[bound])
        else:
            for call in calls:
                index.search(call, 10)
        print(time.perf_counter() - start, flush=True)
