import numpy as np
from numpy.linalg import norm

n = 6
i, j = np.arange(n)[:, np.newaxis], np.arange(n)
A = 1 / (1 + np.abs(i - j)) + np.diag(np.arange(1.0, n + 1))
b = np.arange(n) % 3 - 1.0
v = np.ones(n) / np.sqrt(n)
for _ in range(40):
    w = A @ v
    v = w / norm(w)
eigenvalue = v @ A @ v
x, r = np.zeros_like(b), b.copy()
d = r.copy()
while norm(r) > 1e-10:
    alpha = np.dot(r, r) / np.dot(d, A @ d)
    x += alpha * d
    r_next = r - alpha * (A @ d)
    d = r_next + (r_next @ r_next) / (r @ r) * d
    r = r_next
M = np.hstack([A[::-1], b[::-1].reshape(-1, 1)])
for c in range(n):
    pivot = c + np.argmax(np.abs(M[c:, c]))
    M[[c, pivot]] = M[[pivot, c]]
    M[c + 1 :] -= np.outer(M[c + 1 :, c] / M[c, c], M[c])
solution = np.empty(n)
for c in range(n - 1, -1, -1):
    solution[c] = (M[c, -1] - M[c, c + 1 : n] @ solution[c + 1 :]) / M[c, c]
U, s, Vt = np.linalg.svd(A)
low_rank = (U[:, :2] * s[:2]) @ Vt[:2]
assert np.allclose(solution, x), "the solvers disagree"
print(f"det {np.linalg.det(A):.3f}, trace {np.trace(np.linalg.matrix_power(A, 2)):.3f}")
