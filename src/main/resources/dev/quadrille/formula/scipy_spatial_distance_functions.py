"""The functions of scipy.spatial.distance."""

import numpy as np
import scipy


def cdist(XA, XB, metric="euclidean"):
    first, second = np.asarray(XA, np.float64), np.asarray(XB, np.float64)
    if metric == "cosine":
        return 1 - first @ second.T / np.outer(np.linalg.norm(first, axis=1), np.linalg.norm(second, axis=1))
    orders = {"euclidean": 2, "sqeuclidean": 2, "cityblock": 1, "chebyshev": np.inf}
    if metric not in orders:
        raise NotImplementedError(f"metric={metric} is not supported; reduce XA[:, None] - XB along axis 2")
    differences = first[:, None] - second
    return np.sum(differences**2, 2) if metric == "sqeuclidean" else np.linalg.norm(differences, orders[metric], 2)


def pdist(X, metric="euclidean"):
    return scipy.spatial.distance.cdist(X, X, metric)[np.triu_indices(len(X), 1)]


def squareform(X):
    if np.ndim(X) == 2:
        return X[np.triu_indices(len(X), 1)]
    size = round(0.5 + (0.25 + 2 * len(X)) ** 0.5)
    upper = np.zeros((size, size), np.asarray(X).dtype)
    upper[np.triu_indices(size, 1)] = X
    return upper + upper.T
