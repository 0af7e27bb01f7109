#!/usr/bin/env python3
"""Times F32 products beside cuBLAS, as PyTorch calls it, and first calls with and without the disk cache."""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import launch
import torch

HERE = Path(__file__).resolve().parent
SECONDS = 1
# M, N, K and the number of left operands in a batch, which keeps them out of cache and amortizes synchronization.
PRODUCTS = [(256, 256, 60000, 8), (2560, 16, 2560, 32), (1760, 16, 1760, 32), (4096, 4096, 4096, 1)]


def run_java(java: list[str], source: str, arguments: list[str], environment: dict[str, str]) -> list[str]:
    command = [*java, str(HERE / source), *arguments]
    return subprocess.check_output(command, text=True, env=environment).splitlines()


def measure_cublas_microseconds(rows: int, cols: int, inner_size: int, batch: int) -> float:
    lefts = [torch.rand(rows, inner_size, device="cuda") for _ in range(batch)]
    right = torch.rand(inner_size, cols, device="cuda")
    times = []
    end = time.perf_counter() + SECONDS
    while time.perf_counter() < end:
        start = time.perf_counter()
        for left in lefts:
            left @ right
        torch.cuda.synchronize()
        times.append((time.perf_counter() - start) * 1e6 / batch)
    return statistics.median(times)


def compare_products(java: list[str], devices: list[str]) -> None:
    shapes = [",".join(map(str, product)) for product in PRODUCTS]
    with launch.create_empty_kernel_cache() as environment:
        quadrille_lines = {
            device: run_java(java, "Products.java", [device, str(SECONDS), *shapes], environment) for device in devices
        }
    print("Median microseconds per product (cuBLAS's time over it).")
    for index, product in enumerate(PRODUCTS):
        cublas_time = measure_cublas_microseconds(*product)
        times = {device: float(lines[index]) for device, lines in quadrille_lines.items()}
        columns = [f"{device} {elapsed:.1f} ({cublas_time / elapsed:.2f}x)" for device, elapsed in times.items()]
        print(" x ".join(map(str, product[:3])), f"| cuBLAS {cublas_time:.1f} |", " | ".join(columns), flush=True)


def time_first_calls(java: list[str], device: str) -> None:
    print(f"First call on {device} in ms: compiled, then in a new process from the disk cache.")
    with launch.create_empty_kernel_cache() as environment:
        runs = [run_java(java, "FirstCalls.java", [device], environment) for _ in "12"]
    for compiled, cached in zip(*runs):
        name, first = compiled.split("\t")
        print(f"{name:28} {float(first):6.1f} {float(cached.split()[-1]):6.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", action="append", help="cuda and opencl by default; may be repeated")
    options = parser.parse_args()
    java = launch.get_java_command()
    devices = options.device or ["cuda", "opencl"]
    compare_products(java, devices)
    for device in devices:
        time_first_calls(java, device)


if __name__ == "__main__":
    main()
