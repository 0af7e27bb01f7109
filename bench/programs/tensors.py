"""Programs on volumes, batches and complex numbers. Tensors.java has the same programs."""

from backend import assign, jit, run_loop, xp
from numpy import s_


def step_volume(_, u):
    neighbors = u[2:, 1:-1, 1:-1] + u[:-2, 1:-1, 1:-1] + u[1:-1, 2:, 1:-1] + u[1:-1, :-2, 1:-1]
    neighbors = neighbors + u[1:-1, 1:-1, 2:] + u[1:-1, 1:-1, :-2]
    return assign(u, s_[1:-1, 1:-1, 1:-1], u[1:-1, 1:-1, 1:-1] * 0.25 + neighbors * 0.125)


def diffuse_volume(u):
    return run_loop(step_volume, 20, u.copy(), in_place=True)


def limit_flux(flux, difference):
    return xp.where(flux * difference > 0, 0, flux)


@jit
def diffuse_horizontally(field, coefficient):
    laplacian = 4 * field[1:-1, 1:-1] - (field[2:, 1:-1] + field[:-2, 1:-1] + field[1:-1, 2:] + field[1:-1, :-2])
    x_flux = limit_flux(laplacian[1:, 1:-1] - laplacian[:-1, 1:-1], field[2:-1, 2:-2] - field[1:-2, 2:-2])
    y_flux = limit_flux(laplacian[1:-1, 1:] - laplacian[1:-1, :-1], field[2:-2, 2:-1] - field[2:-2, 1:-2])
    return field[2:-2, 2:-2] - coefficient * (x_flux[1:] - x_flux[:-1] + (y_flux[:, 1:] - y_flux[:, :-1]))


@jit
def compute_multi_head_attention(x, weights):
    queries, keys, values = (x @ weights).reshape(*x.shape[:2], 3, 8, -1).transpose(2, 0, 3, 1, 4)
    scores = queries @ keys.swapaxes(-1, -2) / queries.shape[-1] ** 0.5
    exponentials = xp.exp(scores - scores.max(-1, keepdims=True))
    return (exponentials / exponentials.sum(-1, keepdims=True) @ values).transpose(0, 2, 1, 3).reshape(x.shape)


def step_batch(_, x, a, b):
    return xp.linalg.solve(a, x @ a + b)


def solve_batch(a, b):
    return run_loop(step_batch, 10, b, a, b)


def step_complex_mandelbrot(_, state, c):
    z, counts = state
    is_bounded = abs(z) < 2
    return xp.where(is_bounded, z * z + c, z), counts + is_bounded


def render_complex_mandelbrot(x, y):
    c = x.T + 1j * y
    return run_loop(step_complex_mandelbrot, 100, (c, xp.zeros(c.shape)), c)[1]


def step_schrodinger(_, psi, propagator):
    psi = xp.fft.ifft2(xp.fft.fft2(psi) * propagator)
    return psi * xp.exp(abs(psi) ** 2 * 0.01j)


def integrate_schrodinger(psi):
    squares = xp.fft.fftfreq(len(psi))[:, None] ** 2
    return abs(run_loop(step_schrodinger, 20, psi, xp.exp((squares + squares.T) * -1j)))
