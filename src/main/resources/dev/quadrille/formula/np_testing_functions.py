"""The assertions of np.testing."""

import numpy as np


def assert_allclose(actual, desired, rtol=1e-7, atol=0, *, err_msg=""):
    is_close = np.isclose(actual, desired, rtol, atol, True)
    if not np.all(is_close):
        count = np.sum(~is_close)
        raise AssertionError(
            f"{count} of {np.size(is_close)} elements differ beyond rtol={rtol}, atol={atol} {err_msg}"
        )


def assert_array_equal(actual, desired):
    is_equal = np.asarray(np.equal(actual, desired) | (np.isnan(actual) & np.isnan(desired)))
    if not np.all(is_equal) or (np.ndim(actual) * np.ndim(desired) > 0 and np.shape(actual) != np.shape(desired)):
        raise AssertionError(f"the arrays of shapes {np.shape(actual)} and {np.shape(desired)} differ")


def assert_almost_equal(actual, desired, decimal=7):
    np.testing.assert_allclose(actual, desired, 0, 1.5 * 10.0**-decimal)


def assert_array_almost_equal(actual, desired, decimal=6):
    np.testing.assert_almost_equal(actual, desired, decimal)
