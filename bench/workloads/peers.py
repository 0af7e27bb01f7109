"""The Python peers. Each turns a workload and its inputs into a call that returns when the result is ready."""

import functools
import importlib.util
from collections.abc import Callable

import numpy as np
from suite import Workload

# This peer compiles the whole loop, while the others run a plain `for`, so it is shown but not ranked.
WHOLE_LOOP = "jax.fori_loop"
# Explicit parallel loops are not array code. They show the memory-bandwidth floor, so this peer is not ranked either.
NUMBA = "numba"
UNRANKED = (WHOLE_LOOP, NUMBA)


def create_loop_call(step: Callable, arrays: list, steps: int, synchronize: Callable) -> Callable:
    def call():
        state = arrays[0]
        for _ in range(steps):
            state = step(state, *arrays[1:])
        synchronize(state)
        return state

    return call


def create_numpy_call(workload: Workload, arrays: list):
    return create_loop_call(functools.partial(workload.step, np), arrays, workload.steps, lambda result: None)


def create_numexpr_call(workload: Workload, arrays: list):
    import numexpr

    if workload.numexpr is None:
        return None
    variables = dict(zip("abcd", (array.ravel() for array in arrays)))
    return lambda: numexpr.evaluate(workload.numexpr, variables)


def create_numba_call(workload: Workload, arrays: list):
    import numba_loops

    if workload.numba is None:
        return None
    return create_loop_call(getattr(numba_loops, workload.numba), arrays, workload.steps, lambda result: None)


def create_jax_call(workload: Workload, arrays: list, whole_loop: bool = False):
    import jax

    jax.config.update("jax_enable_x64", arrays[0].dtype == np.float64)
    jax.config.update("jax_default_matmul_precision", "highest")
    step = functools.partial(workload.step, jax.numpy)
    device_arrays = [jax.numpy.asarray(array) for array in arrays]
    if not whole_loop:
        return create_loop_call(jax.jit(step), device_arrays, workload.steps, jax.block_until_ready)
    if workload.steps == 1:
        return None

    def run_loop(initial_state, *constants):
        return jax.lax.fori_loop(0, workload.steps, lambda _, state: step(state, *constants), initial_state)

    return create_loop_call(jax.jit(run_loop), device_arrays, 1, jax.block_until_ready)


def create_cupy_call(workload: Workload, arrays: list):
    import cupy

    device_arrays = [cupy.asarray(array) for array in arrays]
    step = functools.partial(workload.step, cupy)
    return create_loop_call(step, device_arrays, workload.steps, lambda result: cupy.cuda.Device().synchronize())


def create_torch_call(workload: Workload, arrays: list, compiled: bool = False):
    import torch

    def step(*operands):
        return workload.step(torch, *operands)

    if compiled:
        torch.compiler.reset()
        step = torch.compile(step)
    device_arrays = [torch.from_numpy(array).cuda() for array in arrays]
    return create_loop_call(step, device_arrays, workload.steps, lambda result: torch.cuda.synchronize())


def find_installed(gpu: bool) -> dict[str, Callable]:
    """The installed peers for the GPU if `gpu`, or else for the CPU. The first is the reference for results."""
    cpu_peers = {"numpy": create_numpy_call, "numexpr": create_numexpr_call, NUMBA: create_numba_call}
    gpu_peers = {
        "torch": create_torch_call,
        "torch.compile": functools.partial(create_torch_call, compiled=True),
        "cupy": create_cupy_call,
    }
    common_peers = {"jax.jit": create_jax_call, WHOLE_LOOP: functools.partial(create_jax_call, whole_loop=True)}
    peers = (gpu_peers if gpu else cpu_peers) | common_peers
    return {name: peer for name, peer in peers.items() if importlib.util.find_spec(name.split(".")[0])}


def to_numpy(result) -> np.ndarray:
    return result.cpu().numpy() if hasattr(result, "cpu") else np.asarray(result)
