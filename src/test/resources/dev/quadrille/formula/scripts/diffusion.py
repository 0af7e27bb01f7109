import numpy as np

nx, ny = 24, 16
x = np.linspace(0, 2 * np.pi, nx)
y = np.linspace(-1, 1, ny)
dx, dy = x[1] - x[0], y[1] - y[0]
X, Y = np.meshgrid(x, y)
u = np.exp(-((X - np.pi) ** 2) - 4 * Y**2)
u[0, :] = u[-1, :] = 0
u[:, 0] = 1.0
dt = 0.2 * min(dx, dy) ** 2
change, steps = np.inf, 0
history = np.zeros(40)
while change > 1e-6 and steps < 40:
    old = u.copy()
    uxx = (old[1:-1, 2:] - 2 * old[1:-1, 1:-1] + old[1:-1, :-2]) / dx**2
    uyy = (old[2:, 1:-1] - 2 * old[1:-1, 1:-1] + old[:-2, 1:-1]) / dy**2
    u[1:-1, 1:-1] += dt * (uxx + uyy)
    u[:, -1] = u[:, -2]
    change = np.max(np.abs(u - old))
    history[steps] = u.sum() * dx * dy
    steps += 1
profile = u[ny // 2]
slope = np.diff(profile) / dx
smooth = (np.roll(profile, 1) + profile + np.roll(profile, -1)) / 3
row, col = np.unravel_index(np.argmax(u[:, 1:]), (ny, nx - 1))
T = 2 * np.eye(nx) - np.diag(np.ones(nx - 1), 1) - np.diag(np.ones(nx - 1), -1)
steady = np.linalg.solve(T, np.sin(x) * dx**2)
u[u < 0.01] = 0
print(f"{steps} steps, last change {change:.2e}")
