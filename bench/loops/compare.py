#!/usr/bin/env python3
"""Times compiled loops of small operands beside `jax.lax.fori_loop` and `jax.lax.scan` under `jax.jit`."""

import argparse
import math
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

MIN_RUNS = 3
MIN_SECONDS = 0.6


def time_jax(loop: Callable, count: int) -> tuple[float, float, float]:
    """The first-call seconds, the median warm seconds and the checksum."""
    seconds: list[float] = []
    while len(seconds) <= MIN_RUNS or sum(seconds[1:]) < MIN_SECONDS:
        start = time.perf_counter()
        checksum = float(loop(count=count))
        seconds.append(time.perf_counter() - start)
    return seconds[0], statistics.median(seconds[1:]), checksum


def time_quadrille(device: str, count: int) -> dict[str, list[float]]:
    with tempfile.TemporaryDirectory() as classes, launch.create_empty_kernel_cache() as environment:
        launch.compile_java([Path(__file__).resolve().with_name("Loops.java")], Path(classes))
        command = [*launch.get_java_command(Path(classes), use_aot_cache=True), "Loops", device, str(count)]
        output = subprocess.check_output(command, text=True, env=environment)
    return {name: list(map(float, values)) for name, *values in map(str.split, output.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--device", default="cpu", help="Quadrille's device; unless it is cpu, JAX uses its default device"
    )
    parser.add_argument("--iterations", type=int, default=100_000)
    options = parser.parse_args()
    if options.device == "cpu":
        os.environ["JAX_PLATFORMS"] = "cpu"
    # Importing it starts JAX, which reads that variable.
    import peer

    print("Warm ns per iteration, and first-call ms. Ratios: JAX's time over Quadrille's.")
    print(f"{'loop':20} {'JAX':>8} {'ours':>8} {'ratio':>6} {'JAX':>8} {'ours':>8} {'ratio':>6}")
    scale = 1e9 / options.iterations
    warm_ratios, first_ratios = [], []
    for name, (first, warm, checksum) in time_quadrille(options.device, options.iterations).items():
        jax_first, jax_warm, expected = time_jax(peer.LOOPS[name], options.iterations)
        if not math.isclose(checksum, expected, rel_tol=1e-6):
            sys.exit(f"The checksums of {name} differ: JAX={expected}, Quadrille={checksum}")
        warm_ratios.append(jax_warm / warm)
        first_ratios.append(jax_first / first)
        print(
            f"{name:20} {jax_warm * scale:8.1f} {warm * scale:8.1f} {warm_ratios[-1]:6.2f}"
            f" {jax_first * 1e3:8.0f} {first * 1e3:8.0f} {first_ratios[-1]:6.2f}",
            flush=True,
        )
    warm_mean, first_mean = map(statistics.geometric_mean, (warm_ratios, first_ratios))
    print(f"Geometric mean: {warm_mean:.2f}x warm, {first_mean:.2f}x on the first call")


if __name__ == "__main__":
    main()
