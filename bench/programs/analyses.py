"""Filters and statistics of large arrays. Analyses.java has the same programs."""

import math

from backend import assign, erf, jit, run_loop, xp
from numpy import s_

DECAY = math.exp(-0.25)
GAIN = (1 - DECAY) ** 2 / (1 + 0.5 * DECAY - DECAY**2)
RING_COUNT = 50


def step_deriche(index, state, image):
    forward, backward = state
    j, k = index + 2, image.shape[1] - 3 - index
    feedback = 2 * DECAY * forward[:, j - 1] - DECAY**2 * forward[:, j - 2]
    forward = assign(forward, s_[:, j], GAIN * image[:, j] - 0.75 * GAIN * DECAY * image[:, j - 1] + feedback)
    feedback = 2 * DECAY * backward[:, k + 1] - DECAY**2 * backward[:, k + 2]
    value = 1.25 * GAIN * DECAY * image[:, k + 1] - GAIN * DECAY**2 * image[:, k + 2] + feedback
    return forward, assign(backward, s_[:, k], value)


def smooth_deriche(image):
    for _ in range(2):
        state = xp.zeros(image.shape), xp.zeros(image.shape)
        forward, backward = run_loop(step_deriche, image.shape[1] - 2, state, image, in_place=True)
        image = (forward + backward).T
    return image


def step_azimuthal(ring, profile, intensities, radii, width):
    mask = (radii >= ring * width) & (radii < (ring + 1) * width)
    return assign(profile, ring, xp.where(mask, intensities, 0).sum() / mask.sum())


def integrate_azimuthal(intensities, radii):
    width = (radii.max() + 1e-9) / RING_COUNT
    return run_loop(step_azimuthal, RING_COUNT, xp.zeros(RING_COUNT), intensities, radii, width, in_place=True)


@jit
def compute_correlation(data):
    standardized = (data - data.mean(0)) / data.std(0)
    return standardized.T @ standardized / len(data)


@jit
def price_black_scholes(spots, strikes, years):
    rate, volatility = 0.02, 0.3
    deviation = volatility * xp.sqrt(years)
    d1 = (xp.log(spots / strikes) + (rate + volatility**2 / 2) * years) / deviation
    d2 = d1 - deviation
    discounted = strikes * xp.exp(-rate * years)
    return spots * (erf(d1 / math.sqrt(2)) + 1) / 2 - discounted * (erf(d2 / math.sqrt(2)) + 1) / 2
