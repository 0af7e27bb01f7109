"""The functions of math that are composed from others. An integer result that overflows 64 bits is an error."""

import math

import scipy


def prod(iterable, *, start=1):
    product = start
    for factor in iterable:
        product = product * factor
    return product


def factorial(n):
    if n < 0:
        raise ValueError(f"n={n} is negative")
    return math.prod(range(2, n + 1))


def gcd(*integers):
    divisor = 0
    for integer in integers:
        remainder = abs(integer)
        while remainder != 0:
            divisor, remainder = remainder, divisor % remainder
    return divisor


def comb(n, k):
    if n < 0 or k < 0:
        raise ValueError(f"n={n} and k={k} must not be negative")
    count = 1 if k <= n else 0
    for i in range(1, min(k, n - k) + 1):
        divisor = math.gcd(count, i)
        count = count // divisor * ((n - i + 1) // (i // divisor))
    return count


def pow(x, y):
    return float(x) ** y


def isclose(a, b, *, rel_tol=1e-9, abs_tol=0.0):
    return a == b or (math.isfinite(a - b) and abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


def lcm(*integers):
    multiple = 1
    for integer in integers:
        multiple = multiple // max(math.gcd(multiple, integer), 1) * abs(integer)
    return multiple


def perm(n, k=None):
    return math.factorial(n) if k is None else math.comb(n, k) * math.factorial(k)


def isqrt(n):
    root = int(math.sqrt(n))
    return root - 1 if root > 0 and root > n // root else root


def trunc(x):
    return int(x)


def dist(p, q):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(p, q)))


def hypot(*coordinates):
    length = 0.0
    for coordinate in coordinates:
        length = math._hypot(length, coordinate)
    return length


def gamma(x):
    return float(scipy.special.gamma(x))
