import numpy as np

rng = np.random.default_rng(7)
n, p = 200, 4
X = rng.normal(size=(n, p)) * np.array([1.0, 5.0, 0.5, 2.0]) + 3
beta = np.array([2.0, -1.0, 0.0, 0.5])
y = X @ beta + 1.5 + 0.3 * rng.standard_normal(n)
y[::25] = np.nan
keep = ~np.isnan(y)
X, y = X[keep], y[keep]
Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
A = np.column_stack([np.ones(len(y)), Z])
coef, _, rank, singular = np.linalg.lstsq(A, y, rcond=None)
residuals = y - A.dot(coef)
dof = A.shape[0] - A.shape[1]
sigma2 = residuals @ residuals / dof
errors = np.sqrt(np.diag(sigma2 * np.linalg.inv(A.T @ A)))
r2 = 1 - np.sum(residuals**2) / np.sum((y - np.mean(y)) ** 2)
ridge = np.linalg.solve(Z.T @ Z + 10 * np.eye(p), Z.T @ (y - y.mean()))
C = np.corrcoef(Z, rowvar=False)
values, vectors = np.linalg.eigh(np.cov(Z.T))
order = np.argsort(values)[::-1]
explained = np.cumsum(values[order]) / values.sum()
low, high = np.percentile(residuals, [2.5, 97.5])
outliers = np.where(np.abs(residuals) > 2 * np.sqrt(sigma2))[0]
means = []
for _ in range(20):
    sample = rng.integers(0, len(y), size=len(y))
    means.append(y[sample].mean())
spread = np.std(means)
print(f"R2 = {r2:.4f}, {outliers.size} outliers, interval {low:.2f} to {high:.2f}")
