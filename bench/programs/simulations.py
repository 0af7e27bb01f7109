"""Stencils and time stepping. Simulations.java has the same programs."""

from backend import assign, run_loop, subtract_at, xp
from numpy import s_

INTERIOR = s_[1:-1, 1:-1]


def step_jacobi(_, a):
    return assign(a, INTERIOR, 0.2 * (a[INTERIOR] + a[1:-1, :-2] + a[1:-1, 2:] + a[2:, 1:-1] + a[:-2, 1:-1]))


def relax_jacobi(grid):
    return run_loop(step_jacobi, 150, grid.copy(), in_place=True)


def step_fdtd(step, fields):
    ex, ey, hz = fields
    ey = assign(ey, 0, step)
    ey = subtract_at(ey, s_[1:], 0.5 * (hz[1:] - hz[:-1]))
    ex = subtract_at(ex, s_[:, 1:], 0.5 * (hz[:, 1:] - hz[:, :-1]))
    hz = subtract_at(hz, s_[:-1, :-1], 0.7 * (ex[:-1, 1:] - ex[:-1, :-1] + ey[1:, :-1] - ey[:-1, :-1]))
    return ex, ey, hz


def simulate_fdtd(ex, ey, hz):
    return run_loop(step_fdtd, 60, (ex.copy(), ey.copy(), hz.copy()), in_place=True)[2]


CAVITY_DX, CAVITY_DT, CAVITY_VISCOSITY = 2 / 60, 0.001, 0.1


def differentiate_x(a):
    return (a[1:-1, 2:] - a[1:-1, :-2]) / (2 * CAVITY_DX)


def differentiate_y(a):
    return (a[2:, 1:-1] - a[:-2, 1:-1]) / (2 * CAVITY_DX)


def sum_neighbors(a):
    return a[1:-1, 2:] + a[1:-1, :-2] + a[2:, 1:-1] + a[:-2, 1:-1]


def advance_velocity(a, u, v, pressure_gradient):
    center = a[INTERIOR]
    advection = (u[INTERIOR] * (center - a[1:-1, :-2]) + v[INTERIOR] * (center - a[:-2, 1:-1])) / CAVITY_DX
    diffusion = (sum_neighbors(a) - 4 * center) * (CAVITY_VISCOSITY / CAVITY_DX**2)
    return center + CAVITY_DT * (diffusion - advection - pressure_gradient)


def step_cavity_flow(_, fields):
    u, v, p = fields
    ux, uy, vx, vy = differentiate_x(u), differentiate_y(u), differentiate_x(v), differentiate_y(v)
    source = (ux + vy) / CAVITY_DT - ux**2 - 2 * uy * vx - vy**2
    for _ in range(20):
        p = assign(p, INTERIOR, (sum_neighbors(p) - source * CAVITY_DX**2) / 4)
        p = assign(p, s_[:, -1], p[:, -2])
        p = assign(p, 0, p[1])
        p = assign(p, s_[:, 0], p[:, 1])
        p = assign(p, -1, 0)
    next_u = advance_velocity(u, u, v, differentiate_x(p))
    next_v = advance_velocity(v, u, v, differentiate_y(p))
    return assign(assign(u, INTERIOR, next_u), -1, 1), assign(v, INTERIOR, next_v), p


def simulate_cavity_flow(initial):
    return run_loop(step_cavity_flow, 100, (initial.copy(), initial.copy(), initial.copy()), in_place=True)[0]


def step_adi_elimination(index, coefficients, u):
    p, q = coefficients
    j = index + 1
    row = u[j]
    pivot = 1.8 - 0.4 * p[:, j - 1]
    right_side = 0.4 * (row[:-2] + row[2:]) + 0.2 * row[1:-1]
    return assign(p, s_[:, j], 0.4 / pivot), assign(q, s_[:, j], (right_side + 0.4 * q[:, j - 1]) / pivot)


def step_adi_substitution(index, v, p, q):
    j = len(v) - 2 - index
    return assign(v, s_[j, 1:-1], p[:, j] * v[j + 1, 1:-1] + q[:, j])


def diffuse_adi(u):
    n = len(u)
    for _ in range(16):
        initial = xp.zeros((n - 2, n)), assign(xp.zeros((n - 2, n)), s_[:, 0], 1)
        p, q = run_loop(step_adi_elimination, n - 2, initial, u, in_place=True)
        u = run_loop(step_adi_substitution, n - 2, xp.ones((n, n)), p, q, in_place=True).T
    return u


def step_life(_, board):
    vertical = board + xp.roll(board, 1, 0) + xp.roll(board, -1, 0)
    neighbors = vertical + xp.roll(vertical, 1, 1) + xp.roll(vertical, -1, 1) - board
    return ((neighbors == 3) | ((board == 1) & (neighbors == 2))).astype(xp.int32)


def simulate_life(board):
    return run_loop(step_life, 100, board)


def step_mandelbrot(_, state, real, imaginary):
    x, y, counts = state
    bounded = x * x + y * y < 4
    next_x = xp.where(bounded, x * x - y * y + real, x)
    return next_x, xp.where(bounded, 2 * x * y + imaginary, y), counts + bounded


def render_mandelbrot(real, imaginary):
    shape = len(imaginary), len(real)
    state = xp.zeros(shape), xp.zeros(shape), xp.zeros(shape, xp.int32)
    return run_loop(step_mandelbrot, 60, state, real.T, imaginary)[2]


def step_nbody(_, state, masses):
    positions, velocities = state
    dx, dy, dz = (positions[:, axis : axis + 1].T - positions[:, axis : axis + 1] for axis in range(3))
    weights = (dx**2 + dy**2 + dz**2 + 0.01) ** -1.5
    velocities = velocities + 0.001 * xp.hstack([(d * weights) @ masses for d in (dx, dy, dz)])
    return positions + 0.001 * velocities, velocities


def simulate_nbody(positions, masses):
    return run_loop(step_nbody, 60, (positions, xp.zeros(positions.shape)), masses)[0]


def step_rk4(_, x, rates, interactions):
    def compute_derivative(x):
        return x * (rates - interactions @ x)

    dt = 0.002
    k1 = compute_derivative(x)
    k2 = compute_derivative(x + dt / 2 * k1)
    k3 = compute_derivative(x + dt / 2 * k2)
    k4 = compute_derivative(x + dt * k3)
    return x + dt / 6 * (k1 + 2 * k2 + 2 * k3 + k4)


def integrate_rk4(populations, rates, interactions):
    return run_loop(step_rk4, 3000, populations, rates, interactions)
