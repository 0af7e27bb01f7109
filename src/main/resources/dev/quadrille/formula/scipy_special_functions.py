"""The functions of scipy.special that are composed from others."""

import math

import numpy as np
import scipy


def gamma(x):
    is_pole = np.less(x, 0) & (np.floor(x) == x)
    sign = np.where(np.less(x, 0) & (np.floor(x) % 2 == 1), -1, 1)
    values = np.where(is_pole, np.nan, sign * np.exp(scipy.special.gammaln(x)))
    return np.where(np.floor(x) == x, np.round(values), values)


def factorial(n):
    return np.where(np.less(n, 0), 0, scipy.special.gamma(np.add(n, 1)))


def betaln(a, b):
    return scipy.special.gammaln(a) + scipy.special.gammaln(b) - scipy.special.gammaln(np.add(a, b))


def beta(a, b):
    return np.exp(scipy.special.betaln(a, b))


def comb(N, k, *, exact=False):
    if exact:
        return math.comb(N, k)
    values = 1 / (np.add(N, 1) * scipy.special.beta(np.subtract(N, k) + 1, np.add(k, 1)))
    counts = np.where((np.floor(N) == N) & (np.floor(k) == k), np.round(values), values)
    return np.where(np.less(k, 0) | np.greater(k, N), 0, counts)


def logit(x):
    return np.log(x) - np.log1p(np.negative(x))


def log_softmax(x, axis=None):
    return x - scipy.special.logsumexp(x, axis, keepdims=True)


def xlogy(x1, x2):
    return np.where(np.equal(x1, 0) & ~np.isnan(x2), 0, x1 * np.log(x2))


def ndtr(x):
    return scipy.stats.norm.cdf(x)


def ndtri(x):
    return scipy.stats.norm.ppf(x)
