"""Reads three matrices as lines of text, and prints the NumPy and SciPy results as `name=rows`."""

import sys

import numpy as np
import scipy.linalg

square, tall, sides = (np.array([row.split() for row in line.split(";")], dtype=float) for line in sys.stdin)
gram = tall.T @ tall
deficient = np.hstack([tall, tall[:, :2] * 3])
permutation, lower, upper = scipy.linalg.lu(square)
top = sides[: len(square)]

results = {
    "solve": np.linalg.solve(square, top),
    "solveTriangular": scipy.linalg.solve_triangular(square, top),
    "lstsq": np.linalg.lstsq(tall, sides)[0],
    "lstsq wide": np.linalg.lstsq(tall.T, top)[0],
    "lstsq deficient": np.linalg.lstsq(deficient, sides)[0],
    "inv": np.linalg.inv(square),
    "pinv": np.linalg.pinv(tall),
    "det": np.linalg.det(square),
    "slogdet": np.linalg.slogdet(square).logabsdet,
    "rank": np.linalg.matrix_rank(deficient),
    "cond": np.linalg.cond(tall),
    "lu p": permutation.T,
    "lu l": lower,
    "lu u": upper,
    "qr q": np.linalg.qr(tall).Q,
    "qr r": np.linalg.qr(tall).R,
    "cholesky": np.linalg.cholesky(gram),
    "svd s": np.linalg.svd(tall).S,
    "svd |vt|": abs(np.linalg.svd(tall).Vh),
    "eigh": np.linalg.eigh(gram).eigenvalues,
    "eig real": np.sort(np.linalg.eigvals(square).real),
    "eig imaginary": np.sort(np.linalg.eigvals(square).imag),
    "hessenberg": scipy.linalg.hessenberg(square),
    "expm": scipy.linalg.expm(square * 5),
    "polyfit": np.polyfit(tall[:, 0], sides, 3),
    "polyval": np.polyval(square[0], tall),
}
for name, value in results.items():
    rows = np.asarray(value, dtype=float).reshape(len(np.atleast_1d(value)), -1)
    print(name + "=" + ";".join(" ".join(map(repr, row)) for row in rows.tolist()))
