#!/usr/bin/env python3
"""Times whole programs beside NumPy and jax.jit, each in a new process with an empty kernel cache, and checks results."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
import numpy as np
import suite

HERE = Path(__file__).resolve().parent
QUADRILLE = "quadrille"
RANKED_PEERS = ["numpy", "jax.jit"]
WHOLE_LOOP_PEER = "jax.fori_loop"
MIN_CALL_COUNT = 3
# Relative error in the Frobenius norm.
TOLERANCES = {"float64": 1e-8, "float32": 1e-4}
# Rounding may change a comparison, and with it an integer element.
MAX_MISMATCH_FRACTION = 1e-4


class ProgramError(Exception):
    """A program failed, or its result differs from NumPy's."""


@dataclass(frozen=True)
class Timing:
    first_ms: float
    warm_ms: float


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", help=f"of {', '.join(suite.PROGRAMS)}; all by default")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--no-peers", action="store_true", help="time only Quadrille; NumPy runs once, for the check")
    peers.add_argument("--whole-loop", action="store_true", help=f"also show {WHOLE_LOOP_PEER}, which is not ranked")
    parser.add_argument("--seconds", type=float, default=0.7, help="minimum duration of the calls after the first")
    options = parser.parse_args()
    if unknown := set(options.programs) - set(suite.PROGRAMS):
        parser.error(f"unknown programs: {', '.join(sorted(unknown))}")
    return options


def run_process(library: str, command: list, environment: dict[str, str]) -> Timing:
    """The warm time is the median of the second half of the calls."""
    process = subprocess.run(command, capture_output=True, text=True, env=environment)
    if process.returncode != 0:
        raise ProgramError(f"{library} exited with status {process.returncode}:\n{process.stderr}")
    times = [float(word) for word in process.stdout.split()]
    return Timing(times[0], statistics.median(times[len(times) // 2 :]))


def check_result(library: str, actual: np.ndarray, expected: np.ndarray) -> None:
    actual, expected = actual.squeeze(), expected.squeeze()
    if (actual.shape, actual.dtype) != (expected.shape, expected.dtype):
        raise ProgramError(
            f"{library} returned {actual.dtype} {actual.shape}, expected {expected.dtype} {expected.shape}"
        )
    if expected.dtype.kind == "i":
        error, tolerance = np.mean(actual != expected), MAX_MISMATCH_FRACTION
    else:
        error, tolerance = np.linalg.norm(actual - expected) / np.linalg.norm(expected), TOLERANCES[expected.dtype.name]
    # Also true for a NaN error.
    if not error <= tolerance:
        raise ProgramError(f"{library} differs from NumPy: error={error:.3g}, tolerance={tolerance:g}")


def measure_program(name: str, java: list[str], peers: list[str], options: argparse.Namespace) -> dict[str, Timing]:
    timings = {}
    with tempfile.TemporaryDirectory() as directory, launch.create_empty_kernel_cache() as environment:
        inputs = suite.PROGRAMS[name].create_inputs(np.random.default_rng(7))
        input_files = [Path(directory, f"input{index}.npy") for index in range(len(inputs))]
        for file, array in zip(input_files, inputs):
            np.save(file, array)
        for library in [*(peers or ["numpy"]), QUADRILLE]:
            is_timed = library in (*peers, QUADRILLE)
            limits = [str(MIN_CALL_COUNT), str(options.seconds)] if is_timed else ["1", "0"]
            result_file = Path(directory, f"{library}.npy")
            command = java if library == QUADRILLE else [sys.executable, HERE / "peer.py"]
            variables = environment | {"PROGRAMS_PEER": library, "QUADRILLE_DEVICE": "cpu", "JAX_PLATFORMS": "cpu"}
            timing = run_process(library, [*command, name, *limits, result_file, *input_files], variables)
            check_result(library, np.load(result_file), np.load(Path(directory, "numpy.npy")))
            if is_timed:
                timings[library] = timing
    return timings


def compute_ratios(timings: dict[str, Timing]) -> tuple[float, float]:
    """The better ranked peer's time over Quadrille's, for the first and for the warm call."""
    first = min(timings[peer].first_ms for peer in RANKED_PEERS) / timings[QUADRILLE].first_ms
    return first, min(timings[peer].warm_ms for peer in RANKED_PEERS) / timings[QUADRILLE].warm_ms


def print_summary(results: dict[str, dict[str, Timing]], has_peers: bool) -> None:
    for index, label in enumerate(["First call", "Warm call"] if has_peers else []):
        ratios = {name: compute_ratios(timings)[index] for name, timings in results.items()}
        worst = min(ratios, key=ratios.get)
        mean = statistics.geometric_mean(ratios.values())
        print(f"{label}: geometric mean {mean:.2f}x over {len(ratios)} programs; worst {worst}, {ratios[worst]:.2f}x")
    overheads = {name: timings[QUADRILLE].first_ms - timings[QUADRILLE].warm_ms for name, timings in results.items()}
    worst = max(overheads, key=overheads.get)
    median = statistics.median(overheads.values())
    print(f"First call minus warm time: median {median:.0f} ms; worst {worst}, {overheads[worst]:.0f} ms")


def main() -> None:
    options = parse_arguments()
    peers = [] if options.no_peers else RANKED_PEERS + [WHOLE_LOOP_PEER] * options.whole_loop
    libraries = [QUADRILLE, *peers]
    results, failures = {}, []
    print(f"{os.cpu_count()} cores. First and warm call in ms. Ratio: the better peer's time over Quadrille's.")
    print(f"{'':18}" + "".join(heading.rjust(18) for heading in libraries + ["ratio"] * bool(peers)))
    with tempfile.TemporaryDirectory() as class_directory:
        launch.compile_java(sorted(HERE.glob("*.java")), Path(class_directory))
        java = [*launch.get_java_command(Path(class_directory), use_aot_cache=True), "Programs"]
        for name in options.programs or suite.PROGRAMS:
            try:
                timings = results[name] = measure_program(name, java, peers, options)
            except ProgramError as error:
                failures.append(name)
                print(f"{name:18}{error}", flush=True)
                continue
            columns = [f"{timings[library].first_ms:10.0f}{timings[library].warm_ms:8.1f}" for library in libraries]
            if peers:
                columns.append("{:9.2f}x{:7.2f}x".format(*compute_ratios(timings)))
            print(f"{name:18}" + "".join(columns), flush=True)
    if results:
        print_summary(results, bool(peers))
    if failures:
        sys.exit(f"Failed, and excluded from the summary: {', '.join(failures)}")


if __name__ == "__main__":
    main()
