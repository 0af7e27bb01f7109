#!/usr/bin/env python3
"""Times the cases of a table in Quadrille and in Python, and prints Python's time over Quadrille's."""

import argparse
import csv
import re
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import inputs
import launch

HERE = Path(__file__).resolve().parent
MAX_RELATIVE_DIFFERENCE = 1e-6
DEFAULT_SIZES = {"linalg": [2, 10, 30, 100, 500], "batches": [4, 12, 40]}
BATCH_ELEMENTS = 50_000


def time_python(expression: str, size: int, page_count: int, seconds: float) -> tuple[float, float]:
    """The result, and the median seconds of the later half of the calls."""
    call, times = eval("lambda: " + expression, vars(inputs) | inputs.create_operands(size, page_count)), []
    end = time.perf_counter() + seconds
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return result, statistics.median_high(times[len(times) // 2 :])


def time_quadrille(cases: list[dict], sizes: dict[int, int], seconds: float) -> list[tuple[float, float, float]]:
    """For each size, which maps to a page count, and each case: the seconds of the first call, the result, and the median seconds once warm."""
    expressions = ",\n".join(f"() -> {case['Quadrille']}" for case in cases)
    pairs = ", ".join(f"{{{size}, {page_count}}}" for size, page_count in sizes.items())
    loop = f"for (int[] pair : new int[][] {{{pairs}}}) {{ createOperands(pair[0], pair[1]); for (var call : cases)"
    numbers = launch.run_script(
        f"{(HERE / 'inputs.jsh').read_text()}\nList<DoubleSupplier> cases = List.of({expressions});\n"
        f"{loop} measure(call, {2 * seconds}, true); }}\n{loop} measure(call, {seconds}, false); }}"
    )
    count = len(cases) * len(sizes)
    return list(zip(numbers[:count], numbers[count::2], numbers[count + 1 :: 2], strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["toolbox", *DEFAULT_SIZES])
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the cases' names")
    parser.add_argument("--sizes", type=int, nargs="+", help="the orders for linalg and batches")
    parser.add_argument("--seconds", type=float, default=0.2, help="the duration of each measurement")
    options = parser.parse_args()
    with open(HERE / f"{options.table}.tsv", newline="") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        cases = [case for case in table if re.search(options.pattern, case["name"])]
    orders = [1] if options.table == "toolbox" else options.sizes or DEFAULT_SIZES[options.table]
    sizes = {order: max(2, BATCH_ELEMENTS // order**2) if options.table == "batches" else 1 for order in orders}
    measurements = iter(time_quadrille(cases, sizes, options.seconds))
    ratios = []
    print(f"{'case':26}{'first ms':>10}{'warm ms':>11}{'Python ms':>11}{'ratio':>8}{'difference':>12}")
    for size, page_count in sizes.items():
        for case in cases:
            first, actual, warm = next(measurements)
            expected, python_time = time_python(case["Python"], size, page_count, options.seconds / 2)
            difference = abs(actual / expected - 1)
            ratios.append(python_time / warm)
            name = case["name"] + (f" {size}" if options.table != "toolbox" else "")
            print(
                f"{name:26}{first * 1e3:10.1f}{warm * 1e3:11.4f}{python_time * 1e3:11.4f}{ratios[-1]:8.2f}{difference:12.0e}",
                "" if difference <= MAX_RELATIVE_DIFFERENCE else "MISMATCH",
            )
    print(f"Geometric mean {statistics.geometric_mean(ratios):.2f}x of {len(ratios)}; the lowest is {min(ratios):.2f}x")


if __name__ == "__main__":
    main()
