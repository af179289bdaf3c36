"""The functions w_k = h_k(√2x)·φ(x), in floating point.

The L1 problem is to fit f·φ by p·φ in plain dx, where these are orthogonal and bounded. The basis
h_k that is orthonormal under the Gaussian has condition number 1e16 there by degree 100.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harness.gaussian.functions.normal import normal_cdf

Array = NDArray[Any]

_RESCALE_EVERY = 64
_LEAST_EXPONENT = -600  # what is smaller becomes zero, as subnormal numbers are slow


def turning_point(degree: int) -> float:
    """The basis oscillates inside this distance, at about this frequency, and decays outside."""
    return math.sqrt(2 * degree + 3)


def basis_values(x: Array, degree: int) -> Array:
    """The matrix of w_k(x_j).

    Divided by the right constants, the recurrence is u_{k+1} = a_k·x·u_k − u_{k−1}, which takes two
    operations in place. Each point keeps its own binary exponent, as φ underflows at 39.
    """
    scales = _damping(degree + 2)
    factors = np.sqrt(2 / np.arange(1, degree + 2)) * scales[:-1] / scales[1:]
    values = np.outer(np.concatenate([[0], factors]), x)
    exponent = np.floor(-x * x / (2 * math.log(2))).astype(int)
    values[0] = np.exp(-x * x / 2 - exponent * math.log(2)) / math.sqrt(2 * math.pi)
    values[1] *= values[0]
    stride = _RESCALE_EVERY if exponent.min(initial=0) < _LEAST_EXPONENT else degree + 1
    for start in range(0, degree + 1, stride):
        rows = list(values[start : start + stride + 2])
        for previous, current, following in zip(rows, rows[1:], rows[2:], strict=False):
            following *= current
            following -= previous
        values[start : start + stride] *= np.ldexp(1.0 * (exponent >= _LEAST_EXPONENT), exponent)
        if start + stride <= degree:
            carried = values[start + stride : start + stride + 2]
            gained = np.frexp(np.hypot(*carried))[1]
            carried[:] = np.ldexp(carried, -gained)
            exponent += gained
    values *= scales[:, None]
    return values[:-1]


def _damping(count: int) -> Array:
    """The sequence s_0 = s_1 = 1, s_{k+1} = √(k/(k+1))·s_{k−1}."""
    ratios = np.ones(count + count % 2)
    ratios[2:] = np.sqrt(1 - 1 / np.arange(2, len(ratios)))
    return np.cumprod(ratios.reshape(-1, 2), axis=0).ravel()[:count]


def tail_integrals(values: Array, mass: Array | float) -> Array:
    """The integrals T_k of w_k from x to ∞, given w_k(x) and T_0; or any sum of such.

    T_{k+1} = √(2/(k+1))·w_k + √(k/(k+1))·T_{k−1}, which is a cumulative sum for each parity.
    """
    column = (-1, *[1] * (values.ndim - 1))
    integrals, scales = np.empty_like(values), _damping(len(values)).reshape(column)
    integrals[0] = mass
    integrals[1:] = (
        np.sqrt(2 / np.arange(1, len(values))).reshape(column) / scales[1:] * values[:-1]
    )
    for parity in 0, 1:
        integrals[parity::2] = np.cumsum(integrals[parity::2], axis=0)
    return integrals * scales


def alternating_signs(count: int, first: float) -> Array:
    """The values of a ±1 function around `count` sign changes."""
    return first * (-1.0) ** np.arange(count + 1)


def sign_moments(nodes: Array, signs: Array, values: Array) -> Array:
    """∫g·w_k for the step function g with these signs between the nodes, given w_k at them."""
    jumps = np.diff(signs)
    return tail_integrals(values @ jumps, signs[0] + jumps @ normal_cdf(-nodes))
