from dataclasses import dataclass

import numpy as np
from scipy import linalg
from scipy.spatial.distance import cdist


@dataclass
class Kernel:
    length: float = 1.0
    variance: float = 1.0

    def __call__(self, a, b):
        return self.variance * np.exp(-0.5 * cdist(a, b, "sqeuclidean") / self.length**2)


rng = np.random.default_rng(5)
X = np.sort(rng.uniform(-3, 3, (25, 1)), axis=0)
y = np.sin(X).ravel() + 0.1 * rng.normal(size=len(X))


def log_marginal(kernel, noise=0.01):
    K = kernel(X, X)
    K[np.diag_indices_from(K)] += noise
    L = linalg.cholesky(K, lower=True)
    alpha = linalg.cho_solve((L, True), y)
    return -0.5 * y.dot(alpha) - np.log(L.diagonal()).sum(), L, alpha


scores = {length: log_marginal(Kernel(length))[0] for length in np.logspace(-1, 1, 9)}
best = max(scores, key=scores.get)
kernel = Kernel(length=best)
_, L, alpha = log_marginal(kernel)
Xs = np.linspace(-3, 3, 7)[:, np.newaxis]
mean = kernel(Xs, X) @ alpha
V = linalg.solve_triangular(L, kernel(X, Xs), lower=True)
sd = np.sqrt(np.diag(kernel(Xs, Xs) - V.T @ V))
final = np.column_stack((Xs, mean - 2 * sd, mean + 2 * sd))
print(final)
print(f"best length {best:.3g}", (np.abs(mean - np.sin(Xs[:, 0])) < 2 * sd).all())
