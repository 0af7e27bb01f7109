"""The functions of scipy.linalg that are composed from others."""

import numpy as np
import quadrille
import scipy


def block_diag(*arrs):
    blocks = [np.atleast_2d(item) for item in arrs]
    width = sum(block.shape[1] for block in blocks)
    rows = []
    left = 0
    for block in blocks:
        rows.append(np.pad(block, ((0, 0), (left, width - left - block.shape[1]))))
        left += block.shape[1]
    return np.vstack(rows)


def solve_triangular(a, b, trans=0, lower=False, unit_diagonal=False):
    matrix = np.tril(a) if lower else np.triu(a)
    if unit_diagonal:
        np.fill_diagonal(matrix, 1)
    if trans not in (0, "N"):
        matrix = matrix.T if trans in (1, "T") else np.conj(matrix).T
    return quadrille.solveTriangular(matrix, np.asarray(b))


def solve(a, b, lower=False, *, assume_a=None, transposed=False):
    if assume_a in ("sym", "symmetric", "her", "hermitian", "pos", "positive definite"):
        is_given = np.tri(len(a), dtype=np.bool_)
        a = np.where(is_given if lower else is_given.T, a, np.transpose(a if assume_a[0] == "s" else np.conj(a)))
    elif assume_a not in (None, "gen", "general"):
        raise NotImplementedError(f"assume_a={assume_a} is not supported; omit it")
    return np.linalg.solve(np.transpose(a) if transposed else a, b)


def solve_banded(l_and_u, ab, b):
    lower_count, upper_count = l_and_u
    size = np.shape(ab)[1]
    rows = np.arange(size) + np.arange(-upper_count, lower_count + 1)[:, None]
    is_inside = (rows >= 0) & (rows < size)
    columns = np.broadcast_to(np.arange(size), rows.shape)
    matrix = quadrille.sparse(rows[is_inside], columns[is_inside], np.asarray(ab)[is_inside] / 1, size, size)
    return quadrille.solve(matrix, np.asarray(b).reshape(size, -1) / 1).reshape(np.shape(b))


def solve_toeplitz(c_or_cr, b):
    column, row = c_or_cr if isinstance(c_or_cr, tuple) else (c_or_cr, np.conj(c_or_cr))
    return np.linalg.solve(scipy.linalg.toeplitz(column, row), b)


def lu(a, permute_l=False):
    factors = quadrille.lu(np.asarray(a))
    permutation = factors.p().T
    return (permutation @ factors.l, factors.u) if permute_l else (permutation, factors.l, factors.u)


def lu_factor(a):
    factors = quadrille.lu(np.asarray(a))
    order, pivots = list(range(len(a))), []
    for i, row in enumerate(factors.permutation.ravel().tolist()):
        pivots.append(order.index(row))
        order[i], order[pivots[-1]] = row, order[i]
    return np.tril(factors.l, -1) + factors.u, np.array(pivots, np.int32)


def lu_solve(lu_and_piv, b):
    packed, pivots = lu_and_piv
    order = list(range(len(packed)))
    for i, pivot in enumerate(pivots):
        order[i], order[pivot] = order[pivot], order[i]
    forward = scipy.linalg.solve_triangular(packed, np.asarray(b)[order], lower=True, unit_diagonal=True)
    return scipy.linalg.solve_triangular(packed, forward)


def cho_factor(a, lower=False):
    return scipy.linalg.cholesky(a, lower), lower


def cho_solve(c_and_lower, b):
    factor, lower = c_and_lower
    forward = scipy.linalg.solve_triangular(factor, b, 0 if lower else 2, lower)
    return scipy.linalg.solve_triangular(factor, forward, 2 if lower else 0, lower)


def qr(a, *, mode="full"):
    q, r = np.linalg.qr(a, "reduced" if mode == "economic" else "complete")
    return (r,) if mode == "r" else (q, r)


def lstsq(a, b, cond=None):
    solution, residuals, rank, values = np.linalg.lstsq(a, b, cond)
    return solution, residuals[0] if np.ndim(b) == 1 and len(residuals) == 1 else residuals, rank, values


def eigh(a, b=None, *, lower=None, eigvals_only=False, subset_by_index=None):
    if b is None:
        values, vectors = np.linalg.eigh(a, None if lower is None else "L" if lower else "U")
    else:
        values, vectors = quadrille.eigh(np.asarray(a), np.asarray(b))
    selected = slice(None) if subset_by_index is None else slice(subset_by_index[0], subset_by_index[1] + 1)
    return values.ravel()[selected] if eigvals_only else (values.ravel()[selected], vectors[:, selected])


def eigvalsh(a, b=None, *, lower=None, subset_by_index=None):
    return scipy.linalg.eigh(a, b, lower=lower, eigvals_only=True, subset_by_index=subset_by_index)


def eigh_tridiagonal(d, e, eigvals_only=False, select="a", select_range=None):
    if select not in ("a", "i"):
        raise NotImplementedError("select must be a or i; select by value with a mask")
    subset = select_range if select == "i" else None
    return scipy.linalg.eigh(np.diag(d) + np.diag(e, -1), lower=True, eigvals_only=eigvals_only, subset_by_index=subset)


def eig(a, b=None):
    values, vectors = np.linalg.eig(a if b is None else np.linalg.solve(b, a))
    return values + 0j, vectors


def eigvals(a, b=None):
    return scipy.linalg.eig(a, b)[0]


def schur(a):
    return tuple(quadrille.schur(np.asarray(a)))


def hessenberg(a, calc_q=False):
    factors = quadrille.hessenberg(np.asarray(a))
    return (factors.h, factors.q) if calc_q else factors.h


def polar(a):
    u, s, vh = np.linalg.svd(a, False)
    return u @ vh, (np.conj(vh).T * s) @ vh


def fractional_matrix_power(A, t):
    return scipy.linalg.expm(t * scipy.linalg.logm(A))


def circulant(c):
    return np.asarray(c)[np.subtract.outer(np.arange(len(c)), np.arange(len(c))) % len(c)]


def hankel(c, r=None):
    last_row = np.zeros_like(c) if r is None else np.asarray(r)
    return np.r_[c, last_row[1:]][np.add.outer(np.arange(len(c)), np.arange(len(last_row)))]


def hilbert(n):
    return 1 / (1 + np.add.outer(np.arange(n), np.arange(n)))


def hadamard(n, dtype=None):
    matrix = np.ones((1, 1), dtype or np.int64)
    while len(matrix) < n:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    if len(matrix) != n:
        raise ValueError(f"n={n} is not a power of 2")
    return matrix


def companion(a):
    return np.vstack([-np.asarray(a)[1:] / a[0], np.eye(len(a) - 2, len(a) - 1)])


def issymmetric(a, atol=0, rtol=0):
    return np.allclose(a, np.transpose(a), rtol, atol)


def solve_sylvester(a, b, q):
    # The real Schur form of b has diagonal blocks of one or two columns, which are solved in order.
    triangle, basis = scipy.linalg.schur(b)
    right_side = q @ basis
    solution = np.zeros_like(right_side)
    size, start = len(a), 0
    while start < len(b):
        stop = start + (2 if start + 1 < len(b) and triangle[start + 1, start] != 0 else 1)
        system = np.kron(np.eye(stop - start), a) + np.kron(triangle[start:stop, start:stop].T, np.eye(size))
        residual = right_side[:, start:stop] - solution @ triangle[:, start:stop]
        solution[:, start:stop] = np.linalg.solve(system, residual.T.ravel()).reshape(-1, size).T
        start = stop
    return solution @ basis.T


def solve_continuous_lyapunov(a, q):
    return scipy.linalg.solve_sylvester(a, np.transpose(a), q)


def solve_discrete_lyapunov(a, q):
    inverse = np.linalg.inv(a + np.eye(len(a)))
    return scipy.linalg.solve_continuous_lyapunov((a - np.eye(len(a))) @ inverse, -2 * inverse @ q @ inverse.T)


def solve_discrete_are(a, b, q, r):
    # The structure-preserving doubling algorithm converges quadratically.
    transition, gain, solution = np.asarray(a), b @ np.linalg.solve(np.atleast_2d(r), np.transpose(b)), np.asarray(q)
    for _ in range(60):
        inverse = np.linalg.inv(np.eye(len(a)) + gain @ solution)
        change = transition.T @ solution @ inverse @ transition
        gain = gain + transition @ inverse @ gain @ transition.T
        solution, transition = solution + change, transition @ inverse @ transition
        if np.linalg.norm(transition) < 1e-10:
            return (solution + solution.T) / 2
    raise np.linalg.LinAlgError("the iteration needs a stabilizable (a, b) and a detectable (a, q)")


def solve_continuous_are(a, b, q, r):
    # The stable subspace of the Hamiltonian is the null space of its matrix sign plus the identity.
    size = len(a)
    sign = np.block([[a, -b @ np.linalg.solve(np.atleast_2d(r), np.transpose(b))], [-np.asarray(q), -np.transpose(a)]])
    for _ in range(100):
        scaled = sign * np.exp(-np.linalg.slogdet(sign)[1] / (2 * size))
        previous, sign = sign, (scaled + np.linalg.inv(scaled)) / 2
        if np.linalg.norm(sign - previous) < 1e-9 * np.linalg.norm(sign):
            shifted = sign + np.eye(2 * size)
            solution = np.linalg.lstsq(shifted[:, size:], -shifted[:, :size])[0]
            return (solution + solution.T) / 2
    raise np.linalg.LinAlgError("the Hamiltonian has eigenvalues near the imaginary axis")
