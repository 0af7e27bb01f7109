"""The functions of np that are composed from others. InterpretedFunctions runs them as formulas."""

import math

import numpy as np
import quadrille


def r_(*items):
    if any(isinstance(item, str) for item in items):
        raise NotImplementedError("a string directive is not supported; write np.concatenate(arrays, axis)")
    return np.concatenate([np.mgrid[item] if isinstance(item, dict) else np.atleast_1d(item) for item in items])


def c_(*items):
    return np.column_stack([np.r_[item] for item in items])


def mgrid(*slices):
    if len(slices) > 1:
        return np.stack(np.meshgrid(*[np.mgrid[item] for item in slices], indexing="ij"))
    start, stop, step, *_ = [*slices[0]["bounds"], None]
    start = 0 if start is None else start
    if step is not None and np.iscomplexobj(step):
        return np.linspace(start, stop, int(np.abs(step)))
    return np.arange(start, stop, step)


def ogrid(*slices):
    axes = range(len(slices))
    vectors = tuple(np.mgrid[slices[i]].reshape([-1 if axis == i else 1 for axis in axes]) for i in axes)
    return vectors[0] if len(vectors) == 1 else vectors


def indices(dimensions, dtype=None):
    return np.stack(np.meshgrid(*[np.arange(size, dtype=dtype) for size in dimensions], indexing="ij"))


def ndindex(*shape):
    tuples = [()]
    for size in shape[0] if len(shape) == 1 and isinstance(shape[0], tuple) else shape:
        tuples = [(*prefix, index) for prefix in tuples for index in range(size)]
    return tuples


def ndenumerate(arr):
    return [(index, arr[index]) for index in np.ndindex(arr.shape)]


def fromfunction(function, shape, *, dtype=None):
    return function(*np.indices(shape, dtype or np.float64))


def geomspace(start, stop, num=50, endpoint=True):
    return np.sign(start) * np.logspace(np.log10(abs(start)), np.log10(abs(stop)), num, endpoint)


def diag_indices(n, ndim=2):
    return tuple(np.arange(n) for _ in range(ndim))


def diag_indices_from(arr):
    return np.diag_indices(len(arr), arr.ndim)


def tri(N, M=None, k=0, dtype=None):
    return np.tril(np.ones((N, N if M is None else M), dtype), k)


def triu_indices(n, k=0, m=None):
    return np.nonzero(np.triu(np.ones((n, n if m is None else m)), k))


def tril_indices(n, k=0, m=None):
    return np.nonzero(np.tri(n, m, k))


def triu_indices_from(arr, k=0):
    return np.triu_indices(arr.shape[0], k, arr.shape[1])


def tril_indices_from(arr, k=0):
    return np.tril_indices(arr.shape[0], k, arr.shape[1])


def ravel_multi_index(multi_index, dims):
    flat = 0
    for axis, size in enumerate(dims):
        index = np.asarray(multi_index[axis])
        if np.any((index < 0) | (index >= size)):
            raise ValueError(f"an index for axis {axis} is out of range for dims={dims}")
        flat = flat * size + index
    return flat


def block(arrays):
    if not any(isinstance(item, list) for item in arrays):
        return np.concatenate([np.atleast_1d(item) for item in arrays], axis=-1)
    return np.concatenate([np.block([np.atleast_2d(item) for item in row]) for row in arrays], axis=-2)


def dstack(tup):
    return np.concatenate([np.atleast_3d(item) for item in tup], axis=2)


def array_split(ary, indices_or_sections, axis=0):
    moved = np.swapaxes(ary, 0, axis)
    if np.ndim(indices_or_sections) == 0:
        size, extra_count = divmod(len(moved), indices_or_sections)
        bounds = [i * size + min(i, extra_count) for i in range(indices_or_sections + 1)]
    else:
        bounds = [0, *indices_or_sections, len(moved)]
    return [np.swapaxes(moved[bounds[i] : bounds[i + 1]], 0, axis) for i in range(len(bounds) - 1)]


def split(ary, indices_or_sections, axis=0):
    if np.ndim(indices_or_sections) == 0 and np.shape(ary)[axis] % indices_or_sections != 0:
        raise ValueError(f"{np.shape(ary)[axis]} is not a multiple of {indices_or_sections}; write np.array_split")
    return np.array_split(ary, indices_or_sections, axis)


def hsplit(ary, indices_or_sections):
    return np.split(ary, indices_or_sections, min(np.ndim(ary) - 1, 1))


def vsplit(ary, indices_or_sections):
    return np.split(ary, indices_or_sections)


def moveaxis(a, source, destination):
    axes = range(a.ndim)
    sources = [axes[axis] for axis in np.atleast_1d(source)]
    order = [axis for axis in axes if axis not in sources]
    for position, axis in sorted(zip([axes[axis] for axis in np.atleast_1d(destination)], sources)):
        order.insert(position, axis)
    return a.transpose(order)


def rot90(m, k=1, axes=None):
    first, second = axes or (0, 1)
    rotated = np.asarray(m)
    for _ in range(k % 4):
        rotated = np.swapaxes(np.flip(rotated, second), first, second)
    return rotated


def insert(arr, obj, values, axis=None):
    moved = np.ravel(arr) if axis is None else np.moveaxis(np.asarray(arr), axis, 0)
    if np.any(np.abs(obj) > len(moved)):
        raise IndexError(f"an index in obj is out of range for the length {len(moved)}")
    inserted = np.asarray(values, moved.dtype)
    if np.ndim(obj) == 0:
        inserted = np.array(inserted, ndmin=moved.ndim)
        inserted = np.broadcast_to(inserted, (len(inserted), *moved.shape[1:]))
        joined = np.concatenate([moved[:obj], inserted, moved[obj:]])
    else:
        shape = [len(obj), *moved.shape[1:]]
        inserted = np.moveaxis(np.array(inserted, ndmin=moved.ndim), axis or 0, 0)
        positions = np.r_[np.where(np.less(obj, 0), np.add(obj, len(moved)), obj), np.arange(len(moved))]
        joined = np.concatenate([np.broadcast_to(inserted, shape), moved])[np.argsort(positions)]
    return joined if axis is None else np.moveaxis(joined, 0, axis)


def broadcast_arrays(*args):
    shape = np.shape(sum(np.zeros_like(item) for item in args))
    return tuple(np.broadcast_to(item, shape) for item in args)


def select(condlist, choicelist, default=0):
    selected = default
    for i in reversed(range(len(condlist))):
        selected = np.where(condlist[i], choicelist[i], selected)
    return selected


def apply_along_axis(func1d, axis, arr, *args, **kwargs):
    moved = np.moveaxis(np.asarray(arr), axis, -1)
    results = np.array([func1d(row, *args, **kwargs) for row in moved.reshape(-1, moved.shape[-1])])
    shaped = results.reshape(moved.shape[:-1] + results.shape[1:])
    result_axes = np.arange(results.ndim - 1)
    return np.moveaxis(shaped, result_axes + moved.ndim - 1, result_axes + axis % moved.ndim)


def vectorize(pyfunc, otypes=None):
    def apply_to_elements(*args):
        arrays = np.broadcast_arrays(*args)
        columns = [array.ravel().tolist() for array in arrays]
        return np.array(list(map(pyfunc, *columns)), otypes and otypes[0]).reshape(arrays[0].shape)

    return apply_to_elements


def partition(a, kth, axis=-1):
    return np.sort(a, axis)


def argpartition(a, kth, axis=-1):
    return np.argsort(a, axis)


def lexsort(keys):
    order = np.arange(len(keys[0]))
    for key in keys:
        order = order[np.argsort(np.asarray(key)[order], kind="stable")]
    return order


def union1d(ar1, ar2):
    return np.unique(np.append(ar1, ar2))


def intersect1d(ar1, ar2):
    distinct = np.unique(ar1)
    return distinct[np.isin(distinct, ar2)]


def setdiff1d(ar1, ar2):
    distinct = np.unique(ar1)
    return distinct[~np.isin(distinct, ar2)]


def histogram2d(x, y, bins=10, range=None, density=False, weights=None):
    x_bins, y_bins = bins if isinstance(bins, (list, tuple)) and len(bins) == 2 else (bins, bins)
    x_edges = np.histogram(x, x_bins, None if range is None else range[0])[1]
    y_edges = np.histogram(y, y_bins, None if range is None else range[1])[1]
    x, y = np.asarray(x), np.asarray(y)
    is_inside = (x >= x_edges[0]) & (x <= x_edges[-1]) & (y >= y_edges[0]) & (y <= y_edges[-1])
    row_count, column_count = len(x_edges) - 1, len(y_edges) - 1
    rows = np.clip(np.searchsorted(x_edges, x, "right") - 1, 0, row_count - 1)
    columns = np.clip(np.searchsorted(y_edges, y, "right") - 1, 0, column_count - 1)
    terms = is_inside if weights is None else np.where(is_inside, weights, 0)
    counts = np.bincount(rows * column_count + columns, terms, row_count * column_count).reshape(row_count, -1)
    areas = np.outer(np.diff(x_edges), np.diff(y_edges))
    return counts / areas / counts.sum() if density else counts, x_edges, y_edges


def nanvar(a, axis=None, *, ddof=0, keepdims=None):
    return np.nanstd(a, axis, ddof=ddof, keepdims=keepdims) ** 2


def nancumsum(a, axis=None):
    return np.cumsum(np.where(np.isnan(a), 0, a), axis)


def ediff1d(ary):
    return np.diff(np.ravel(ary))


def correlate(a, v, mode="valid"):
    if len(a) < len(v):
        return np.conj(np.correlate(v, a, mode))[::-1]
    return np.convolve(a, np.conj(np.asarray(v))[::-1], mode)


def hanning(M):
    return np.ones(M) if M < 2 else 0.5 - 0.5 * np.cos(2 * np.pi * np.arange(M) / (M - 1))


def hamming(M):
    return np.ones(M) if M < 2 else 0.54 - 0.46 * np.cos(2 * np.pi * np.arange(M) / (M - 1))


def blackman(M):
    phase = 2 * np.pi * np.arange(M) / max(M - 1, 1)
    return np.ones(M) if M < 2 else 0.42 - 0.5 * np.cos(phase) + 0.08 * np.cos(2 * phase)


def polyder(p, m=1):
    coefficients = np.asarray(p)
    for _ in range(m):
        coefficients = coefficients[:-1] * np.arange(len(coefficients) - 1, 0, -1)
    return coefficients


def polymul(a1, a2):
    return np.convolve(a1, a2)


def poly1d(c_or_r, r=False):
    class Polynomial:
        def __init__(self, coefficients):
            self.c = self.coef = self.coeffs = self.coefficients = np.atleast_1d(coefficients)
            self.order = len(self.c) - 1

        def __call__(self, x):
            return np.polyval(self.c, x)

        @property
        def roots(self):
            return np.roots(self.c)

        def deriv(self, m=1):
            return np.poly1d(np.polyder(self.c, m))

        def integ(self):
            return np.poly1d(np.polyint(self.c))

        def __repr__(self):
            return f"poly1d({np.array2string(self.c, separator=', ')})"

    return Polynomial(np.poly(c_or_r) if r else c_or_r)


def vdot(a, b):
    return np.conj(np.ravel(a)) @ np.ravel(b)


def tensordot(a, b, axes=2):
    a, b = np.asarray(a), np.asarray(b)
    pairs = (range(a.ndim - axes, a.ndim), range(axes)) if isinstance(axes, int) else axes
    a_summed = [range(a.ndim)[axis] for axis in np.atleast_1d(pairs[0])]
    b_summed = [range(b.ndim)[axis] for axis in np.atleast_1d(pairs[1])]
    sizes = [a.shape[axis] for axis in a_summed]
    if sizes != [b.shape[axis] for axis in b_summed]:
        raise ValueError(f"the summed axes of the shapes {a.shape} and {b.shape} differ in size")
    a_kept = [axis for axis in range(a.ndim) if axis not in a_summed]
    b_kept = [axis for axis in range(b.ndim) if axis not in b_summed]
    left = a.transpose(a_kept + a_summed).reshape(-1, math.prod(sizes))
    right = b.transpose(b_summed + b_kept).reshape(math.prod(sizes), -1)
    return (left @ right).reshape([a.shape[axis] for axis in a_kept] + [b.shape[axis] for axis in b_kept])


def reciprocal(x):
    return (1 / np.asarray(x)).astype(np.asarray(x).dtype)


def heaviside(x1, x2):
    return np.where(np.equal(x1, 0), x2, (np.sign(x1) + 1) / 2)


def isreal(x):
    return np.imag(x) == 0


def isscalar(element):
    return np.ndim(element) == 0


def iscomplexobj(x):
    return np.asarray(x).dtype in (np.complex64, np.complex128)


def ascontiguousarray(a, dtype=None):
    return np.atleast_1d(np.asarray(a, dtype))


def errstate(*, all=None, divide=None, over=None, under=None, invalid=None):
    if "raise" in (all, divide, over, under, invalid):
        raise NotImplementedError("floating-point operations never raise an error; test the result with np.isfinite")


def angle(z, deg=False):
    return np.degrees(np._angle(z)) if deg else np._angle(z)


def unique(ar, return_index=False, return_inverse=False, return_counts=False, axis=None):
    if axis is None:
        return np._unique(ar, return_index, return_inverse, return_counts)
    moved = np.moveaxis(np.asarray(ar), axis, 0)
    rows = moved.reshape(len(moved), -1)
    order = np.lexsort(rows.T[::-1])
    is_first = np.r_[True, np.any(rows[order][1:] != rows[order][:-1], axis=1)]
    groups = np.cumsum(is_first) - 1
    distinct = np.moveaxis(moved[order[is_first]], 0, axis)
    extras = (order[is_first], groups[np.argsort(order)], np.bincount(groups))
    requested = [extras[i] for i, flag in enumerate((return_index, return_inverse, return_counts)) if flag]
    return (distinct, *requested) if requested else distinct


def gradient(f, *varargs, axis=None, edge_order=1):
    slopes = np._gradient(f, *varargs, axis=axis)
    if edge_order == 1:
        return slopes
    if edge_order != 2 or np.ndim(f) != 1 or len(f) < 3 or any(np.ndim(item) > 0 for item in varargs):
        raise NotImplementedError("edge_order must be 1, or 2 for a vector of 3 or more evenly spaced values")
    slopes[0] = 2 * slopes[0] - slopes[1]
    slopes[-1] = 2 * slopes[-1] - slopes[-2]
    return slopes


def interp(x, xp, fp, left=None, right=None, period=None):
    if period is not None:
        order = np.argsort(np.mod(xp, period))
        knots, heights = np.mod(xp, period)[order], np.asarray(fp)[order]
        knots = np.r_[knots[-1] - period, knots, knots[0] + period]
        return np._interp(np.mod(x, period), knots, np.r_[heights[-1], heights, heights[0]])
    values = np._interp(x, xp, fp)
    if left is not None:
        values = np.where(np.less(x, xp[0]), left, values)
    return values if right is None else np.where(np.greater(x, xp[-1]), right, values)


def digitize(x, bins, right=False):
    if not right:
        return np._digitize(x, bins)
    if bins[0] > bins[-1]:
        return len(bins) - np.searchsorted(np.flip(bins), x)
    return np.searchsorted(bins, x)


def isin(element, test_elements, assume_unique=False, invert=False):
    return ~np._isin(element, test_elements) if invert else np._isin(element, test_elements)


def nan_to_num(x, copy=True, nan=0.0, posinf=None, neginf=None):
    if not copy:
        x[...] = np.nan_to_num(x, True, nan, posinf, neginf)
        return x
    finite = np._nan_to_num(x, nan=nan)
    if posinf is not None:
        finite = np.where(np.isposinf(x), posinf, finite)
    return finite if neginf is None else np.where(np.isneginf(x), neginf, finite)


def isposinf(x):
    return np.equal(x, np.inf)


def isneginf(x):
    return np.equal(x, -np.inf)


def signbit(x):
    return np.less(x, 0) | (1 / np.asarray(x) < 0)


def copysign(x1, x2):
    return np.where(np.signbit(x2), -1.0, 1.0) * np.abs(x1)


def fmod(x1, x2):
    remainder = np.mod(np.abs(x1), np.abs(x2))
    return np.where(np.less(x1, 0), -remainder, remainder)


def modf(x):
    return np.where(np.isinf(x), 0.0, x - np.trunc(x)), np.trunc(x)


def float_power(x1, x2):
    return np.asarray(x1, np.float64) ** x2


def gcd(x1, x2):
    divisor, remainder = np.broadcast_arrays(np.abs(x1), np.abs(x2))
    while np.any(remainder != 0):
        is_done = remainder == 0
        divisor, remainder = (
            np.where(is_done, divisor, remainder),
            np.where(is_done, 0, divisor % (remainder + is_done)),
        )
    return divisor


def lcm(x1, x2):
    return np.abs(x1) // np.maximum(np.gcd(x1, x2), 1) * np.abs(x2)


def nanprod(a, axis=None):
    return np.prod(np.where(np.isnan(a), 1, a), axis)


def piecewise(x, condlist, funclist):
    points = np.asarray(x)
    values = np.zeros_like(points)
    conditions = list(condlist) if np.ndim(condlist[0]) > 0 else [condlist]
    if len(funclist) == len(conditions) + 1:
        conditions.append(~np.any(np.array(conditions), axis=0))
    for condition, function in zip(conditions, funclist):
        values[condition] = function(points[condition]) if callable(function) else function
    return values


def choose(a, choices):
    if np.min(a) < 0 or np.max(a) >= len(choices):
        raise ValueError(f"an index is out of range for {len(choices)} choices")
    return np.select([np.equal(a, i) for i in range(len(choices))], choices, choices[0])


def compress(condition, a, axis=None):
    return np.take(a, np.flatnonzero(condition), axis)


def extract(condition, arr):
    return np.take(arr, np.flatnonzero(condition))


def put(a, ind, v):
    a.reshape(-1)[np.ravel(ind)] = np.resize(v, np.size(ind))


def put_along_axis(arr, indices, values, axis):
    selectors = list(np.indices(indices.shape))
    selectors[axis] = indices
    arr[tuple(selectors)] = values


def copyto(dst, src, *, where=True):
    dst[...] = np.where(where, src, dst)


def resize(a, new_shape):
    return np.ravel(a)[np.arange(math.prod(np.atleast_1d(new_shape))) % np.size(a)].reshape(new_shape)


def trim_zeros(filt, trim="fb"):
    indices = np.flatnonzero(filt)
    if len(indices) == 0:
        return filt[:0]
    return filt[indices[0] if "f" in trim else 0 : indices[-1] + 1 if "b" in trim else None]


def diagflat(v, k=0):
    return np.diag(np.ravel(v), k)


def matrix_transpose(x):
    return np.swapaxes(x, -1, -2)


def vecdot(x1, x2, *, axis=-1):
    return np.sum(np.conj(x1) * x2, axis)


def fromiter(iter, dtype, count=-1):
    return np.array(list(iter)[: None if count < 0 else count], dtype)


def nditer(op):
    return np.ravel(op)


def setxor1d(ar1, ar2):
    return np.setdiff1d(np.union1d(ar1, ar2), np.intersect1d(ar1, ar2))


def histogram_bin_edges(a, bins=10, range=None):
    return np.histogram(a, bins, range)[1]


def bartlett(M):
    return np.ones(M) if M < 2 else 1 - np.abs(np.linspace(-1, 1, M))


def poly(seq_of_zeros):
    coefficients = np.ones(1)
    for root in np.linalg.eigvals(seq_of_zeros) if np.ndim(seq_of_zeros) == 2 else seq_of_zeros:
        coefficients = np.r_[coefficients, 0] - root * np.r_[0, coefficients]
    return coefficients


def polyadd(a1, a2):
    length = max(len(a1), len(a2))
    return np.pad(a1, (length - len(a1), 0)) + np.pad(a2, (length - len(a2), 0))


def polysub(a1, a2):
    return np.polyadd(a1, -np.asarray(a2))


def polyint(p):
    return np.r_[np.asarray(p) / np.arange(len(p), 0, -1), 0]


def seterr(all=None, divide=None, over=None, under=None, invalid=None):
    np.errstate(all=all, divide=divide, over=over, under=under, invalid=invalid)


def rollaxis(a, axis, start=0):
    position = start + a.ndim if start < 0 else start
    return np.moveaxis(a, axis, position - 1 if axis % a.ndim < position else position)


def histogram(a, bins=10, range=None, density=False, weights=None):
    values = np.ravel(a)
    if isinstance(bins, str):
        if range is not None:
            raise NotImplementedError("a named rule for bins takes no range; pass the number of bins")
        bins = np._count_bins(values, bins)
    counts, edges = np._histogram(values, bins, range)
    if weights is not None:
        indices = np.clip(np.searchsorted(edges, values, "right") - 1, 0, len(counts) - 1)
        is_inside = (values >= edges[0]) & (values <= edges[-1])
        sums = np.bincount(indices, np.where(is_inside, np.ravel(weights), 0), len(counts))
        counts = sums.astype(np.asarray(weights).dtype)
    return counts / np.diff(edges) / counts.sum() if density else counts, edges


def _count_bins(values, rule):
    size, extent = len(values), float(np.ptp(values))
    widths = {
        "sqrt": extent / math.sqrt(size),
        "sturges": extent / (math.log2(size) + 1),
        "rice": extent / (2 * size ** (1 / 3)),
        "scott": (24 * math.sqrt(math.pi) / size) ** (1 / 3) * float(np.std(values)),
        "fd": 2 * float(np.percentile(values, 75) - np.percentile(values, 25)) * size ** (-1 / 3),
    }
    widths["auto"] = min(max(widths["fd"], widths["sqrt"] / 2), widths["sturges"])
    if rule not in widths:
        raise NotImplementedError(f"bins={rule} is not supported; use a count, or one of {list(widths)}")
    width = max(widths[rule], 1) if values.dtype.kind in "iu" and widths[rule] > 0 else widths[rule]
    return math.ceil(extent / width) if width > 0 else 1


def polydiv(u, v):
    remainder, divisor = np.array(u) / 1, np.asarray(v)
    quotient = np.zeros(max(len(remainder) - len(divisor) + 1, 1), remainder.dtype)
    for i in range(len(remainder) - len(divisor) + 1):
        quotient[i] = remainder[i] / divisor[0]
        remainder[i : i + len(divisor)] -= quotient[i] * divisor
    while len(remainder) > 1 and abs(remainder[0]) <= 1e-8:
        remainder = remainder[1:]
    return quotient, remainder


def nancumprod(a, axis=None):
    return np.cumprod(np.where(np.isnan(a), 1, a), axis)


def cumulative_sum(x, *, axis=0, include_initial=False):
    sums = np.cumsum(x, axis)
    return np.insert(sums, 0, 0, axis) if include_initial else sums


def unique_counts(x):
    return np._named_tuple("values counts", *np.unique(x, return_counts=True))


def unique_inverse(x):
    return np._named_tuple("values inverse_indices", *np.unique(x, return_inverse=True))


def array_equiv(a1, a2):
    return bool(np.all(np.equal(a1, a2)))


def atleast_3d(a):
    array = np.asarray(a)
    return array if array.ndim > 2 else np.atleast_2d(array)[:, :, None]


def dsplit(ary, indices_or_sections):
    return np.split(ary, indices_or_sections, 2)


def unstack(x, *, axis=0):
    return tuple(np.moveaxis(x, axis, 0))


def broadcast_shapes(*shapes):
    return np.shape(sum(np.zeros(shape) for shape in shapes))


def ix_(*args):
    axes = range(len(args))
    indices = [np.flatnonzero(item) if np.asarray(item).dtype == np.bool_ else np.asarray(item) for item in args]
    return tuple(indices[i].reshape([-1 if axis == i else 1 for axis in axes]) for i in axes)


def divmod(x1, x2):
    return np.floor_divide(x1, x2), np.mod(x1, x2)


def ldexp(x1, x2):
    return np.multiply(x1, np.exp2(np.floor_divide(x2, 2))) * np.exp2(np.subtract(x2, np.floor_divide(x2, 2)))


def logaddexp2(x1, x2):
    return np.logaddexp(np.multiply(x1, math.log(2)), np.multiply(x2, math.log(2))) / math.log(2)


def kaiser(M, beta):
    return quadrille.kaiser(M, beta).ravel()


def iscomplex(x):
    return np.imag(x) != 0


def isrealobj(x):
    return not np.iscomplexobj(x)


def real_if_close(a, tol=100):
    return np.real(a) if np.all(np.abs(np.imag(a)) < tol * np.finfo(np.float64).eps) else np.asarray(a)


def result_type(*arrays_and_dtypes):
    return np.asarray(
        sum(
            item
            if isinstance(item, (int, float))
            else np.zeros(1, item.dtype if isinstance(item, np.ndarray) else item)
            for item in arrays_and_dtypes
        )
    ).dtype


def matvec(x1, x2):
    return np.matmul(x1, np.asarray(x2)[..., None])[..., 0]


def putmask(a, mask, values):
    a[...] = np.where(mask, np.resize(values, a.shape), a)


def place(arr, mask, vals):
    arr[mask] = np.resize(vals, int(np.sum(mask)))


def sort_complex(a):
    values = np.asarray(a) + 0j
    return values[np.lexsort((values.imag, values.real))]


def _reduce_at(reduction, array, indices, axis):
    moved, starts = np.moveaxis(np.asarray(array), axis, 0), [*indices, None]
    stops = [stop if stop is None or stop > start else start + 1 for start, stop in zip(starts, starts[1:])]
    return np.stack([reduction(moved[start:stop], 0) for start, stop in zip(starts, stops)], axis)


def _update_at(function, a, indices, b):
    offsets = np.arange(a.size).reshape(a.shape)[indices]
    elements = a.reshape(-1)
    for offset, value in zip(np.ravel(offsets), np.broadcast_to(b, np.shape(offsets)).ravel()):
        elements[offset] = function(elements[offset], value)


def _deep_copy(x):
    if isinstance(x, dict):
        return {key: np._deep_copy(value) for key, value in x.items()}
    if isinstance(x, (list, tuple)):
        return type(x)([np._deep_copy(item) for item in x])
    return np._shallow_copy(x)


def _shallow_copy(x):
    return x if isinstance(x, (int, float, str, tuple)) or x is None else x.copy()


def diagonal(a, offset=0, axis1=0, axis2=1):
    if np.ndim(a) == 2 and axis1 % 2 == 0:
        return np._diagonal(a, offset)
    moved = np.moveaxis(np.asarray(a), (axis1, axis2), (-2, -1))
    offsets = np._diagonal(np.arange(moved.shape[-2] * moved.shape[-1]).reshape(moved.shape[-2:]), offset)
    return np.take(moved.reshape(*moved.shape[:-2], -1), offsets, -1)


def trace(a, offset=0, axis1=0, axis2=1):
    return np._trace(a) if np.ndim(a) == 2 and offset == 0 else np.diagonal(a, offset, axis1, axis2).sum(-1)


def einsum(subscripts, *operands):
    if "..." not in subscripts:
        return np._einsum(subscripts, *operands)
    inputs, *output = subscripts.replace(" ", "").split("->")
    terms = inputs.split(",")
    counts = [np.ndim(operand) - len(term.replace("...", "")) for term, operand in zip(terms, operands)]
    letters = "".join([letter for letter in "ZYXWVUTSRQPONMLKJIHGFEDCBA" if letter not in subscripts][: max(counts)])
    expanded = [term.replace("...", letters[len(letters) - count :]) for term, count in zip(terms, counts)]
    single = "".join(sorted(letter for letter in inputs if letter not in ".," and inputs.count(letter) == 1))
    result = output[0] if output else "..." + single
    return np._einsum(",".join(expanded) + "->" + result.replace("...", letters), *operands)
