"""The workloads as explicit Numba loops. Each function is one step, and allocates its result."""

import numba
import numpy as np
from numba import prange

# Reassociation lets LLVM vectorize sums. NaN and infinity keep their meaning.
OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
compile_parallel = numba.njit(parallel=True, **OPTIONS)
# Column reductions keep one row of partial sums per block of rows.
BLOCK_COUNT = 64


@compile_parallel
def negate_elements(a):
    result = np.empty_like(a)
    for i in prange(len(a)):
        result[i, 0] = -a[i, 0]
    return result


@compile_parallel
def add_elements(a, b):
    result = np.empty_like(a)
    for i in prange(len(a)):
        result[i, 0] = a[i, 0] + b[i, 0]
    return result


@compile_parallel
def compute_chain(a, b, c):
    result = np.empty_like(a)
    for i in prange(len(a)):
        result[i, 0] = 2 * a[i, 0] + 3 * b[i, 0] * c[i, 0] - np.sqrt(abs(a[i, 0] - c[i, 0]))
    return result


@compile_parallel
def compute_haversine(from_latitude, from_longitude, to_latitude, to_longitude):
    result = np.empty_like(from_latitude)
    for i in prange(len(result)):
        latitude_term = np.sin((to_latitude[i, 0] - from_latitude[i, 0]) / 2) ** 2
        longitude_term = np.sin((to_longitude[i, 0] - from_longitude[i, 0]) / 2) ** 2
        scale = np.cos(from_latitude[i, 0]) * np.cos(to_latitude[i, 0])
        result[i, 0] = 12742 * np.arcsin(np.sqrt(latitude_term + scale * longitude_term))
    return result


@compile_parallel
def sum_squared_differences(a, b):
    total = 0.0
    for i in prange(len(a)):
        total += (a[i, 0] - b[i, 0]) ** 2
    return total


@compile_parallel
def compute_softmax(a):
    result = np.empty_like(a)
    for i in prange(len(a)):
        maximum = a[i, 0]
        for j in range(a.shape[1]):
            maximum = max(maximum, a[i, j])
        total = np.float32(0)
        for j in range(a.shape[1]):
            result[i, j] = np.exp(a[i, j] - maximum)
            total += result[i, j]
        for j in range(a.shape[1]):
            result[i, j] /= total
    return result


@compile_parallel
def standardize_columns(a):
    row_count, column_count = a.shape
    sums = np.zeros((BLOCK_COUNT, column_count))
    for block in prange(BLOCK_COUNT):
        for i in range(block * row_count // BLOCK_COUNT, (block + 1) * row_count // BLOCK_COUNT):
            for j in range(column_count):
                sums[block, j] += a[i, j]
    means = sums.sum(axis=0) / row_count
    squares = np.zeros((BLOCK_COUNT, column_count))
    for block in prange(BLOCK_COUNT):
        for i in range(block * row_count // BLOCK_COUNT, (block + 1) * row_count // BLOCK_COUNT):
            for j in range(column_count):
                squares[block, j] += (a[i, j] - means[j]) ** 2
    deviations = np.sqrt(squares.sum(axis=0) / row_count)
    result = np.empty_like(a)
    for i in prange(row_count):
        for j in range(column_count):
            result[i, j] = (a[i, j] - means[j]) / deviations[j]
    return result


@compile_parallel
def find_nearest(points, centers):
    result = np.empty(len(points), np.int64)
    for i in prange(len(points)):
        minimum, nearest = np.inf, 0
        for k in range(len(centers)):
            distance = 0.0
            for j in range(points.shape[1]):
                distance += (points[i, j] - centers[k, j]) ** 2
            if distance < minimum:
                minimum, nearest = distance, k
        result[i] = nearest
    return result


@compile_parallel
def step_heat(a):
    row_count, column_count = a.shape
    result = np.empty_like(a)
    for i in prange(row_count):
        previous_row, row, next_row = a[(i + row_count - 1) % row_count], a[i], a[(i + 1) % row_count]
        # Non-negative offsets and separate boundary columns let this loop vectorize.
        for j in range(column_count - 2):
            neighbor_sum = previous_row[j + 1] + next_row[j + 1] + row[j] + row[j + 2]
            result[i, j + 1] = row[j + 1] + 0.1 * (neighbor_sum - 4 * row[j + 1])
        for j in (0, column_count - 1):
            neighbor_sum = previous_row[j] + next_row[j] + row[j - 1] + row[(j + 1) % column_count]
            result[i, j] = row[j] + 0.1 * (neighbor_sum - 4 * row[j])
    return result


@compile_parallel
def step_logreg(weights, samples, labels):
    row_count, column_count = samples.shape
    gradients = np.zeros((BLOCK_COUNT, column_count))
    for block in prange(BLOCK_COUNT):
        for i in range(block * row_count // BLOCK_COUNT, (block + 1) * row_count // BLOCK_COUNT):
            logit = 0.0
            for j in range(column_count):
                logit += samples[i, j] * weights[j, 0]
            error = 1 / (1 + np.exp(-logit)) - labels[i, 0]
            for j in range(column_count):
                gradients[block, j] += error * samples[i, j]
    return weights - 0.1 / row_count * gradients.sum(axis=0).reshape(column_count, 1)


# Serial, because starting a parallel region costs more than these 256 elements.
@numba.njit(**OPTIONS)
def step_small(a, b):
    result = np.empty_like(a)
    for i in range(a.shape[0]):
        for j in range(a.shape[1]):
            result[i, j] = np.tanh(0.5 * a[i, j] + b[i, j]) * 0.9 + 0.01
    return result


@compile_parallel
def compute_gelu(a):
    result = np.empty_like(a)
    for i in prange(a.shape[0]):
        for j in range(a.shape[1]):
            x = a[i, j]
            result[i, j] = 0.5 * x * (1 + np.tanh(0.7978845608028654 * (x + 0.044715 * x**3)))
    return result
