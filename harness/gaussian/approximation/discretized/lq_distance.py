"""The distance from a function to the polynomials in L^q of the Gaussian, for 1 < q ≤ 2."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from harness.gaussian.hermite import check_degree, hermite_values

MAX_DEGREE = 200
_CELLS_PER_WAVE = 24
_RELATIVE_GAP = 1e-3
_MAX_ROUNDS = 300


def lq_distance(
    f: Callable[[NDArray[np.float64]], NDArray[np.float64]], degree: int, q: float
) -> tuple[float, float]:
    """A lower and an upper bound on min ‖f − p‖_q over a midpoint grid that has an edge at 0.

    The bounds are usually 0.1% apart, and the grid itself moves the value by up to 1%.
    Iteratively reweighted least squares fits f·e^{−x²/2q} by h_k(√(2/q)·x)·e^{−x²/2q}, which are
    orthogonal in dx. The weighted residual of each round is orthogonal to them all, so Hölder's
    inequality makes it a lower bound.
    """
    check_degree(degree)
    if not 1 < q <= 2 or degree > MAX_DEGREE:
        raise ValueError(f"need 1 < q ≤ 2 and degree ≤ {MAX_DEGREE}, not {q} and {degree}")
    frequency = math.sqrt(2 * degree + 4)
    width = 2 * math.pi / (_CELLS_PER_WAVE * frequency)
    cells = math.ceil((math.sqrt(q) * frequency + 4) / width)
    x = width * (np.arange(-cells, cells) + 0.5)
    envelope = np.exp(-(x**2) / (2 * q)) * (width / math.sqrt(2 * math.pi)) ** (1 / q)
    basis, target = hermite_values(math.sqrt(2 / q) * x, degree, weight=envelope), f(x) * envelope
    weights, lower, upper = np.ones_like(x), 0.0, math.inf
    rounding = 1e-13 * np.linalg.norm(target, q)
    for _ in range(_MAX_ROUNDS):
        weighted = basis * weights
        residual = target - np.linalg.solve(weighted @ basis.T, weighted @ target) @ basis
        upper = min(upper, float(np.linalg.norm(residual, q)))
        if upper <= rounding:
            return 0.0, upper
        witness = weights * residual
        witness /= abs(witness).max()
        lower = max(lower, float(witness @ residual / np.linalg.norm(witness, q / (q - 1))))
        if upper - lower <= _RELATIVE_GAP * upper:
            break
        weights = np.maximum(abs(residual), 1e-7 * upper) ** (q - 2)
    return lower, upper
