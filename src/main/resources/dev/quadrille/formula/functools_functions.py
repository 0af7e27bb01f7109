"""The functions of functools."""

import functools


def reduce(function, iterable, *initial):
    total, *items = [*initial, *iterable]
    for item in items:
        total = function(total, item)
    return total


def partial(func, *args, **keywords):
    def call_with_arguments(*more_args, **more_keywords):
        return func(*args, *more_args, **(keywords | more_keywords))

    return call_with_arguments


def cache(user_function):
    results = {}

    def find_or_compute(*args):
        if args not in results:
            results[args] = user_function(*args)
        return results[args]

    return find_or_compute


def lru_cache(maxsize=128):
    return functools.cache(maxsize) if callable(maxsize) else functools.cache
