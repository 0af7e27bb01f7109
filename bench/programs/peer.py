"""Runs one program on a Python peer. The arguments and the output are those of Programs.java."""

import sys
import time

import backend
import numpy as np
import suite


def main() -> None:
    name, min_call_count, warm_seconds, result_file, *input_files = sys.argv[1:]
    call = backend.prepare_call(suite.PROGRAMS[name].function, [np.load(file) for file in input_files])
    times = []
    while len(times) < int(min_call_count) or sum(times[1:]) < float(warm_seconds) * 1e3:
        start = time.perf_counter()
        result = call()
        times.append((time.perf_counter() - start) * 1e3)
    np.save(result_file, np.asarray(result))
    print(*times)


if __name__ == "__main__":
    main()
