"""Derives the polynomials of the CPU's math functions and writes them into MinimaxPolynomial.java.

Run `python tools/derive_coefficients.py` with mpmath installed, then the Java formatter.

Each fit minimizes the largest weighted error on Chebyshev nodes by Lawson's reweighted least squares. The weight turns
the polynomial's error into the relative error of the function that uses it. Coefficients are rounded one at a time,
lowest first, and the rest are fitted again, so that they compensate for the rounding error.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
from mpmath import mpf

mp.mp.dps = 100
NODE_COUNT = 160
REWEIGHTING_COUNT = 12
OUTPUT_FILE = Path(__file__).parents[1] / "src/main/java/dev/quadrille/device/cpu/math/MinimaxPolynomial.java"

# Slightly more than ln(2) / 2, since the quotient that selects the interval is rounded.
EXP_UPPER_BOUND = 0.3472
LOG_UPPER_BOUND = (3 - 2 * mp.sqrt(2)) ** 2
# Slightly more than pi / 4, for the same reason; F32 needs the wider margin.
ANGLE_UPPER_BOUNDS = (0.83**2, 0.786**2)


@dataclass(frozen=True)
class Fit:
    """One polynomial. `term_count` and `upper_bound` are pairs, for F32 and F64."""

    name: str
    formula: str
    term_count: tuple[int, int]
    lower_bound: float
    upper_bound: tuple[float, float]
    target: Callable
    weight: Callable


def create_odd_fit(name, function, term_count, upper_bound):
    """Fits P in function(x) = x + x^3 P(x^2)."""
    return Fit(
        name,
        f"{function.__name__}(x) = x + x^3 P(x^2)",
        term_count,
        0,
        upper_bound,
        lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
        lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)),
    )


def create_even_fit(name, function, term_count, upper_bound):
    """Fits P in function(x) = 1 + x^2 P(x^2)."""
    return Fit(
        name,
        f"{function.__name__}(x) = 1 + x^2 P(x^2)",
        term_count,
        0,
        upper_bound,
        lambda z: (function(mp.sqrt(z)) - 1) / z,
        lambda z: z / function(mp.sqrt(z)),
    )


def create_exponential_fit(name, formula, term_count, result):
    """Fits P in exp(x) = 1 + x + x^2 P(x), for the relative error of result(x)."""
    return Fit(
        name,
        formula,
        term_count,
        -EXP_UPPER_BOUND,
        repeat_for_both_types(EXP_UPPER_BOUND),
        lambda x: (mp.expm1(x) - x) / x**2,
        lambda x: x**2 / abs(result(x)),
    )


def repeat_for_both_types(value):
    return value, value


def compute_atanh_ratio(z):
    return mp.atanh(mp.sqrt(z)) / mp.sqrt(z)


FITS = [
    create_exponential_fit("EXP", "exp(x) = 1 + x + x^2 P(x)", (5, 10), mp.exp),
    create_exponential_fit("EXPM1", "expm1(x) = x + x^2 P(x)", (6, 11), mp.expm1),
    create_odd_fit("SINH", mp.sinh, (2, 5), repeat_for_both_types(EXP_UPPER_BOUND**2)),
    create_even_fit("COSH", mp.cosh, (3, 5), repeat_for_both_types(EXP_UPPER_BOUND**2)),
    create_odd_fit("TANH", mp.tanh, (5, 11), repeat_for_both_types(0.625**2)),
    Fit(
        "LOG",
        "2 atanh(x) = 2 x - x^3 P(x^2)",
        (3, 7),
        0,
        repeat_for_both_types(LOG_UPPER_BOUND),
        lambda z: 2 * (1 - compute_atanh_ratio(z)) / z,
        lambda z: z / 2,
    ),
    Fit(
        "PRECISE_LOG",
        "2 atanh(x / 2) = x + x^3 / 12 + x^5 P(x^2)",
        (3, 8),
        0,
        repeat_for_both_types(4 * LOG_UPPER_BOUND),
        lambda z: (compute_atanh_ratio(z / 4) - 1 - z / 12) / z**2,
        lambda z: z**2,
    ),
    create_odd_fit("SIN", mp.sin, (3, 6), ANGLE_UPPER_BOUNDS),
    create_even_fit("COS", mp.cos, (4, 7), ANGLE_UPPER_BOUNDS),
    create_odd_fit("TAN", mp.tan, (7, 14), ANGLE_UPPER_BOUNDS),
    create_odd_fit("ASIN", mp.asin, (5, 12), repeat_for_both_types(0.25)),
    # F32 is fitted slightly beyond 1: with those coefficients, atan(1) rounds to pi / 4.
    create_odd_fit("ATAN", mp.atan, (9, 20), (1.02, 1)),
    Fit(
        "ERF",
        "erf(x) = x + x P(x^2)",
        (7, 12),
        0,
        repeat_for_both_types(1),
        lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1,
        lambda z: mp.sqrt(z) / mp.erf(mp.sqrt(z)),
    ),
    Fit(
        "LOG_ERFC",
        "erf(1 + x) = 1 - exp(P(x))",
        (7, 17),
        0,
        (3, 5),
        lambda x: mp.log(mp.erfc(1 + x)),
        lambda x: mp.erfc(1 + x),
    ),
]


def solve_least_squares(nodes, values, lawson_weights, powers):
    moments = [mp.fdot(lawson_weights, [x**power for x in nodes]) for power in range(2 * powers[-1] + 1)]
    gram = mp.matrix([[moments[row + column] for column in powers] for row in powers])
    right_hand_side = [
        mp.fdot(lawson_weights, [value * x**power for x, value in zip(nodes, values)]) for power in powers
    ]
    return list(mp.lu_solve(gram, right_hand_side))


def derive_coefficients(fit, term_count, upper_bound, precision):
    """Returns the coefficients, lowest first, and the largest relative error in units of 2^-precision."""
    midpoint, radius = (mpf(upper_bound) + fit.lower_bound) / 2, (mpf(upper_bound) - fit.lower_bound) / 2
    nodes = [midpoint + radius * mp.cospi(mpf(2 * i + 1) / (2 * NODE_COUNT)) for i in range(NODE_COUNT)]
    values = [fit.target(x) for x in nodes]
    weights = [fit.weight(x) for x in nodes]
    lawson_weights = [weight**2 for weight in weights]
    for _ in range(REWEIGHTING_COUNT):
        descending = solve_least_squares(nodes, values, lawson_weights, range(term_count))[::-1]
        errors = [weight * abs(mp.polyval(descending, x) - value) for x, value, weight in zip(nodes, values, weights)]
        max_error = max(errors)
        lawson_weights = [weight * error / max_error for weight, error in zip(lawson_weights, errors)]
    coefficients = []
    for power in range(term_count):
        exact = solve_least_squares(nodes, values, lawson_weights, range(power, term_count))[0]
        with mp.workprec(precision):
            rounded = +exact
        coefficients.append(float(rounded))
        values = [value - rounded * x**power for x, value in zip(nodes, values)]
    return coefficients, float(max(weight * abs(value) for weight, value in zip(weights, values)) * 2**precision)


def format_java_list(coefficients):
    parts = (coefficient.hex().split("p") for coefficient in coefficients)
    return "List.of(" + ", ".join(f"{digits.rstrip('0')}p{int(power)}" for digits, power in parts) + ")"


def format_enum_constant(fit):
    single, single_error = derive_coefficients(fit, fit.term_count[0], fit.upper_bound[0], 24)
    double, double_error = derive_coefficients(fit, fit.term_count[1], fit.upper_bound[1], 53)
    summary = f"{{@code {fit.formula}}}, within {single_error:.2g} and {double_error:.2g}."
    return f"    /** {summary} */\n    {fit.name}({format_java_list(single)}, {format_java_list(double)})"


def rewrite_constants(source):
    """Replaces the text between the enum's opening brace and its first field."""
    start = source.index("enum MinimaxPolynomial {\n") + len("enum MinimaxPolynomial {\n")
    end = source.index(";\n\n    private final", start)
    return source[:start] + ",\n".join(format_enum_constant(fit) for fit in FITS) + source[end:]


if __name__ == "__main__":
    OUTPUT_FILE.write_text(rewrite_constants(OUTPUT_FILE.read_text()))
