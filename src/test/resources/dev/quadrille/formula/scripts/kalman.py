import numpy as np
from numpy.linalg import inv

np.random.seed(3)
dt, steps = 0.1, 60
I2 = np.eye(2)
F = np.block([[I2, dt * I2], [np.zeros((2, 2)), I2]])
H = np.eye(2, 4)
Q = np.diag([1e-4, 1e-4, 1e-2, 1e-2])
R = 0.25 * I2
t = np.arange(steps) * dt
truth = np.c_[3 * np.cos(t), 2 * np.sin(t)]
observed = truth + np.random.normal(scale=0.5, size=truth.shape)
observed[10:15] = np.nan
x, P = np.zeros(4), 10 * np.eye(4)
estimates = np.empty((steps, 4))
log_likelihood = 0.0
for k, z in enumerate(observed):
    x = F @ x
    P = np.linalg.multi_dot([F, P, F.T]) + Q
    if not np.isnan(z).any():
        residual = z - H @ x
        S = H @ P @ H.T + R
        K = P @ H.T @ inv(S)
        x += K @ residual
        P = (np.eye(len(x)) - K @ H) @ P
        log_likelihood -= 0.5 * (residual @ np.linalg.solve(S, residual) + np.log(np.linalg.det(2 * np.pi * S)))
    estimates[k] = x
position, velocity = np.hsplit(estimates, 2)
heading = np.unwrap(np.arctan2(velocity[:, 1], velocity[:, 0]))
rmse = np.sqrt(np.mean((position - truth) ** 2))
path_length = np.trapezoid(np.linalg.norm(velocity, axis=1), t)
print(f"RMSE {rmse:.3f}, raw {np.sqrt(np.nanmean((observed - truth) ** 2)):.3f}, log L {log_likelihood:.1f}")
