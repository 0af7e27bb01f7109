#!/usr/bin/env python3
"""Times sparse products and solvers beside SciPy, or beside CuPy with --device cuda. The results must agree."""

import argparse
import functools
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
import scipy.sparse as sp
import scipy.sparse.linalg as linalg

HERE = Path(__file__).resolve().parent
EIGENVALUE_COUNT = 6
PAGERANK_STEPS = 20
BLOCK_COLUMNS = 16
# OPERATION:KIND-SIZE, where the size is a grid's side or a graph's vertex count.
PRODUCT_CASES = [
    "matvec:grid2d-1000",
    "matvec:grid3d-100",
    "matvec:convection-1000",
    "matvec:links-1000000",
    "matmul:grid2d-1000",
    "matmul:links-1000000",
    "pagerank:links-1000000",
]
SOLVER_CASES = [
    "square:grid2d-1000",
    "square:grid3d-70",
    "square:convection-500",
    "square:links-100000",
    "cg:grid2d-300",
    "cg:grid3d-70",
    "gmres:convection-200",
    "solve:grid2d-500",
    "solve:grid3d-25",
    "solve:graph-5000",
    "solve:convection-500",
    "eigsh:grid2d-100",
    "eigsh:grid3d-40",
    "eigsh:graph-100000",
    "shift:grid2d-300",
]


def create_grid(side: int, dimensions: int, convection: float = 0) -> sp.sparray:
    path = sp.diags_array([-1.0 - convection, 2.0, -1.0 + convection], offsets=[-1, 0, 1], shape=(side, side))
    return functools.reduce(sp.kronsum, [path] * dimensions)


def create_links(size: int) -> sp.sparray:
    """Ten links for each vertex, whose targets' degrees follow a power law with exponent 2.5."""
    generator = np.random.default_rng(1)
    count = 10 * size
    targets = generator.permutation(size)[(size * generator.random(count) ** 3).astype(int)]
    return sp.coo_array((np.ones(count), (targets, generator.integers(size, size=count))), shape=(size, size))


@functools.cache
def create_matrix(name: str) -> sp.csr_array:
    kind, size = name.split("-")
    if kind == "graph":
        links = create_links(int(size))
        adjacency = links + links.T
        matrix = sp.diags_array(adjacency.sum(1) + 1) - adjacency
    elif kind == "links":
        matrix = create_links(int(size))
    else:
        matrix = create_grid(int(size), 3 if kind == "grid3d" else 2, 0.5 if kind == "convection" else 0)
    csr = sp.csr_array(matrix)
    return sp.csr_array((csr.data, csr.indices.astype(np.int32), csr.indptr.astype(np.int32)), shape=csr.shape)


def create_action(operation: str, a: sp.csr_array, on_gpu: bool) -> Callable:
    size = a.shape[0]
    b = np.arange(size * (BLOCK_COLUMNS if operation == "matmul" else 1)) % 7 + 1.0
    b = b.reshape(size, BLOCK_COLUMNS) if operation == "matmul" else b
    xp = np
    if on_gpu:
        import cupy as xp
        import cupyx.scipy.sparse

        a, b = cupyx.scipy.sparse.csr_matrix(sp.csr_matrix(a)), xp.asarray(b)

    def compute_pagerank() -> np.ndarray:
        degrees = xp.maximum(a.sum(0).ravel(), 1)
        ranks = xp.full(size, 1 / size)
        for _ in range(PAGERANK_STEPS):
            ranks = a @ (ranks / degrees) * 0.85 + 0.15 / size
        return ranks

    return {
        "matvec": lambda: a @ b,
        "matmul": lambda: a @ b,
        "square": lambda: (a @ a).data,
        "pagerank": compute_pagerank,
        "cg": lambda: linalg.cg(a, b, rtol=1e-8)[0],
        "gmres": lambda: linalg.gmres(a, b, rtol=1e-8, restart=30)[0],
        "solve": lambda: linalg.spsolve(a, b),
        "eigsh": lambda: linalg.eigsh(a, EIGENVALUE_COUNT)[0],
        "shift": lambda: linalg.eigsh(a, EIGENVALUE_COUNT, sigma=0)[0],
    }[operation]


def measure_peer(action: Callable, seconds: float, on_gpu: bool) -> tuple[float, float]:
    """Returns the median seconds and the result's norm. A GPU's first call is discarded."""
    if on_gpu:
        action()
    times = []
    while sum(times) < seconds:
        start = time.perf_counter()
        result = action()
        if on_gpu:
            result.device.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times), float((result**2).sum() ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="such as solve:grid2d-1000; by default all, or the products on a GPU")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seconds", type=float, default=1, help="the time to repeat each case for")
    options = parser.parse_args()
    on_gpu = options.device != "cpu"
    cases = options.cases or PRODUCT_CASES + ([] if on_gpu else SOLVER_CASES)
    with tempfile.TemporaryDirectory() as directory:
        for name in {case.split(":")[1] for case in cases}:
            sp.save_npz(Path(directory, name), create_matrix(name), compressed=False)
        arguments = [str(HERE / "SparseTimings.java"), options.device, str(options.seconds), directory, *cases]
        lines = subprocess.check_output([*launch.get_java_command(), *arguments], text=True).splitlines()
    print(f"{'ms':24} {'first call':>10} {'median':>10} {'CuPy' if on_gpu else 'SciPy':>10} {'ratio':>6}")
    for case, line in zip(cases, lines):
        first, median, norm = map(float, line.split())
        operation, name = case.split(":")
        peer, peer_norm = measure_peer(create_action(operation, create_matrix(name), on_gpu), options.seconds, on_gpu)
        note = "" if abs(norm - peer_norm) <= 1e-6 * peer_norm else f"  the norms differ: {norm} and {peer_norm}"
        times = f"{first * 1e3:10.1f} {median * 1e3:10.3f} {peer * 1e3:10.3f}"
        print(f"{case:24} {times} {peer / median:6.2f}{note}", flush=True)


if __name__ == "__main__":
    main()
