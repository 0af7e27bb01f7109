"""The functions of np.fft that are composed from others."""

import numpy as np


def rfft2(a, s=None, axes=None, norm=None):
    return np.fft.rfftn(a, s, axes or (-2, -1), norm)


def irfft2(a, s=None, axes=None, norm=None):
    return np.fft.irfftn(a, s, axes or (-2, -1), norm)


def fft(a, n=None, axis=-1, norm=None):
    result = np.fft._fft(a, n, axis)
    return result if norm is None else result * np.fft._get_scale(norm, result.shape[axis], False)


def ifft(a, n=None, axis=-1, norm=None):
    result = np.fft._ifft(a, n, axis)
    return result if norm is None else result * np.fft._get_scale(norm, result.shape[axis], True)


def rfft(a, n=None, axis=-1, norm=None):
    result = np.fft._rfft(a, n, axis)
    return result if norm is None else result * np.fft._get_scale(norm, n or np.shape(a)[axis], False)


def irfft(a, n=None, axis=-1, norm=None):
    result = np.fft._irfft(a, n, axis)
    return result if norm is None else result * np.fft._get_scale(norm, result.shape[axis], True)


def _get_scale(norm, length, is_inverse):
    exponent = {"backward": 0, "ortho": 0.5, "forward": 1}[norm]
    return float(length) ** (exponent if is_inverse else -exponent)


def _list_axes(a, s, axes):
    count = len(axes or s or np.shape(a))
    return list(zip(s or [None] * count, axes or range(-count, 0)))


def fftn(a, s=None, axes=None, norm=None):
    if s is None and axes is None and norm is None and np.ndim(a) > 1:
        return np.fft._fftn(a)
    for length, axis in np.fft._list_axes(a, s, axes):
        a = np.fft.fft(a, length, axis, norm)
    return a


def ifftn(a, s=None, axes=None, norm=None):
    if s is None and axes is None and norm is None and np.ndim(a) > 1:
        return np.fft._ifftn(a)
    for length, axis in np.fft._list_axes(a, s, axes):
        a = np.fft.ifft(a, length, axis, norm)
    return a


def rfftn(a, s=None, axes=None, norm=None):
    *others, last = np.fft._list_axes(a, s, axes)
    a = np.fft.rfft(a, *last, norm)
    for length, axis in others:
        a = np.fft.fft(a, length, axis, norm)
    return a


def irfftn(a, s=None, axes=None, norm=None):
    *others, last = np.fft._list_axes(a, s, axes)
    for length, axis in others:
        a = np.fft.ifft(a, length, axis, norm)
    return np.fft.irfft(a, *last, norm)


def fft2(a, s=None, axes=None, norm=None):
    return np.fft._fft2(a) if (s or axes or norm) is None else np.fft.fftn(a, s, axes or (-2, -1), norm)


def ifft2(a, s=None, axes=None, norm=None):
    return np.fft._ifft2(a) if (s or axes or norm) is None else np.fft.ifftn(a, s, axes or (-2, -1), norm)


def fftshift(x, axes=None):
    shifted = range(np.ndim(x)) if axes is None else np.atleast_1d(axes).tolist()
    return np.roll(x, [np.shape(x)[axis] // 2 for axis in shifted], list(shifted))


def ifftshift(x, axes=None):
    shifted = range(np.ndim(x)) if axes is None else np.atleast_1d(axes).tolist()
    return np.roll(x, [-(np.shape(x)[axis] // 2) for axis in shifted], list(shifted))
