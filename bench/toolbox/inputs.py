"""The inputs and helper functions of the Python cases. inputs.jsh builds the same values."""

import numpy as np
import pandas as pd  # noqa: F401
from scipy import integrate, interpolate, linalg, optimize, special, stats  # noqa: F401


def noise(count: int) -> np.ndarray:
    """Deterministic pseudo-random values from -0.5 to 0.5."""
    index = np.arange(1.0, count + 1)
    return index * index % 1000003 * index % 1000003 * 7919 % 1000003 / 1000003 - 0.5


def diffuse(u: np.ndarray) -> np.ndarray:
    result = -2 * u
    result[1:] += u[:-1]
    result[:-1] += u[1:]
    return result


def react(_: float, y: np.ndarray) -> list[float]:
    slow, fast = 0.04 * y[0] - 1e4 * y[1] * y[2], 3e7 * y[1] ** 2
    return [-slow, slow - fast, fast]


def compute_logistic_loss(w: np.ndarray) -> tuple[float, np.ndarray]:
    z = design @ w
    return np.sum(np.logaddexp(0, z) - labels * z), design.T @ (special.expit(z) - labels)


def fit_ols(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The p-values of a regression with an intercept."""
    x = np.column_stack([np.ones(len(x)), x])
    coefficients, squares, *_ = np.linalg.lstsq(x, y)
    df = len(x) - x.shape[1]
    errors = np.sqrt(squares / df * np.diag(np.linalg.inv(x.T @ x)))
    return 2 * stats.t.sf(abs(coefficients / errors), df)


def fit_pca(x: np.ndarray) -> tuple[float, np.ndarray]:
    """The largest explained variance, and the scores."""
    u, s, _ = linalg.svd(x - x.mean(axis=0), full_matrices=False)
    return s[0] ** 2 / (len(x) - 1), u * s


def create_operands(size: int, page_count: int) -> dict[str, np.ndarray]:
    batch = () if page_count == 1 else (page_count,)
    a = noise(page_count * size * size).reshape(*batch, size, size) / np.sqrt(size) + np.eye(size)
    product = a.mT @ a
    b = noise(page_count * size).reshape(*batch, size, 1)
    return {"a": a, "b": b, "s": product + product.mT, "upper": np.triu(a)}


x50, x200k = np.linspace(0, 4, 50), np.linspace(0, 4, 200_000)
decay50, decay200k = (2.5 * np.exp(-1.3 * x) + 0.5 + 0.1 * noise(len(x)) for x in (x50, x200k))
points50, points200k = (4 * noise(count) + 2 for count in (50, 200_000))
knots = np.linspace(0, 2, 100) ** 2
heights = np.sin(3 * knots)
small_design = noise(150).reshape(50, 3)
design = noise(1_000_000).reshape(20_000, 50)
labels = (design[:, 1:5].sum(axis=1) + 2 * noise(20_000) > 0).astype(float)
