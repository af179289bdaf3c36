"""The functions w_k = h_k(√2x)·φ(x), in floating point.

The L1 problem is to fit f·φ by p·φ in plain dx, where these are orthogonal and bounded. The basis
h_k that is orthonormal under the Gaussian has condition number 1e16 there by degree 100.
"""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

Array = NDArray[np.float64]

_RESCALE_EVERY = 64
_LEAST_EXPONENT = -600  # what is smaller becomes zero, as subnormal numbers are slow


def turning_point(degree: int) -> float:
    """The basis oscillates inside this distance, at about this frequency, and decays outside."""
    return math.sqrt(2 * degree + 3)


def basis_values(x: Array, degree: int) -> Array:
    """The matrix of w_k(x_j). Each point keeps its own binary exponent, as φ underflows at 39."""
    values = np.empty((degree + 1, len(x)))
    exponent = np.floor(-x * x / (2 * math.log(2))).astype(int)
    current = np.exp(-x * x / 2 - exponent * math.log(2)) / math.sqrt(2 * math.pi)
    previous = np.zeros_like(current)
    for start in range(0, degree + 1, _RESCALE_EVERY):
        block = values[start : start + _RESCALE_EVERY]
        ranks = np.arange(start + 1, start + 1 + len(block))
        np.outer(np.sqrt(2 / ranks), x, out=block)
        for row, damping in zip(block, np.sqrt(1 - 1 / ranks).tolist(), strict=True):
            following = row * current
            following -= damping * previous
            row[:], previous, current = current, current, following
        block *= np.ldexp(1.0 * (exponent > _LEAST_EXPONENT), exponent)
        gained = np.frexp(np.hypot(previous, current))[1]
        previous, current = np.ldexp(previous, -gained), np.ldexp(current, -gained)
        exponent += gained
    return values


def tail_integrals(values: Array, mass: Array | float) -> Array:
    """The integrals T_k of w_k from x to ∞, given w_k(x) and T_0; or any sum of such.

    T_{k+1} = √(2/(k+1))·w_k + √(k/(k+1))·T_{k−1}, which is a cumulative sum for each parity.
    """
    ranks = np.arange(1, len(values)).reshape(-1, *[1] * (values.ndim - 1))
    integrals, damping = np.empty_like(values), np.ones((len(values), *ranks.shape[1:]))
    integrals[0], integrals[1:] = mass, np.sqrt(2 / ranks) * values[:-1]
    damping[2:] = np.sqrt(1 - 1 / ranks[1:])
    for parity in 0, 1:
        decay = np.cumprod(damping[parity::2], axis=0)
        integrals[parity::2] = decay * np.cumsum(integrals[parity::2] / decay, axis=0)
    return integrals


def alternating_signs(count: int, first: float) -> Array:
    """The values of a ±1 function around `count` sign changes."""
    return first * (-1.0) ** np.arange(count + 1)


def sign_moments(nodes: Array, signs: Array, values: Array) -> Array:
    """∫g·w_k for the step function g with these signs between the nodes, given w_k at them."""
    jumps = np.diff(signs)
    return tail_integrals(values @ jumps, signs[0] + jumps @ ndtr(-nodes))
