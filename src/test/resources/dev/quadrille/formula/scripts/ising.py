import math

import numpy as np

rng = np.random.default_rng(11)
L = 8
temperatures = np.linspace(1.5, 3.5, 3)


def energy(spins, J=1.0):
    """The energy for each site, with periodic boundaries."""
    return -J * np.mean(spins * (np.roll(spins, 1, axis=0) + np.roll(spins, 1, axis=1)))


checkerboard = np.indices((L, L)).sum(axis=0) % 2 == 0
results = {}
for T in temperatures:
    spins = rng.choice([-1, 1], size=(L, L))
    samples = []
    for sweep in range(20):
        for mask in (checkerboard, ~checkerboard):
            field = sum(np.roll(spins, shift, axis) for shift in (1, -1) for axis in (0, 1))
            accept = rng.random((L, L)) < np.exp(-2 * spins * field / T)
            spins[mask & accept] *= -1
        if sweep >= 10 and sweep % 2 == 0:
            samples.append((energy(spins), abs(spins.mean())))
    E, M = np.array(samples).T
    results[round(T, 2)] = {"E": E.mean(), "M": M.mean(), "C": E.var() * L**2 / T**2}
table = np.array([[T, *row.values()] for T, row in results.items()])
hottest = max(results, key=lambda T: results[T]["C"])
critical = 2 / math.log(1 + math.sqrt(2))
blocks, remainder = divmod(len(samples), 2)
states = math.comb(L * L, 2)
bootstrap = M[rng.integers(0, len(M), size=(100, len(M)))].mean(axis=1)
low, high = np.quantile(bootstrap, [0.025, 0.975])
print(f"peak at {hottest}, exact {critical:.4f}, M in [{low:.3f}, {high:.3f}], {states:,} states")
