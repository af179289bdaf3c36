"""Hermite polynomials, orthonormal under the standard Gaussian, in one and several variables."""

import math
from collections.abc import Callable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Features are built a block of rows at a time, so that each product reads its factors from cache.
_BLOCK_ROWS = 8192


def check_degree(degree: int) -> None:
    """Refuse anything but a non-negative integer."""
    if not isinstance(degree, int | np.integer) or degree < 0:
        raise ValueError(f"the degree must be a non-negative integer, not {degree!r}")


def hermite_sequence(
    x: Any, degree: int, *, weight: Any = 1, sqrt: Callable[[int], Any] = math.sqrt
) -> Iterator[Any]:
    """Yield weight·h_k(x) for k = 0..degree, by √(k+1)·h_{k+1} = x·h_k − √k·h_{k−1}.

    Any arithmetic works, given its `sqrt` of an integer: floats and arrays, sympy, Arb.
    Starting from a `weight` such as the density avoids the overflow of h_k far from the origin.
    """
    check_degree(degree)
    previous, current = 0, weight
    yield current
    for k in range(degree):
        previous, current = current, (x * current - sqrt(k) * previous) / sqrt(k + 1)
        yield current


def hermite_values(x: ArrayLike, degree: int, *, weight: ArrayLike = 1.0) -> NDArray[np.float64]:
    """The array whose entry [k, ...] is weight·h_k(x[...]), for k = 0..degree."""
    check_degree(degree)
    points = np.asarray(x, dtype=float)
    values = np.empty((degree + 1, *points.shape))
    for k, row in enumerate(hermite_sequence(points, degree, weight=np.asarray(weight))):
        values[k] = row
    return values


def feature_count(variables: int, degree: int) -> int:
    """The number of multi-indices of total degree at most `degree`."""
    check_degree(degree)
    return math.comb(variables + degree, degree)


def multi_indices(variables: int, degree: int) -> NDArray[np.intp]:
    """All multi-indices up to a total degree, one a row: by degree, then highest power first.

    For two variables: 00, 10, 01, 20, 11, 02, ... A lower degree gives a prefix.
    """
    indices = np.zeros((feature_count(variables, degree), variables), dtype=np.intp)
    for power, variable, source, target in _product_plan(variables, degree):
        indices[target] = indices[source]
        indices[target, variable] = power
    return indices


def hermite_features(
    points: ArrayLike, degree: int, *, order: Literal["C", "F"] = "F"
) -> NDArray[np.float64]:
    """The matrix of H_J(x) = ∏ h_{J_i}(x_i): a row per point, a column per row of `multi_indices`.

    Each entry costs one multiplication. The default, column-major order is the faster.
    """
    points = np.asarray(points, dtype=float)
    if points.ndim != 2:
        raise ValueError(f"points must have shape (rows, variables), not {points.shape}")
    rows, variables = points.shape
    features = np.empty((rows, feature_count(variables, degree)), order=order)
    features[:, 0] = 1
    products = list(_product_plan(variables, degree))
    for start in range(0, rows, _BLOCK_ROWS):
        block = features[start : start + _BLOCK_ROWS].T
        coordinates = np.ascontiguousarray(points[start : start + _BLOCK_ROWS].T)
        factors = list(hermite_sequence(coordinates, degree))
        for power, variable, source, target in products:
            np.multiply(factors[power][variable], block[source], out=block[target])
    return features


def _product_plan(variables: int, degree: int) -> Iterator[tuple[int, int, slice, slice]]:
    """Steps (k, i, source, target): columns `target` are h_k(x_i) times columns `source`.

    The products of one degree that use only the variables after i are the last of that degree.
    """
    filled = 1
    for total in range(1, degree + 1):
        for variable in range(variables):
            later = variables - variable - 1
            for rest in range(total if later else 1):
                width = math.comb(later + rest - 1, rest) if rest else 1
                end = feature_count(variables, rest)
                yield total - rest, variable, slice(end - width, end), slice(filled, filled + width)
                filled += width
