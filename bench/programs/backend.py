"""The array library of this process, chosen by PROGRAMS_PEER, so that each Python program is written once."""

import functools
import os
from collections.abc import Callable

import numpy as np

PEER = os.environ.get("PROGRAMS_PEER", "numpy")
IS_JAX = PEER != "numpy"

if IS_JAX:
    import jax
    import jax.numpy as xp
    from jax.scipy import special

    jax.config.update("jax_enable_x64", True)
else:
    from scipy import special

    xp = np

erf = special.erf


def jit(function: Callable) -> Callable:
    return jax.jit(function) if IS_JAX else function


def assign(array, index, value):
    """`array[index] = value`. NumPy writes in place; the caller must use the returned array."""
    if IS_JAX:
        return array.at[index].set(value)
    array[index] = value
    return array


def subtract_at(array, index, value):
    """`array[index] -= value`, with the same contract as `assign`."""
    if IS_JAX:
        return array.at[index].add(-value)
    array[index] -= value
    return array


@functools.cache
def compile_step(step: Callable, in_place: bool) -> Callable:
    return jax.jit(step, donate_argnums=(1,) if in_place else ()) if IS_JAX else step


def run_loop(step: Callable, count: int, state, *constants, in_place: bool = False):
    """Runs `state = step(index, state, *constants)` for each index below `count`.

    With `in_place`, `step` may overwrite `state`: JAX donates its buffers, so the caller must pass arrays that it owns.
    """
    if PEER == "jax.fori_loop":
        return jax.lax.fori_loop(0, count, lambda index, carry: step(index, carry, *constants), state)
    step = compile_step(step, in_place)
    for index in range(count):
        state = step(index, state, *constants)
    return state


def prepare_call(program: Callable, arrays: list[np.ndarray]) -> Callable:
    """A call of `program` that returns when its result is ready."""
    if not IS_JAX:
        return lambda: program(*arrays)
    inputs = jax.block_until_ready([xp.asarray(array) for array in arrays])
    program = jax.jit(program) if PEER == "jax.fori_loop" else program
    return lambda: jax.block_until_ready(program(*inputs))
