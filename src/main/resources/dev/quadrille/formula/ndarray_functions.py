"""The methods of arrays that differ from the functions of np."""

import numpy as np


def partition(a, kth, axis=-1):
    a.sort(axis)


def compress(a, condition, axis=None):
    return np.compress(condition, a, axis)


def view(a):
    return a[...]
