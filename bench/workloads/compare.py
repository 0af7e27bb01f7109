#!/usr/bin/env python3
"""Times Quadrille beside its peers on the same inputs, checks that the results agree, and prints ratios."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Every library chooses its own BLAS kernels, and JAX leaves GPU memory for the others.
os.environ.pop("OPENBLAS_CORETYPE", None)
os.environ.pop("OPENBLAS_L2_SIZE", None)
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
import numpy as np
import peers
import suite

HERE = Path(__file__).resolve().parent
UNRANKED = ("copy", "gelu", "matmul", "solve")
JVM_PEERS = {"nd4j": "Nd4jWorkloads.java", "ejml": "EjmlWorkloads.java"}
# ND4J, EJML and the Numba loops add millions of elements sequentially.
SEQUENTIAL_SUM_TOLERANCE = 1e4


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help="all of them by default")
    parser.add_argument("--device", action="append", help="cpu (the default), or cuda and opencl; may be repeated")
    parser.add_argument(
        "--peer", action="append", help="those of Python by default; also nd4j, ejml or all; may be repeated"
    )
    parser.add_argument("--untimed", type=int, default=2, help="calls before the timed ones, for every library")
    parser.add_argument("--warm-up", type=float, default=0, help="seconds of further untimed calls, for every library")
    parser.add_argument("--timed", type=int, default=7, help="calls whose median is reported")
    return parser.parse_args()


def get_peer_java_command() -> list[str]:
    with tempfile.NamedTemporaryFile("r") as listing:
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing.name}"]
        subprocess.run(["mvn", "--quiet", "--file", HERE / "pom.xml", *goal], check=True, capture_output=True)
        return [launch.find_jdk_tool("java"), "-XX:+UseParallelGC", *launch.MODULE_OPTIONS, "-cp", listing.read()]


def start_java(java: list[str], source: str, environment: dict[str, str] | None = None) -> subprocess.Popen:
    command = [*java, str(HERE / source)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def time_java(process: subprocess.Popen, request: list) -> tuple[float, float]:
    print(*request, sep="\t", file=process.stdin, flush=True)
    response = process.stdout.readline()
    if not response:
        sys.exit(f"{process.args[-1]} exited without a response")
    first, median = response.split("\t")
    return float(first), float(median)


def time_peer(call, options: argparse.Namespace) -> tuple[float, float]:
    times = []
    for index in range(options.untimed + options.timed):
        warmup_deadline = time.perf_counter() + options.warm_up
        while index == options.untimed and time.perf_counter() < warmup_deadline:
            call()
        start = time.perf_counter()
        call()
        times.append((time.perf_counter() - start) * 1e3)
    return times[0], statistics.median(times[options.untimed :])


def matches_reference(result: np.ndarray, reference: np.ndarray, tolerance: float) -> bool:
    result, reference = result.ravel(), reference.ravel()
    if reference.dtype.kind == "i":
        # Rounding may change the index of a near tie.
        return np.mean(result != reference) < 1e-4
    error = np.linalg.norm(result.astype(np.float64) - reference) / np.linalg.norm(reference.astype(np.float64))
    return result.dtype == reference.dtype and error < tolerance * np.finfo(reference.dtype).eps


def wait_for_idle_threads() -> None:
    """Lets the worker threads of the library that just ran stop spinning."""
    time.sleep(0.3)


def compare_workloads(options: argparse.Namespace, environment: dict[str, str]) -> None:
    devices = options.device or ["cpu"]
    gpu = devices != ["cpu"]
    if not gpu:
        os.environ["JAX_PLATFORMS"] = "cpu"
    installed = peers.find_installed(gpu)
    requested = [*installed, *JVM_PEERS] if options.peer == ["all"] else options.peer or installed
    selected_peers = {name: peer for name, peer in installed.items() if name in requested}
    jvm_peers = {
        name: start_java(get_peer_java_command(), source) for name, source in JVM_PEERS.items() if name in requested
    }
    workloads = suite.create_workloads(gpu)
    quadrille = start_java(launch.get_java_command(), "Workloads.java", environment)
    ratios = {device: [] for device in devices}
    bytes_per_ms = None
    mismatches = []
    print("Median ms per call (first call). Ratio: the fastest ranked peer's time over Quadrille's.")
    for name in options.workloads or workloads:
        workload = workloads[name]
        arrays = suite.create_inputs(workload, gpu)
        times, reference = {}, None
        for peer_name, peer in selected_peers.items():
            if call := peer(workload, arrays):
                times[peer_name] = time_peer(call, options)
                reference = peers.to_numpy(call()) if reference is None else reference
                if peer_name == peers.NUMBA and not matches_reference(
                    np.asarray(call()), reference, max(workload.tolerance, SEQUENTIAL_SUM_TOLERANCE)
                ):
                    mismatches.append(f"{name} on {peer_name}")
                wait_for_idle_threads()
        with tempfile.TemporaryDirectory() as directory:
            result, *files = (Path(directory, f"{index}.npy") for index in range(len(arrays) + 1))
            for file, array in zip(files, arrays):
                np.save(file, array)
            for library, process in ((jvm_peers if name != "gelu" else {}) | dict.fromkeys(devices, quadrille)).items():
                request = [
                    library,
                    name,
                    workload.steps,
                    options.untimed,
                    options.warm_up,
                    options.timed,
                    result,
                    *files,
                ]
                times[library] = time_java(process, request)
                actual = np.load(result)
                tolerance = (
                    max(workload.tolerance, SEQUENTIAL_SUM_TOLERANCE) if library in jvm_peers else workload.tolerance
                )
                if not matches_reference(
                    actual.astype(reference.dtype) if library in jvm_peers else actual, reference, tolerance
                ):
                    mismatches.append(f"{name} on {library}")
                wait_for_idle_threads()
        fastest = min(median for library, (_, median) in times.items() if library not in (*peers.UNRANKED, *devices))
        notes = [f"{device} {fastest / times[device][1]:.2f}x" for device in devices]
        for peer_name in [peers.NUMBA, "jax.jit"] if name == "gelu" else [peers.NUMBA]:
            if peer_name in times:
                notes += [f"{times[peer_name][1] / times[device][1]:.2f}x {peer_name}" for device in devices]
        for device in devices if name not in UNRANKED else ():
            ratios[device].append(fastest / times[device][1])
        traffic = (workload.memory_passes or 0) * workload.steps * max(array.nbytes for array in arrays)
        if name == "copy":
            bytes_per_ms = traffic / min(median for _, median in times.values())
            notes.append(f"best {bytes_per_ms / 1e6:.0f} GB/s")
        elif traffic and bytes_per_ms:
            notes.append(f"floor {traffic / bytes_per_ms:.3g}")
        timing_texts = [f"{library} {median:.4g} ({first:.0f})" for library, (first, median) in times.items()]
        print(f"{name:12}", ", ".join(notes), "|", " | ".join(timing_texts), flush=True)
    cap = 5 if gpu else 10
    for device, device_ratios in ratios.items():
        if device_ratios:
            mean = statistics.geometric_mean(min(ratio, cap) for ratio in device_ratios)
            print(f"{device}: geometric mean {mean:.2f}x over {len(device_ratios)} workloads, each capped at {cap}x")
    for process in (quadrille, *jvm_peers.values()):
        process.communicate()
    if mismatches:
        sys.exit("Results differ: " + ", ".join(mismatches))


def main() -> None:
    options = parse_arguments()
    with launch.create_empty_kernel_cache() as environment:
        compare_workloads(options, environment)


if __name__ == "__main__":
    main()
