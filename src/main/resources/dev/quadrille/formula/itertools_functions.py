"""The finite iterators of itertools, as lists."""

import itertools


def product(*iterables, repeat=1):
    tuples = [()]
    for iterable in iterables * repeat:
        tuples = [(*prefix, item) for prefix in tuples for item in iterable]
    return tuples


def combinations(iterable, r):
    items = list(iterable)
    if r == 0:
        return [()]
    return [
        (items[i], *rest) for i in range(len(items) - r + 1) for rest in itertools.combinations(items[i + 1 :], r - 1)
    ]


def permutations(iterable, r=None):
    items = list(iterable)
    length = len(items) if r is None else r
    if length == 0:
        return [()]
    return [
        (item, *rest)
        for i, item in enumerate(items)
        for rest in itertools.permutations(items[:i] + items[i + 1 :], length - 1)
    ]


def accumulate(iterable, func=None):
    totals = []
    for item in iterable:
        totals.append(item if not totals else totals[-1] + item if func is None else func(totals[-1], item))
    return totals


def chain(*iterables):
    return [item for iterable in iterables for item in iterable]


def pairwise(iterable):
    return list(zip(list(iterable), list(iterable)[1:]))
