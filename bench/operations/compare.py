#!/usr/bin/env python3
"""Times each operation of cases.tsv in Quadrille, as a script, and in NumPy, and prints NumPy's time over Quadrille's."""

import argparse
import csv
import math
import os
import re
import statistics
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch

os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)

import numpy as np
import scipy.ndimage
import scipy.special

HERE = Path(__file__).resolve().parent
TYPES = {"F64": np.float64, "F32": np.float32, "I32": np.int32}
# Each variant differs from the first in one way: columns (None for square), type and layout.
VARIANTS = {
    "square": (None, "F64", "dense"),
    "tall": (3, "F64", "dense"),
    "wide": (-3, "F64", "dense"),
    "transposed": (None, "F64", "transposed"),
    "strided": (None, "F64", "strided"),
    "F32": (None, "F32", "dense"),
    "I32": (None, "I32", "dense"),
}


def compute_shape(element_count: int, columns: int | None) -> tuple[int, int]:
    if columns is None:
        return round(math.sqrt(element_count)), round(math.sqrt(element_count))
    return (element_count // columns, columns) if columns > 0 else (-columns, element_count // -columns)


def create_numpy_inputs(row_count: int, column_count: int, dtype, layout: str) -> dict:
    random = np.random.default_rng(1)

    def create_random(*size):
        return random.integers(1, 1000, size, dtype) if dtype == np.int32 else random.random(size, dtype)

    def create_operand():
        if layout == "transposed":
            return create_random(column_count, row_count).T
        return (
            create_random(row_count, 2 * column_count)[:, ::2]
            if layout == "strided"
            else create_random(row_count, column_count)
        )

    return dict(
        np=np,
        scipy=scipy,
        random=random,
        a=create_operand(),
        b=create_operand(),
        r=create_random(1, column_count),
        c=create_random(row_count, 1),
        v=create_random(row_count * column_count),
        thin=create_random(column_count, 8),
        window=create_random(3, 3),
        mask=random.random((row_count, column_count)) < 0.5,
        mask2=random.random((row_count, column_count)) < 0.5,
        keep=random.random(row_count) < 0.5,
        rows=random.integers(0, row_count, row_count),
        cols=random.integers(0, column_count, column_count),
        labels=random.integers(0, 100, row_count * column_count),
    )


def time_numpy(expression: str, inputs: dict, seconds: float) -> float:
    call, times = eval("lambda: " + expression, inputs), []
    end = time.perf_counter() + seconds
    while len(times) < 6 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median_high(times[len(times) // 2 :])


def time_quadrille(cases: list[dict], settings: list[tuple], seconds: float) -> list[float]:
    lines = [(HERE / "inputs.jsh").read_text(), "List<Supplier<?>> cases = List.of("]
    lines += [",\n".join(f"() -> {case['Quadrille']}" for case in cases) + ");"]
    for row_count, column_count, dtype, layout, case_indices in settings:
        lines.append(f'prepareInputs({row_count}, {column_count}, DType.{dtype}, "{layout}");')
        loop_header = f"for (int k : new int[] {{{', '.join(map(str, case_indices))}}})"
        # An unreported round warms up the JIT; bench/first-call measures first calls.
        lines.append(f"{loop_header} measureSeconds(cases.get(k), 2, {seconds});")
        lines.append(f"{loop_header} IO.println(measureSeconds(cases.get(k), 6, {seconds}));")
    return launch.run_script("\n".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for the cases' names")
    parser.add_argument(
        "--elements", "--cells", type=float, action="append", help="100, 1e5 and 1e7 by default; may be repeated"
    )
    parser.add_argument("--variant", choices=VARIANTS, action="append", help="all by default; may be repeated")
    parser.add_argument("--seconds", type=float, default=0.1, help="the duration of each measurement")
    options = parser.parse_args()
    with open(HERE / "cases.tsv", newline="") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        cases = [case for case in table if re.search(options.pattern, case["name"])]
    variants = options.variant or list(VARIANTS)
    for element_count in map(int, options.elements or [100, 1e5, 1e7]):
        settings = []
        for columns, dtype, layout in map(VARIANTS.get, variants):
            case_indices = [
                case_index for case_index, case in enumerate(cases) if dtype != "I32" or case["integers too"] == "yes"
            ]
            settings.append((*compute_shape(element_count, columns), dtype, layout, case_indices))
        quadrille_times = iter(time_quadrille(cases, settings, options.seconds))
        results = [{} for _ in cases]
        for variant, (row_count, column_count, dtype, layout, case_indices) in zip(variants, settings):
            inputs = create_numpy_inputs(row_count, column_count, TYPES[dtype], layout)
            for case_index in case_indices:
                results[case_index][variant] = (
                    time_numpy(cases[case_index]["NumPy"], inputs, options.seconds / 2),
                    next(quadrille_times),
                )
        print(
            f"\n{element_count} elements".ljust(20),
            f"{variants[0]} us".rjust(10),
            *(f"{variant:>10}" for variant in variants),
        )
        for case, case_times in zip(cases, results):
            ratio_texts = [
                f"{case_times[variant][0] / case_times[variant][1]:10.2f}" if variant in case_times else " " * 10
                for variant in variants
            ]
            print(f"{case['name']:15}", f"{case_times.get(variants[0], (0, math.nan))[1] * 1e6:14.1f}", *ratio_texts)
        ratios = [
            numpy_time / quadrille_time for case_times in results for numpy_time, quadrille_time in case_times.values()
        ]
        print(
            f"Geometric mean {statistics.geometric_mean(ratios):.2f}x of {len(ratios)};",
            f"{sum(ratio < 1 for ratio in ratios)} under 1x, {sum(ratio < 0.5 for ratio in ratios)} under 0.5x",
            flush=True,
        )


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        main()
