"""The programs and their inputs. Every input has at least two dimensions; the sizes give NumPy 30 to 300 ms of work."""

from collections.abc import Callable
from dataclasses import dataclass

import analyses
import models
import numpy as np
import simulations
import solvers
import tensors


@dataclass(frozen=True)
class Program:
    function: Callable
    create_inputs: Callable[[np.random.Generator], list[np.ndarray]]


PROGRAMS = {
    "jacobi": Program(simulations.relax_jacobi, lambda random: [random.random((350, 350))]),
    "fdtd": Program(simulations.simulate_fdtd, lambda random: [random.random((400, 500)) for _ in range(3)]),
    "cavity-flow": Program(simulations.simulate_cavity_flow, lambda random: [np.zeros((61, 61))]),
    "adi": Program(simulations.diffuse_adi, lambda random: [random.random((250, 250))]),
    "life": Program(simulations.simulate_life, lambda random: [random.integers(0, 2, (512, 512), np.int32)]),
    "mandelbrot": Program(
        simulations.render_mandelbrot,
        lambda random: [np.linspace(-2, 0.6, 350)[:, None], np.linspace(-1.2, 1.2, 300)[:, None]],
    ),
    "nbody": Program(
        simulations.simulate_nbody, lambda random: [random.normal(size=(300, 3)), random.random((300, 1))]
    ),
    "rk4": Program(
        simulations.integrate_rk4, lambda random: [random.random((8, 1)), random.random((8, 1)), random.random((8, 8))]
    ),
    "gram-schmidt": Program(solvers.orthogonalize_gram_schmidt, lambda random: [random.normal(size=(500, 300))]),
    "lu": Program(solvers.factorize_lu, lambda random: [random.normal(size=(500, 500)) + 100 * np.eye(500)]),
    "durbin": Program(solvers.solve_durbin, lambda random: [0.5 / np.arange(1, 5001)[:, None] ** 0.7]),
    "triangular-solve": Program(
        solvers.substitute_forward,
        lambda random: [np.tril(random.normal(size=(2500, 2500))) + 100 * np.eye(2500), random.random((2500, 32))],
    ),
    "gemver": Program(
        solvers.compute_gemver,
        lambda random: [
            random.random((3000, 3000)),
            random.random((3000, 2)),
            random.random((3000, 2)),
            random.random((3000, 1)),
            random.random((3000, 1)),
        ],
    ),
    "conjugate-gradient": Program(
        solvers.solve_conjugate_gradient,
        lambda random: [np.cov(random.normal(size=(1000, 1500))), random.random((1000, 1))],
    ),
    "power-iteration": Program(
        solvers.iterate_power, lambda random: [np.cov(random.normal(size=(150, 300))), random.random((150, 1))]
    ),
    "floyd-warshall": Program(solvers.find_shortest_paths, lambda random: [random.random((400, 400))]),
    "adam": Program(
        models.train_adam,
        lambda random: [
            random.normal(size=(4096, 32)),
            random.normal(size=(4096, 10)),
            random.normal(0, 0.1, (32, 64)),
            random.normal(0, 0.1, (64, 10)),
        ],
    ),
    "viterbi": Program(
        models.decode_viterbi, lambda random: [np.log(random.random((32, 32))), np.log(random.random((5000, 32)))]
    ),
    "metropolis": Program(
        models.sample_metropolis, lambda random: [random.normal(size=(5000, 64)), random.random((5000, 64))]
    ),
    "mixture-em": Program(
        models.fit_mixture, lambda random: [random.normal(2.0 * random.integers(0, 4, (20000, 1)) - 3, 0.7)]
    ),
    "als": Program(models.factorize_als, lambda random: [random.random((300, 200)), random.random((200, 10))]),
    "kmeans": Program(models.cluster_kmeans, lambda random: [random.normal(size=(30000, 8))]),
    "kalman": Program(
        models.filter_kalman,
        lambda random: [np.eye(4) + 0.1 * np.eye(4, k=2), np.eye(2, 4), random.normal(size=(2000, 2))],
    ),
    "attention": Program(
        models.compute_attention, lambda random: [random.standard_normal((3072, 64), np.float32) for _ in range(3)]
    ),
    "deriche": Program(analyses.smooth_deriche, lambda random: [random.random((800, 1000))]),
    "azimuthal": Program(analyses.integrate_azimuthal, lambda random: [random.random((600, 800)) for _ in range(2)]),
    "correlation": Program(analyses.compute_correlation, lambda random: [random.random((20000, 250))]),
    "black-scholes": Program(
        analyses.price_black_scholes,
        lambda random: [
            random.uniform(10, 50, (1000000, 1)),
            random.uniform(10, 50, (1000000, 1)),
            random.uniform(0.5, 2, (1000000, 1)),
        ],
    ),
    "heat-3d": Program(tensors.diffuse_volume, lambda random: [random.random((80, 80, 80))]),
    "horizontal-diffusion": Program(
        tensors.diffuse_horizontally, lambda random: [random.random((204, 204, 64)), random.random((200, 200, 64))]
    ),
    "multi-head": Program(
        tensors.compute_multi_head_attention,
        lambda random: [
            random.standard_normal((8, 256, 256), np.float32),
            random.standard_normal((256, 768), np.float32) / 16,
        ],
    ),
    "batched-solve": Program(
        tensors.solve_batch,
        lambda random: [random.random((10000, 3, 3)) + 3 * np.eye(3), random.random((10000, 3, 3))],
    ),
    "complex-mandelbrot": Program(
        tensors.render_complex_mandelbrot,
        lambda random: [np.linspace(-2, 0.6, 350)[:, None], np.linspace(-1.2, 1.2, 300)[:, None]],
    ),
    "schrodinger": Program(
        tensors.integrate_schrodinger, lambda random: [random.random((256, 256)) + 1j * random.random((256, 256))]
    ),
}
