"""The functions of np.polynomial.polynomial, whose coefficients ascend."""

import numpy as np


def polyval(x, c):
    return np.polyval(np.flip(c), x)


def polyfit(x, y, deg, *, w=None):
    return np.polyfit(x, y, deg, w=w)[::-1]


def polyder(c, m=1):
    return np.flip(np.polyder(np.flip(c) / 1, m))


def polyvander(x, deg):
    return np.vander(np.asarray(x) / 1, deg + 1, True)
