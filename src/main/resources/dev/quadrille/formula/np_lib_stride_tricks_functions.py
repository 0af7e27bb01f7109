"""The functions of np.lib.stride_tricks. They return copies."""

import numpy as np


def sliding_window_view(x, window_shape, axis=None):
    windows = np.asarray(x)
    rank = windows.ndim
    axes = range(rank) if axis is None else [range(rank)[item] for item in np.atleast_1d(axis)]
    widths = np.atleast_1d(window_shape).tolist()
    if len(widths) != len(axes):
        raise ValueError(f"window_shape has {len(widths)} sizes for {len(axes)} axes")
    for i, width in enumerate(widths):
        count = windows.shape[axes[i]] - width + 1
        if count < 1:
            raise ValueError(f"the window of size {width} is larger than axis {axes[i]}")
        offsets = np.arange(count)[:, None] + np.arange(width)
        windows = np.moveaxis(np.take(windows, offsets, axes[i]), axes[i] + 1, -1)
    return windows
