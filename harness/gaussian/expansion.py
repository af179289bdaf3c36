"""Hermite expansions of functions in one, two or three variables, in floats."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.gaussian.functions import on_rows
from harness.gaussian.hermite import check_degree, hermite_features, multi_indices
from harness.gaussian.quadrature import hermite_integrals
from harness.gaussian.steps import StepFunction

# By number of variables: each one multiplies the work by some hundreds.
_MAX_DEGREE = {1: 20_000, 2: 200, 3: 30}
_TOLERANCE = {1: 1e-14, 2: 1e-11, 3: 1e-6}
_BLOCK_ENTRIES = 2**21


@dataclass(frozen=True, eq=False)
class HermiteExpansion:
    """The polynomial Σ c_J·H_J, over the rows J of `indices`, as `multi_indices` orders them."""

    indices: NDArray[np.intp]
    coefficients: NDArray[np.float64]

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        """The values at an array of numbers, or in several variables at one point a row."""
        x, variables = np.asarray(x, dtype=float), self.indices.shape[1]
        if variables > 1 and x.shape[-1:] != (variables,):
            raise ValueError(f"expected points with {variables} coordinates, not shape {x.shape}")
        points, degree = x.reshape(-1, variables), self.indices[-1].sum()
        blocks = np.array_split(points, len(points) * len(self.indices) // _BLOCK_ENTRIES + 1)
        values = [hermite_features(rows, degree, order="F") @ self.coefficients for rows in blocks]
        return np.concatenate(values).reshape(x.shape if variables == 1 else x.shape[:-1])

    def weights(self) -> NDArray[np.float64]:
        """The squared L2 norm of the Hermite part of each degree."""
        return np.bincount(self.indices.sum(axis=1), self.coefficients**2).astype(float)


def hermite_expansion(
    f: Any,
    degree: int,
    *,
    variables: int = 1,
    kinks: Sequence[float] = (),
    tolerance: float | None = None,
) -> HermiteExpansion:
    """The L2 projection of f on the polynomials of total degree at most `degree`.

    f is a `StepFunction` or a function of arrays, which in several variables gets one point a row.
    Jumps and kinks are found by bisection. Only a feature narrower than about 0.2 can pass between
    the first nodes unseen: list its ends in `kinks`, which cut every axis.
    """
    check_degree(degree)
    if variables not in _MAX_DEGREE:
        raise ValueError(f"floating expansions take 1, 2 or 3 variables, not {variables!r}")
    if degree > _MAX_DEGREE[variables]:
        raise ValueError(
            f"degree {degree} is past the limit of {_MAX_DEGREE[variables]} "
            f"for {variables} variable(s)"
        )
    indices = multi_indices(variables, degree)
    if isinstance(f, StepFunction) and variables == 1:
        return HermiteExpansion(indices, f.hermite_coefficients(degree))
    tolerance = _TOLERANCE[variables] if tolerance is None else tolerance
    cuts = [[float(kink) for kink in kinks]] * variables
    integrals = hermite_integrals(on_rows(f, variables), degree, cuts, tolerance)
    return HermiteExpansion(indices, integrals[tuple(indices.T)])
