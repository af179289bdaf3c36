"""Random points and edits in a box, at every order of magnitude that the box holds.

Tail bounds break at p ≈ 1/n, and growth rates only at huge n. So sizes are drawn on a logarithmic
scale near zero and near a bound, and on a doubly logarithmic one where there is no bound.
"""

import math

import numpy as np

from harness.domains.protocol import below, one_of

LARGEST_EXPONENT = 300
FINEST_EXPONENT = 12  # of a distance from a bound, as a share of the width
LONGEST_PERIOD = 4


def scattered(low: float, high: float, size: int, rng: np.random.Generator) -> np.ndarray:
    """Coordinates that may lie a little outside the bounds."""
    start, stop = _window(low, high, rng)
    origin, plain = min(max(0.0, low), high), rng.random(size)
    even = start + (stop - start) * plain if stop - start < math.inf else start + stop * 2 * plain
    ends = np.where(rng.random(size) < 0.5, start, stop)
    match below(8 if size > 1 else 4, rng):
        case 0:
            return even
        case 1 | 2:
            return origin + (even - origin) * 10.0 ** -_exponents(size, rng)
        case 3:
            return ends + (even - ends) * 10.0 ** -_exponents(size, rng)
        case 4:
            return ends
        case 5:
            return np.where(rng.random(size) < rng.random(), one_of([ends, even], rng), origin)
        case _:  # a pattern, with a little noise to break its symmetry
            levels = rng.permutation([origin, stop, start, even[0]][: 2 + below(3, rng)])
            period = np.resize(levels, 1 + below(LONGEST_PERIOD, rng))
            pattern = np.resize(rng.permutation(period), size)
            return pattern + (even - pattern) * 0.3 * rng.random() ** 2


def edited(x: np.ndarray, low: float, high: float, rng: np.random.Generator) -> np.ndarray:
    """After a change to one coordinate, to some, or to all."""
    size, origin = x.size, min(max(0.0, low), high)
    chosen = rng.random(size) < one_of([0, 0, 2 / size, 0.5, 1], rng)
    chosen[below(size, rng)] = True
    length = 10 ** (0.3 - 4 * rng.random() ** 1.5)
    steps = length * rng.normal(size=size)
    match below(10, rng):
        case 0 | 1 | 2:
            moved = x + steps * min((high - low) / 2, abs(x).max() or 1)
        case 3 | 4:
            moved = origin + (x - origin) * np.exp(steps)
        case 5:  # together, by several orders of magnitude or by a power
            digits = abs(math.log10(abs(x - origin).max() or 1)) + 2
            moved = origin + (x - origin) * 10.0 ** min(digits * rng.normal(), LARGEST_EXPONENT)
        case 6:
            moved = np.where(np.isfinite(high - low), low + (high - x), -x)
        case 7:
            moved = x[rng.permutation(size)] if size > 1 else x * 2.0 ** rng.normal()
        case _:
            moved = scattered(low, high, size, rng)
    return np.where(chosen, moved, x)


def decade(magnitude: float) -> int:
    """Coarse, and coarser the further it is from 1."""
    return int(3 * math.asinh(math.log10(magnitude) / 2)) if magnitude else -LARGEST_EXPONENT


def _window(low: float, high: float, rng: np.random.Generator) -> tuple[float, float]:
    """The bounds, with a random distance in place of one that is missing."""
    if math.isfinite(low) and math.isfinite(high):
        return low, high
    reach = 10.0 ** ((LARGEST_EXPONENT + 1) ** rng.random() ** 2 - 1)
    origin = min(max(0.0, low), high)
    reach = min(reach * max(abs(origin), 1), 10.0**LARGEST_EXPONENT)
    return max(low, origin - reach), min(high, origin + reach)


def _exponents(size: int, rng: np.random.Generator) -> np.ndarray:
    """One that is common to all coordinates, or one for each."""
    return FINEST_EXPONENT * rng.random(one_of([1, size], rng)) ** 2
