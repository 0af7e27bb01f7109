from math import exp, log, sqrt

import numpy as np
from scipy.stats import norm

S0, strike, r, sigma, T = 100.0, 105.0, 0.03, 0.2, 1.0


def black_scholes(S, K, T, r, sigma, kind="call"):
    d1 = (log(S / K) + (r + sigma**2 / 2) * T) / (sigma * sqrt(T))
    d2 = d1 - sigma * sqrt(T)
    if kind not in ("call", "put"):
        raise ValueError("kind")
    return (
        S * norm.cdf(d1) - K * exp(-r * T) * norm.cdf(d2)
        if kind == "call"
        else K * exp(-r * T) * norm.cdf(-d2) - S * norm.cdf(-d1)
    )


rng = np.random.default_rng(seed=7)
paths, steps = 2_000, 20
dt = T / steps
Z = rng.standard_normal((paths // 2, steps))
Z = np.vstack((Z, -Z))
S = S0 * np.exp(np.cumsum((r - 0.5 * sigma**2) * dt + sigma * np.sqrt(dt) * Z, axis=1))
S = np.insert(S, 0, S0, axis=1)
cash = (strike - S[:, -1]).clip(0)
for t in range(steps - 1, 0, -1):
    cash *= exp(-r * dt)
    itm = S[:, t] < strike
    fit = np.poly1d(np.polyfit(S[itm, t], cash[itm], 2))
    exercise = np.where(itm)[0][strike - S[itm, t] > fit(S[itm, t])]
    cash[exercise] = strike - S[exercise, t]
print(f"American put: {cash.mean():.3f} +/- {cash.std(ddof=1) / sqrt(paths):.3f}")
print(f"European put: {black_scholes(S0, strike, T, r, sigma, kind='put'):.3f}")
drawdown = 1 - S / np.maximum.accumulate(S, axis=1)
var95, var99 = np.percentile(S[:, -1] - S0, [5, 1])
print("-" * 30, f"{var95=:.2f} {drawdown.max(axis=1).mean():.2%}", sep="\n")
