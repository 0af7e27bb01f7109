"""Factorizations and iterative solvers. Solvers.java has the same programs.

JAX would compile once for each size of a shrinking slice, so its steps mask arrays of a fixed shape instead.
"""

from backend import IS_JAX, assign, jit, run_loop, subtract_at, xp
from numpy import s_


def step_gram_schmidt(k, a):
    q = a[:, k] / xp.linalg.norm(a[:, k])
    if IS_JAX:
        a = a - xp.outer(q, xp.where(xp.arange(a.shape[1]) > k, q @ a, 0))
    else:
        a[:, k + 1 :] -= xp.outer(q, q @ a[:, k + 1 :])
    return assign(a, s_[:, k], q)


def orthogonalize_gram_schmidt(a):
    return run_loop(step_gram_schmidt, a.shape[1], a.copy(), in_place=True)


def step_lu(k, a):
    if IS_JAX:
        trailing = xp.arange(len(a)) > k
        multipliers = xp.where(trailing, a[:, k] / a[k, k], 0)
        a = a - xp.outer(multipliers, xp.where(trailing, a[k], 0))
        return assign(a, s_[:, k], xp.where(trailing, multipliers, a[:, k]))
    a[k + 1 :, k] /= a[k, k]
    return subtract_at(a, s_[k + 1 :, k + 1 :], xp.outer(a[k + 1 :, k], a[k, k + 1 :]))


def factorize_lu(a):
    return run_loop(step_lu, len(a) - 1, a.copy(), in_place=True)


def step_durbin(index, state, r):
    y, alpha, beta = state
    k = index + 1
    beta = beta * (1 - alpha * alpha)
    if IS_JAX:
        # y is zero from index k on, which masks the elements that wrap around.
        reversed_y = xp.roll(y[::-1], k)
        alpha = -(r[k] + r @ reversed_y) / beta
        y = y + alpha * reversed_y
    else:
        alpha = -(r[k] + r[:k][::-1] @ y[:k]) / beta
        y[:k] += alpha * y[:k][::-1]
    return assign(y, k, alpha), alpha, beta


def solve_durbin(correlations):
    r = correlations[:, 0]
    state = assign(xp.zeros(len(r)), 0, -r[0]), -r[0], xp.float64(1)
    return run_loop(step_durbin, len(r) - 1, state, r, in_place=True)[0]


def step_substitution(i, x, lower, b):
    # x is zero from row i on.
    known = lower[i] @ x if IS_JAX else lower[i, :i] @ x[:i]
    return assign(x, i, (b[i] - known) / lower[i, i])


def substitute_forward(lower, b):
    return run_loop(step_substitution, len(b), xp.zeros(b.shape), lower, b, in_place=True)


@jit
def compute_gemver(a, u, v, y, z):
    a = a + xp.outer(u[:, 0], v[:, 0]) + xp.outer(u[:, 1], v[:, 1])
    return 1.5 * (a @ (1.2 * (a.T @ y) + z))


def step_conjugate_gradient(_, state, a):
    x, residual, direction, squared_norm = state
    product = a @ direction
    alpha = squared_norm / xp.vdot(direction, product)
    residual = residual - alpha * product
    next_squared_norm = xp.vdot(residual, residual)
    return x + alpha * direction, residual, residual + next_squared_norm / squared_norm * direction, next_squared_norm


def solve_conjugate_gradient(a, b):
    return run_loop(step_conjugate_gradient, 200, (xp.zeros(b.shape), b, b, xp.vdot(b, b)), a)[0]


def step_power_iteration(_, x, a):
    product = a @ x
    return product / xp.linalg.norm(product)


def iterate_power(a, x):
    return run_loop(step_power_iteration, 6000, x, a)


def step_floyd_warshall(k, distances):
    return xp.minimum(distances, distances[:, k][:, None] + distances[k])


def find_shortest_paths(distances):
    return run_loop(step_floyd_warshall, len(distances), distances)
