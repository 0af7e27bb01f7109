#!/usr/bin/env python3
"""Times what the first call of a new single-kernel expression adds to its warm time, and measures peak memory."""

import argparse
import math
import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch

TYPES = ["I8", "U8", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "F32", "F64"]
DEFAULT_TYPES = ["F64", "F32", "F16", "I64", "I32", "U8"]
EMPTY_CACHE_TARGET_MS = 30
DISK_CACHE_TARGET_MS = 10
WARM_CALL_COUNT = 5
TRIGONOMETRIC_EXPRESSION = "a.sin().mul(b.cos()).sub(a.tanh())"
EXPRESSIONS = [
    "a.mul(2).add(b.div(3)).sub(1)",
    "a.mul(b).div(-100).exp().add(b.add(1).log())",
    TRIGONOMETRIC_EXPRESSION,
    "where(a.gt(b), a, b.mul(3)).clip(1, 9)",
    "a.t().add(b)",
    "a.add(b.roll(1, 1))",
    "a.atan2(b)",
    "a.erf()",
    "a.pow(b)",
    "a.gt(b).sum()",
    "a.sub(b).square().sum(0)",
    "a.mul(b).max(1)",
    "a.add(b).argmax(1)",
    "a.cumsum(0)",
]
PRELUDE = """
void printTimes(int callCount, Supplier<Matrix> expression) {
    for (int call = 0; call < callCount; call++) {
        long start = System.nanoTime();
        expression.get().eval();
        IO.println((System.nanoTime() - start) / 1e6);
    }
}
long readKibibytes(String field) throws IOException {
    var line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith(field)).findFirst();
    return Long.parseLong(line.orElseThrow().replaceAll("[^0-9]", ""));
}
"""


def run_statements(statements: str, environment: dict[str, str] | None = None) -> list[float]:
    # One snippet, so that javac has finished before the clock starts.
    return launch.run_script(f"{PRELUDE}{{{statements}}}", environment=environment)


def declare_inputs(size: int, dtype: str) -> str:
    return "".join(f"var {name} = rand({size}, {size}).mul(10).to(DType.{dtype}).eval();" for name in "ab")


def measure_overheads(size: int, dtype: str, environment: dict[str, str]) -> list[float]:
    """For each expression, the first call's ms minus the median of the later calls, all in one new process."""
    call_count = 1 + WARM_CALL_COUNT
    calls = "".join(f"printTimes({call_count}, () -> {expression});" for expression in EXPRESSIONS)
    times = run_statements(declare_inputs(size, dtype) + calls, environment)
    starts = range(0, call_count * len(EXPRESSIONS), call_count)
    return [times[start] - statistics.median(times[start + 1 : start + call_count]) for start in starts]


def format_row(label: str, overheads: list[tuple[float, float]]) -> str:
    texts = [
        f"{'*' * (empty > EMPTY_CACHE_TARGET_MS)}{empty:.1f} / {'*' * (disk > DISK_CACHE_TARGET_MS)}{disk:.1f}"
        for empty, disk in overheads
    ]
    return f"{label:46}" + "".join(text.rjust(16) for text in texts)


def print_overheads(size: int, dtypes: list[str]) -> None:
    columns = []
    for dtype in dtypes:
        with launch.create_empty_kernel_cache() as environment:
            columns.append([measure_overheads(size, dtype, environment) for _ in range(2)])
    print(f"{size} x {size}".ljust(46) + "".join(dtype.rjust(16) for dtype in dtypes))
    for index, expression in enumerate(EXPRESSIONS):
        print(format_row(expression, [(empty[index], disk[index]) for empty, disk in columns]))
    for label, summarize in {"median": statistics.median, "maximum": max}.items():
        print(format_row(label, [(summarize(empty), summarize(disk)) for empty, disk in columns]), flush=True)


def print_peak_memory() -> None:
    size = 8192
    idle, peak = run_statements(
        f'rand(2, 2).eval(); IO.println(readKibibytes("VmRSS")); {declare_inputs(size, "F64")}'
        f' {TRIGONOMETRIC_EXPRESSION}.eval(); IO.println(readKibibytes("VmHWM"));'
    )
    ratio = (peak - idle) * 1024 / (3 * 8 * size**2)
    print(f"Peak memory over the idle JVM: {ratio:.3f} times the inputs and the output")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--elements", type=float, action="append", help="1e5 and 2e6 by default; may be repeated")
    parser.add_argument(
        "--type", choices=TYPES, action="append", help=f"{', '.join(DEFAULT_TYPES)} by default; may be repeated"
    )
    options = parser.parse_args()
    print("First call minus warm time in ms, including page faults for the result: empty kernel cache / disk cache.")
    print(f"* marks a miss of the targets, {EMPTY_CACHE_TARGET_MS} / {DISK_CACHE_TARGET_MS}.")
    for element_count in options.elements or [1e5, 2e6]:
        print_overheads(round(math.sqrt(element_count)), options.type or DEFAULT_TYPES)
    print_peak_memory()


if __name__ == "__main__":
    main()
