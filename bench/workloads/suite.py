"""The workloads, as the Python peers run them. `xp` is the peer's array module."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Workload:
    step: Callable
    shapes: list[tuple[int, int]]
    # With more than one step, the result is fed back as the first input.
    steps: int = 1
    is_float32: bool = False
    starts_at_zero: bool = False
    # The minimum memory traffic of a step, in passes over its largest input; None if it is not memory-bound.
    memory_passes: float | None = None
    # The same step for numexpr, over inputs named a, b, c, d.
    numexpr: str | None = None
    # The name of the same step in numba_loops.py.
    numba: str | None = None
    # The maximum relative error, in units of the type's machine epsilon.
    tolerance: float = 100


def compute_haversine(xp, from_latitude, from_longitude, to_latitude, to_longitude):
    latitude_term = xp.sin((to_latitude - from_latitude) / 2) ** 2
    longitude_term = xp.sin((to_longitude - from_longitude) / 2) ** 2
    return 12742 * xp.arcsin(xp.sqrt(latitude_term + xp.cos(from_latitude) * xp.cos(to_latitude) * longitude_term))


def compute_softmax(xp, a):
    exponentials = xp.exp(a - xp.amax(a, axis=1, keepdims=True))
    return exponentials / xp.sum(exponentials, axis=1, keepdims=True)


def standardize_columns(xp, a):
    centered = a - xp.mean(a, axis=0, keepdims=True)
    return centered / xp.sqrt(xp.mean(centered * centered, axis=0, keepdims=True))


def find_nearest(xp, points, centers):
    return xp.argmin(xp.sum(centers * centers, axis=1)[None, :] - 2 * (points @ centers.T), axis=1)


def step_heat(xp, a):
    neighbor_sum = xp.roll(a, 1, 0) + xp.roll(a, -1, 0) + xp.roll(a, 1, 1) + xp.roll(a, -1, 1)
    return a + 0.1 * (neighbor_sum - 4 * a)


def step_logreg(xp, weights, samples, labels):
    errors = 1 / (1 + xp.exp(-(samples @ weights))) - labels
    return weights - 0.1 / samples.shape[0] * (samples.T @ errors)


def compute_gelu(xp, a):
    return 0.5 * a * (1 + xp.tanh(0.7978845608028654 * (a + 0.044715 * a**3)))


def create_workloads(gpu: bool) -> dict[str, Workload]:
    scale = 8 if gpu else 1
    vector = (2**23 * scale, 1)
    matrix_size = 8192 if gpu else 2048
    samples = 2**17 * scale
    return {
        "copy": Workload(lambda xp, a: -a, [vector], memory_passes=2, numba="negate_elements"),
        "add": Workload(lambda xp, a, b: a + b, [vector] * 2, memory_passes=3, numexpr="a + b", numba="add_elements"),
        "chain": Workload(
            lambda xp, a, b, c: 2 * a + 3 * b * c - xp.sqrt(xp.abs(a - c)),
            [vector] * 3,
            memory_passes=4,
            numexpr="2 * a + 3 * b * c - sqrt(abs(a - c))",
            numba="compute_chain",
        ),
        "haversine": Workload(
            compute_haversine,
            [vector] * 4,
            memory_passes=5,
            numexpr="12742 * arcsin(sqrt(sin((c - a) / 2) ** 2 + cos(a) * cos(c) * sin((d - b) / 2) ** 2))",
            numba="compute_haversine",
        ),
        "sqdist": Workload(
            lambda xp, a, b: xp.sum((a - b) ** 2),
            [vector] * 2,
            memory_passes=2,
            numexpr="sum((a - b) ** 2)",
            numba="sum_squared_differences",
        ),
        "softmax": Workload(
            compute_softmax, [(4096 * scale, 2048)], is_float32=True, memory_passes=2, numba="compute_softmax"
        ),
        "standardize": Workload(
            standardize_columns, [(2**18 * scale, 32)], memory_passes=4, numba="standardize_columns", tolerance=1e4
        ),
        "nearest": Workload(
            find_nearest,
            [(2**18 * scale, 16), (32, 16)],
            memory_passes=1 + (2 if gpu else 1) / 16,
            numba="find_nearest",
        ),
        "heat": Workload(step_heat, [(1024 * scale, 1024)], steps=50, numba="step_heat"),
        "logreg": Workload(
            step_logreg,
            [(64, 1), (samples, 64), (samples, 1)],
            20,
            starts_at_zero=True,
            memory_passes=1,
            numba="step_logreg",
            tolerance=1e4,
        ),
        "small": Workload(
            lambda xp, a, b: xp.tanh(0.5 * a + b) * 0.9 + 0.01, [(16, 16)] * 2, steps=2000, numba="step_small"
        ),
        "gelu": Workload(compute_gelu, [(2048 * scale, 3072)], memory_passes=2, numba="compute_gelu"),
        "matmul": Workload(lambda xp, a, b: a @ b, [(matrix_size, matrix_size)] * 2),
        "solve": Workload(
            lambda xp, a, b: xp.linalg.solve(a, b), [(matrix_size, matrix_size), (matrix_size, 8)], tolerance=1e6
        ),
    }


def create_inputs(workload: Workload, gpu: bool) -> list[np.ndarray]:
    random = np.random.default_rng(7)
    dtype = np.float32 if gpu or workload.is_float32 else np.float64
    arrays = [random.random(shape, dtype=dtype) for shape in workload.shapes]
    if workload.starts_at_zero:
        arrays[0][:] = 0
    return arrays
