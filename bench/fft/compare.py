#!/usr/bin/env python3
"""Times FFTs beside scipy.fft, which gets every core too, or on cuda beside CuPy's calls of cuFFT.

Each figure is the shortest of repeated calls.
"""

import argparse
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
import numpy as np
import scipy.fft

CORE_COUNT = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
TYPES = {"C128": np.complex128, "C64": np.complex64, "F64": np.float64}
# Each case is transform:rows:columns:type. All but fft2 transform each row.
CASES = [
    *(f"fft:1:{length}:C128" for length in [64, 1024, 2**14, 2**18, 2**22, 10**6, 10007]),
    *(f"fft:{2**19 // length}:{length}:C128" for length in [64, 1000, 4096]),
    "fft:512:1024:C64",
    "fft2:256:256:C128",
    "fft2:2048:2048:C128",
    "rfft:1:1048576:F64",
    "rfft:512:1024:F64",
    "irfft:1:524289:C128",
    "irfft:512:513:C128",
]


def prepare_cufft(name: str, values: np.ndarray) -> Callable[[], None]:
    import cupy

    function, array, device = getattr(cupy.fft, name), cupy.asarray(values), cupy.cuda.Device()

    def transform() -> None:
        function(array)
        device.synchronize()

    return transform


def time_peer(case: str, device: str, seconds: float) -> float:
    name, rows, columns, element_type = case.split(":")
    values = np.random.default_rng(7).normal(size=(int(rows), int(columns))).astype(TYPES[element_type])
    if device == "cuda":
        transform = prepare_cufft(name, values)
    else:
        transform = functools.partial(getattr(scipy.fft, name), values, workers=CORE_COUNT)
    transform()
    times = []
    deadline = time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        transform()
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=CASES, help="such as fft:100:1024:C128")
    parser.add_argument("--seconds", type=float, default=0.5, help="duration of each case in each library")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as class_directory:
        launch.compile_java([Path(__file__).with_name("FftTimings.java")], Path(class_directory))
        command = [*launch.get_java_command(Path(class_directory)), "FftTimings", str(options.seconds), *options.cases]
        output = subprocess.check_output(command, text=True, env=os.environ | {"QUADRILLE_DEVICE": options.device})
    print(f"{'':24}{'quadrille µs':>14}{'peer µs':>14}{'ratio':>8}")
    ratios = []
    for case, seconds in zip(options.cases, map(float, output.split()), strict=True):
        peer_seconds = time_peer(case, options.device, options.seconds)
        ratios.append(peer_seconds / seconds)
        print(f"{case:24}{seconds * 1e6:14.1f}{peer_seconds * 1e6:14.1f}{ratios[-1]:7.2f}x", flush=True)
    print(f"Geometric mean {statistics.geometric_mean(ratios):.2f}x; worst {min(ratios):.2f}x")


if __name__ == "__main__":
    main()
