#!/usr/bin/env python3
"""Times a training step of a two-layer classifier beside `jax.jit` of `jax.value_and_grad`, on the CPU."""

import argparse
import math
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

import jax
import jax.numpy as jnp
import launch
import numpy as np

HERE = Path(__file__).resolve().parent
# Samples, features, hidden units and classes: those of the notebook, of a small data set of digits, and of a large batch.
SIZES = [(720, 2, 48, 3), (1438, 64, 48, 10), (4096, 256, 128, 10)]


def create_problem(samples: int, features: int, hidden: int, classes: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(1)
    return {
        "X": random.standard_normal((samples, features)),
        "Y": np.eye(classes)[random.integers(0, classes, samples)],
        "W1": random.standard_normal((features, hidden)) * math.sqrt(2 / features),
        "b1": np.zeros((1, hidden)),
        "W2": random.standard_normal((hidden, classes)) * math.sqrt(1 / hidden),
        "b2": np.zeros((1, classes)),
    }


def compute_loss(weights, samples, labels):
    scores = jax.nn.relu(samples @ weights[0] + weights[1]) @ weights[2] + weights[3]
    return jnp.mean(jax.nn.logsumexp(scores, 1) - jnp.sum(labels * scores, 1))


@jax.jit
def run_training_step(weights, velocities, samples, labels):
    loss, gradients = jax.value_and_grad(compute_loss)(weights, samples, labels)
    velocities = [velocity * 0.9 - gradient * 0.1 for velocity, gradient in zip(velocities, gradients)]
    return loss, [weight + velocity for weight, velocity in zip(weights, velocities)], velocities


def time_jax(arrays: dict[str, np.ndarray], steps: int) -> tuple[float, float]:
    samples, labels, *weights = map(jnp.asarray, arrays.values())
    velocities, times = list(map(jnp.zeros_like, weights)), []
    for _ in range(steps):
        start = time.perf_counter()
        loss, weights, velocities = run_training_step(weights, velocities, samples, labels)
        last_loss = float(loss)
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times[steps // 2 :]), last_loss


def time_quadrille(arrays: dict[str, np.ndarray], steps: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as directory:
        np.savez(Path(directory, "problem.npz"), **arrays)
        script = (HERE / "training.jsh").read_text() + f'IO.println(train("problem.npz", {steps}));'
        median, loss = launch.run_script(script, directory)
    return median, loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="roughly how long JAX trains at each size")
    options = parser.parse_args()
    jax.config.update("jax_enable_x64", True)
    print("Median ms per step, over the second half of the steps. Ratio: JAX's time over Quadrille's.")
    for size in SIZES:
        arrays = create_problem(*size)
        steps = math.ceil(options.seconds * 1e3 / time_jax(arrays, 20)[0])
        jax_result, quadrille_result = time_jax(arrays, steps), time_quadrille(arrays, steps)
        print(
            f"{size}, {steps} steps: {jax_result[0] / quadrille_result[0]:.2f}x | jax.jit {jax_result[0]:.3f} | cpu {quadrille_result[0]:.3f}",
            flush=True,
        )
        # Rounding can flip the sign of a ReLU input near 0, so long runs diverge slightly.
        if not math.isclose(jax_result[1], quadrille_result[1], rel_tol=0.05):
            sys.exit(f"The final losses differ: jax.jit={jax_result[1]}, cpu={quadrille_result[1]}")


if __name__ == "__main__":
    main()
