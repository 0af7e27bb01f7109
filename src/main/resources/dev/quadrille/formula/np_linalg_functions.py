"""The functions of np.linalg that are composed from others."""

import numpy as np
import quadrille


def multi_dot(arrays):
    product = arrays[0]
    for factor in arrays[1:]:
        product = np.dot(product, factor)
    return product


def cond(x, p=None):
    if p is None or p == 2:
        return np.linalg._cond(x)
    return np.linalg.norm(x, p) * np.linalg.norm(np.linalg.inv(x), p)


def vector_norm(x, *, axis=None, keepdims=False, ord=2):
    if axis is None:
        return np.linalg.norm(np.ravel(x), ord).reshape([1] * np.ndim(x) if keepdims else ())
    return np.linalg.norm(x, ord, axis, keepdims)


def matrix_norm(x, *, keepdims=False, ord="fro"):
    return np.linalg._norm_of_matrix(x, ord, keepdims)


def _norm_of_matrix(x, ord, keepdims):
    matrices = np.asarray(x)
    if ord == "fro":
        norms = np.linalg.norm(matrices, None, (-2, -1))
    elif ord == "nuc":
        norms = np.linalg.svdvals(matrices).sum(-1)
    elif ord in (1, -1, 2, -2, np.inf, -np.inf):
        values = np.linalg.svdvals(matrices) if abs(ord) == 2 else np.abs(matrices).sum(-2 if abs(ord) == 1 else -1) / 1
        norms = values.max(-1) if ord > 0 else values.min(-1)
    else:
        raise ValueError(f"ord={ord} is not a norm of matrices")
    return norms.reshape(*norms.shape, 1, 1) if keepdims else norms


def det(a):
    if np.ndim(a) == 2 and not np.iscomplexobj(a):
        return np.linalg._det(a)
    return quadrille.determinant(np.asarray(a)).reshape(np.shape(a)[:-2])


def matrix_rank(A, tol=None):
    return np.linalg._matrix_rank(np.atleast_2d(A)) if tol is None else np.sum(np.linalg.svdvals(A) > tol)


def pinv(a, rcond=None, *, rtol=None):
    cutoff = rtol if rcond is None else rcond
    if cutoff is None:
        return np.linalg._pinv(a)
    u, s, vh = np.linalg.svd(a, False)
    return (np.conj(vh).T * np.where(s > cutoff * s[0], 1 / s, 0)) @ np.conj(u).T


def lstsq(a, b, rcond=None):
    result = np.linalg._lstsq(a, b)
    if rcond is None or rcond <= 0:
        return result
    rank = int(np.sum(result[3] > rcond * result[3][0]))
    return result if rank == result[2] else (np.linalg.pinv(a, rcond) @ b, np.zeros(0), rank, result[3])


def qr(a, mode="reduced"):
    if mode not in ("reduced", "complete", "r"):
        raise NotImplementedError(f"mode={mode} is not supported; use reduced, complete or r")
    row_count, column_count = np.shape(a)[-2:]
    if mode == "complete" and row_count > column_count:
        q, r = np.linalg._qr(np.pad(a, ((0, 0), (0, row_count - column_count))))
        return np._named_tuple("Q R", q, r[:, :column_count])
    return np.linalg._qr(a)[1] if mode == "r" else np._named_tuple("Q R", *np.linalg._qr(a))


def eigh(a, UPLO=None):
    return np._named_tuple("eigenvalues eigenvectors", *np.linalg._eigh(np.linalg._mirror_triangle(a, UPLO)))


def eigvalsh(a, UPLO=None):
    return np.linalg._eigvalsh(np.linalg._mirror_triangle(a, UPLO)).reshape(np.shape(a)[:-1])


def _mirror_triangle(a, UPLO):
    # Without UPLO, an asymmetric matrix is an error.
    if UPLO is None:
        return a
    is_given = np.tri(np.shape(a)[-1], dtype=np.bool_)
    return np.where(is_given if UPLO == "L" else is_given.T, a, np.conj(np.matrix_transpose(a)))


def svdvals(x):
    return np.linalg._svdvals(x).reshape(*np.shape(x)[:-2], -1)


def cholesky(a, *, upper=False):
    lower = np.linalg._cholesky(a)
    return np.conj(lower).mT if upper else lower


def trace(x, *, offset=0):
    return np.trace(x, offset, -2, -1)


def diagonal(x, *, offset=0):
    return np.diagonal(x, offset, -2, -1)
