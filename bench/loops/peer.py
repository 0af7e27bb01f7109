"""The loops of Loops.java as `jax.lax` loops under `jax.jit`. Each takes the iteration count and returns a checksum."""

import math
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

jax.config.update("jax_enable_x64", True)
LOOPS: dict[str, Callable] = {}


def create_input(rows: int, cols: int) -> np.ndarray:
    """The same deterministic values, from -1 to 1, as in Loops.java."""
    return np.sin(np.arange(1.0, rows * cols + 1) ** 2 % 1009).reshape(rows, cols)


def register(*shapes: tuple[int, int]) -> Callable:
    """Passes inputs of `shapes` as arguments, so that XLA cannot fold them into the code."""

    def decorate(function: Callable) -> Callable:
        compiled = jax.jit(function, static_argnames="count")
        LOOPS[function.__name__] = partial(compiled, *(jnp.asarray(create_input(*shape)) for shape in shapes))
        return function

    return decorate


@register((1, 1))
def logistic_map(start, count):
    return lax.fori_loop(0, count, lambda i, x: x * 3.2 * (1 - x), start).sum()


@register((1, 3))
def lorenz_rk4(start, count):
    def derivative(state):
        x, y, z = state[:, 0:1], state[:, 1:2], state[:, 2:3]
        return jnp.hstack([(y - x) * 10, x * (14 - z) - y, x * y - z * (8 / 3)])

    def step(i, state, dt=1e-3):
        k1 = derivative(state)
        k2 = derivative(state + k1 * (dt / 2))
        k3 = derivative(state + k2 * (dt / 2))
        k4 = derivative(state + k3 * dt)
        return state + (k1 + k2 * 2 + k3 * 2 + k4) * (dt / 6)

    return lax.fori_loop(0, count, step, start).sum()


@register((1, 16))
def pendulums(angles, count):
    def step(i, state):
        velocity = state[1] - jnp.sin(state[0]) * 0.01
        return state[0] + velocity * 0.01, velocity

    return lax.fori_loop(0, count, step, (angles, jnp.zeros_like(angles)))[0].sum()


@register((1, 64))
def heat_ring(start, count):
    return jnp.square(
        lax.fori_loop(0, count, lambda i, u: u + (jnp.roll(u, 1, 1) + jnp.roll(u, -1, 1) - u * 2) * 0.01, start)
    ).sum()


@register((8, 8))
def power_iteration(entries, count):
    matrix = jnp.abs(entries)

    def step(i, vector):
        product = matrix @ vector
        return product / jnp.sqrt(jnp.square(product).sum())

    return lax.fori_loop(0, count, step, jnp.ones((8, 1))).sum()


@register((4, 4))
def covariance_update(entries, count):
    transition = entries * 0.4
    return lax.fori_loop(0, count, lambda i, p: transition @ p @ transition.T + jnp.eye(4), jnp.eye(4)).sum()


@register((16, 16), (1024, 16))
def recurrent_network(entries, inputs, count):
    weights = entries * 0.2
    return lax.fori_loop(0, count, lambda i, h: jnp.tanh(h @ weights + inputs[i % 1024]), jnp.zeros((1, 16))).sum()


@register((32, 4), (32, 1))
def gradient_descent(features, targets, count):
    def compute_loss(weights):
        return jnp.square(jax.nn.sigmoid(features @ weights) - jnp.abs(targets)).sum()

    return lax.fori_loop(0, count, lambda i, w: w - jax.grad(compute_loss)(w) * 0.05, jnp.zeros((4, 1))).sum()


@register((1, 2))
def metropolis(start, count):
    def step(i, state):
        position, total = state
        proposal_key, acceptance_key = jax.random.split(jax.random.fold_in(jax.random.key(1), i))
        proposal = position + jax.random.normal(proposal_key, (1, 2))
        log_ratio = (jnp.square(position).sum() - jnp.square(proposal).sum()) * 0.5
        position = jnp.where(jnp.log(jax.random.uniform(acceptance_key)) < log_ratio, proposal, position)
        return position, total + jnp.square(position)

    # The random streams differ, so only the rounded variance is compared.
    return jnp.round(lax.fori_loop(0, count, step, (start, jnp.zeros((1, 2))))[1].sum() / count)


@register((1, 2))
def oscillator_gradient(start, count):
    def compute_loss(stiffness):
        def step(state, _):
            velocity = state[:, 1:2] - state[:, 0:1] * stiffness * 0.01
            state = jnp.hstack([state[:, 0:1] + velocity * 0.01, velocity])
            return state, state

        return jnp.square(lax.scan(step, start, length=count)[1]).sum()

    return jax.grad(compute_loss)(math.pi)
