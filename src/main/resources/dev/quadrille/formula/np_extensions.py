"""The less common parameters of functions that are defined in Java. Only a call that passes one runs these."""

import numpy as np


def sum(a, axis=None, dtype=None, *, keepdims=False, initial=0, where=True):
    return np._sum(np.where(where, a, np.zeros_like(a)), axis, dtype=dtype, keepdims=keepdims) + initial


def prod(a, axis=None, dtype=None, *, keepdims=False, initial=1, where=True):
    return np._prod(np.where(where, a, np.ones_like(a)), axis, dtype=dtype, keepdims=keepdims) * initial


def max(a, axis=None, *, keepdims=False, initial=None, where=True):
    if np.size(a) == 0 and axis is None:
        return np.asarray(initial, np.asarray(a).dtype)
    return np.maximum(np._max(np.where(where, a, initial), axis, keepdims=keepdims), initial)


def min(a, axis=None, *, keepdims=False, initial=None, where=True):
    if np.size(a) == 0 and axis is None:
        return np.asarray(initial, np.asarray(a).dtype)
    return np.minimum(np._min(np.where(where, a, initial), axis, keepdims=keepdims), initial)


def mean(a, axis=None, dtype=None, *, keepdims=False, where=True):
    count = np.sum(np.broadcast_to(where, np.shape(a)), axis, keepdims=keepdims)
    total = np.sum(a, axis, dtype, keepdims=keepdims, where=where)
    return total / (count.astype(total.dtype) if total.dtype.kind == "f" else count)


def var(a, axis=None, dtype=None, *, ddof=0, keepdims=False, where=None):
    values = np.asarray(a, dtype)
    if where is None:
        return np._var(values, axis, ddof=ddof, keepdims=keepdims)
    return np.nanvar(np.where(where, values, np.nan), axis, ddof=ddof, keepdims=keepdims)


def std(a, axis=None, dtype=None, *, ddof=0, keepdims=False, where=None):
    return np.sqrt(np.var(a, axis, dtype, ddof=ddof, keepdims=keepdims, where=where))


def cumsum(a, axis=None, dtype=None):
    return np.asarray(np._cumsum(np.asarray(a, dtype), axis), dtype)


def cumprod(a, axis=None, dtype=None):
    return np.asarray(np._cumprod(np.asarray(a, dtype), axis), dtype)


def average(a, axis=None, weights=None, returned=False, *, keepdims=False):
    result = np._average(a, axis, weights)
    if keepdims:
        result = result.reshape(np.sum(a, axis, keepdims=True).shape)
    if not returned:
        return result
    weights = np.ones_like(a) if weights is None else weights
    total = np.sum(weights, axis if np.shape(weights) == np.shape(a) else None)
    return result, total + np.zeros_like(result) if np.ndim(total) == 0 else total.reshape(result.shape) / 1


def quantile(a, q, axis=None, *, method="linear", keepdims=False):
    if method == "linear":
        return np._quantile(a, q, axis, keepdims=keepdims)
    count = np.size(a) if axis is None else np.shape(a)[axis]
    rounders = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}
    if method not in rounders or keepdims:
        raise NotImplementedError(f"method must be linear, or without keepdims one of {list(rounders)}")
    ranks = rounders[method](np.multiply(q, count - 1)).astype(np.int64)
    return np.moveaxis(np.sort(a, axis), axis or 0, 0)[ranks]


def percentile(a, q, axis=None, *, method="linear", keepdims=False):
    return np.quantile(a, np.divide(q, 100), axis, method=method, keepdims=keepdims)


def cov(m, y=None, rowvar=True, bias=False, ddof=None, fweights=1, aweights=1):
    blocks = [np.atleast_2d(item) for item in (m, y) if item is not None]
    data = np.vstack([block if rowvar or len(block) == 1 else block.T for block in blocks])
    weights = np.ones(data.shape[1]) * fweights * aweights
    correction = (0 if bias else 1) if ddof is None else ddof
    centered = data - np.average(data, 1, weights)[:, None]
    divisor = weights.sum() - correction * np.sum(weights * aweights) / weights.sum()
    return np.squeeze((centered * weights) @ np.conj(centered).T / divisor)


def polyfit(x, y, deg, rcond=None, full=False, w=None, cov=False):
    weights = np.ones(len(x)) if w is None else np.asarray(w)
    design = np.vander(np.asarray(x) / 1, deg + 1) * weights[:, None]
    scales = np.linalg.norm(design, axis=0)
    solution, residuals, rank, values = np.linalg.lstsq(design / scales, (np.transpose(y) * weights).T, rcond)
    coefficients = (solution.T / scales).T
    if full:
        return coefficients, residuals, rank, values, rcond or len(x) * np.finfo(np.float64).eps
    if not cov:
        return coefficients
    inverse = np.linalg.inv((design / scales).T @ (design / scales)) / np.outer(scales, scales)
    factor = 1 if cov == "unscaled" else residuals / (len(x) - deg - 1)
    return coefficients, inverse * factor if np.ndim(y) == 1 else inverse[:, :, None] * factor


def clip(a, a_min=None, a_max=None, *, min=None, max=None):
    return np._clip(a, min if a_min is None else a_min, max if a_max is None else a_max)


def isclose(a, b, rtol=1e-5, atol=1e-8, equal_nan=False):
    return np._isclose(a, b, rtol, atol) | (np.isnan(a) & np.isnan(b) & equal_nan)


def allclose(a, b, rtol=1e-5, atol=1e-8, equal_nan=False):
    return bool(np.all(np.isclose(a, b, rtol, atol, equal_nan)))


def array_equal(a1, a2, equal_nan=False):
    return np.shape(a1) == np.shape(a2) and bool(np.all(np.equal(a1, a2) | (np.isnan(a1) & np.isnan(a2) & equal_nan)))


def zeros_like(a, dtype=None, *, shape=None):
    return np.zeros(np.shape(a) if shape is None else shape, dtype or np.asarray(a).dtype)


def ones_like(a, dtype=None, *, shape=None):
    return np.ones(np.shape(a) if shape is None else shape, dtype or np.asarray(a).dtype)


def linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None, axis=0):
    result = np._linspace(start, stop, num, endpoint, retstep, dtype)
    return (np.moveaxis(result[0], 0, axis), result[1]) if retstep else np.moveaxis(result, 0, axis)


def meshgrid(*xi, indexing="xy", sparse=False):
    if not sparse:
        return np._meshgrid(*xi, indexing=indexing)
    grids = np.ix_(*xi)
    return tuple(np.swapaxes(grid, 0, 1) for grid in grids) if indexing == "xy" and len(xi) > 1 else grids


def concatenate(arrays, axis=0, *, dtype=None):
    return np.asarray(np._concatenate(arrays, axis), dtype)


def take(a, indices, axis=None, *, mode="raise"):
    length = np.size(a) if axis is None else np.shape(a)[axis]
    adjusted = {"raise": indices, "wrap": np.mod(indices, length), "clip": np.clip(indices, 0, length - 1)}
    return np._take(a, adjusted[mode], axis)


def searchsorted(a, v, side="left", sorter=None):
    return np._searchsorted(a if sorter is None else np.take(a, sorter), v, side)


def unwrap(p, *, axis=-1, period=None):
    scale = 1 if period is None else period / (2 * np.pi)
    return np._unwrap(np.divide(p, scale), axis=axis) * scale
