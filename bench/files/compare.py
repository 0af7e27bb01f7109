#!/usr/bin/env python3
"""Times loading and saving files beside pandas, NumPy, SciPy, h5py and pyarrow, each case in a new process.

Needs Linux.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
import numpy as np
import peer

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
COLUMNS = 20
ROWS_PER_BATCH = 5000
# A case is FORMAT-ACTION[-VARIANT]. "tenth" has a tenth of the rows, "short" has four decimals, "gzip" is compressed,
# and "quoted" is "tenth" with the first column in quotes.
CASES = (
    *("csv-load", "csv-load-tenth", "csv-load-short", "csv-load-quoted", "csv-save-tenth"),
    *("npy-load", "npy-save"),
    *("xlsx-load", "xlsx-load-tenth", "xlsx-save-tenth"),
    *("mat-load", "mat-load-tenth", "mat-load-gzip", "mat-save"),
    *("h5-load", "h5-load-tenth", "h5-load-gzip", "h5-save"),
    *("parquet-load", "parquet-load-tenth", "parquet-save"),
)
WORKBOOK_ROWS = 200_000
WORKBOOK_COLUMNS = 5


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--megabytes", type=float, default=500, help="the size of the CSV file")
    parser.add_argument("--timed", type=int, default=3, help="calls after the first, whose median is reported")
    parser.add_argument("--directory", type=Path, help="keeps the input files here for later runs")
    return parser.parse_args()


def create_input(directory: Path, name: str, megabytes: float, decimals: int | None) -> tuple[Path, Path]:
    """Normal random numbers as CSV with a header, in full or rounded, and the same numbers as .npy."""
    text, binary = directory / f"{name}.csv", directory / f"{name}.npy"
    if not text.exists():
        random, parts = np.random.default_rng(1), []
        row_format = ('"{!r}"' if name == "quoted" else "{!r}") + ",{!r}" * (COLUMNS - 1) + "\n"
        with text.open("w") as file:
            print(",".join(f"x{column}" for column in range(COLUMNS)), file=file)
            while file.tell() < megabytes * 1e6:
                part = random.standard_normal((ROWS_PER_BATCH, COLUMNS))
                parts.append(part if decimals is None else part.round(decimals))
                file.writelines(row_format.format(*row) for row in parts[-1].tolist())
        np.save(binary, np.vstack(parts))
    return text, binary


def measure_process(command: list, request: list) -> tuple[float, float, float]:
    """The first call's seconds, the median of the later calls, and the process's peak bytes after the first."""
    with launch.create_empty_kernel_cache() as environment:
        result = subprocess.run(
            command + request, capture_output=True, text=True, env=environment | {"QUADRILLE_DEVICE": "cpu"}
        )
    if result.returncode != 0:
        sys.exit(result.stderr)
    peak, first, *later = map(float, result.stdout.split())
    return first, statistics.median(later), peak * 1024


def prepare_files(case: str, directory: Path, megabytes: float) -> tuple[Path, Path]:
    """Returns the file that `case` reads, and the expected values as .npy."""
    extension, action, variant = (case.split("-") + ["full"])[:3]
    divisor = 10 if variant in ("tenth", "quoted") else 1
    if extension == "xlsx":
        binary = directory / f"workbook-{variant}.npy"
        np.save(binary, np.random.default_rng(1).standard_normal((WORKBOOK_ROWS // divisor, WORKBOOK_COLUMNS)).round(6))
    else:
        name = "full" if variant == "gzip" else variant
        text, binary = create_input(directory, name, megabytes / divisor, 4 if variant == "short" else None)
    if action == "save" or extension == "npy":
        return binary, binary
    source = text if extension == "csv" else directory / f"{variant}.{extension}"
    if not source.exists():
        peer.create_saver(np.load(binary), source, compress=variant == "gzip")()
    return source, binary


def run_case(case: str, java: list[str], directory: Path, options: argparse.Namespace) -> None:
    extension, action = case.split("-")[:2]
    source, binary = prepare_files(case, directory, options.megabytes)
    target = directory / f"out.{extension if action == 'save' else 'npy'}"
    request = [action, source, target, str(1 + options.timed)]
    theirs = measure_process([sys.executable, BENCHMARK_DIRECTORY / "peer.py"], request)
    ours = measure_process(java, [*request, directory / "result.npy"])
    expected = np.load(binary, mmap_mode="r")
    if not np.array_equal(np.load(directory / "result.npy", mmap_mode="r"), expected):
        sys.exit(f"{case}: Quadrille's values are not exact")
    size = (source if action == "load" else target).stat().st_size
    times = "".join(f"{ours[i]:9.3f}{theirs[i]:8.3f}{theirs[i] / ours[i]:7.2f}x" for i in (0, 1))
    peaks = f"{ours[2] / expected.nbytes:9.2f}{theirs[2] / expected.nbytes:8.2f}"
    print(f"{case:19}{size / 1e6:6.0f}{expected.nbytes / 1e6:8.0f}{times}{peaks}", flush=True)


def main() -> None:
    options = parse_arguments()
    if unknown := set(options.cases) - set(CASES):
        sys.exit(f"no such case: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as name:
        # Compiled beforehand, so that the compiler's memory is not counted.
        launch.compile_java([BENCHMARK_DIRECTORY / "FileTimings.java"], Path(name))
        java = [*launch.get_java_command(Path(name), use_aot_cache=True), "FileTimings"]
        print(f"{os.cpu_count()} cores; a ratio above 1 favours Quadrille")
        print(f"{'':19}{'MB':>14}{'first call, s':>25}{'later calls, s':>25}{'peak / matrix':>17}")
        print(
            f"{'':19}{'file':>6}{'matrix':>8}" + f"{'ours':>9}{'peer':>8}{'ratio':>8}" * 2 + f"{'ours':>9}{'peer':>8}"
        )
        for case in options.cases or CASES:
            run_case(case, java, options.directory or Path(name), options)


if __name__ == "__main__":
    main()
