import numpy as np

rng = np.random.default_rng(7)
n_days, n_assets = 500, 4
mu = np.array([0.0004, 0.0002, 0.0006, 0.0003])
vol = np.array([0.01, 0.006, 0.02, 0.012])
corr = np.full((n_assets, n_assets), 0.3)
np.fill_diagonal(corr, 1.0)
cov = np.outer(vol, vol) * corr
returns = mu + rng.standard_normal((n_days, n_assets)) @ np.linalg.cholesky(cov).T
prices = 100 * np.cumprod(1 + returns, axis=0)
log_returns = np.diff(np.log(prices), axis=0)
sigma = np.cov(log_returns, rowvar=False)
weights = np.linalg.solve(sigma, np.ones(n_assets))
weights /= weights.sum()
daily = log_returns @ weights
wealth = np.exp(np.r_[0.0, daily.cumsum()])
drawdown = 1 - wealth / np.maximum.accumulate(wealth)
var95 = -np.percentile(daily, 5)
shortfall = -daily[daily <= -var95].mean()
windows = np.lib.stride_tricks.sliding_window_view(daily, 20)
rolling_vol = windows.std(axis=-1, ddof=1) * np.sqrt(252)
upper = np.triu_indices(n_assets, k=1)
mean_corr = np.corrcoef(log_returns.T)[upper].mean()
names = ["bonds", "cash", "tech", "energy"]
allocation = dict(zip(names, weights))
for name, weight in sorted(allocation.items(), key=lambda item: -item[1]):
    print(f"{name.upper():<8}{weight:>8.1%}")
counts, edges = np.histogram(daily, bins=10)
sharpe = np.sqrt(252) * daily.mean() / daily.std()
print(f"drawdown {drawdown.max():.4f} on day {drawdown.argmax()}, Sharpe {sharpe:.2f}")
