"""Hermite expansions of functions in one or several variables, in floats."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from harness.gaussian.expansion.quadrature import hermite_integrals
from harness.gaussian.functions.boxes import BoxFunction, Intersection, SignProduct
from harness.gaussian.functions.callables import is_formula, on_rows, variable_count
from harness.gaussian.functions.expressions import Formula, smooth_spans
from harness.gaussian.functions.steps import StepFunction, finite_number
from harness.gaussian.hermite import check_degree, feature_count, hermite_features, multi_indices

# By number of variables: each one multiplies the work by some hundreds.
_MAX_DEGREE = {1: 20_000, 2: 200, 3: 30}
_TOLERANCE = {1: 1e-14, 2: 1e-10, 3: 5e-4}
_MAX_INDEX_ENTRIES = 50_000_000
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
        values = [hermite_features(rows, degree) @ self.coefficients for rows in blocks]
        return np.concatenate(values).reshape(x.shape if variables == 1 else x.shape[:-1])

    def weights(self) -> NDArray[np.float64]:
        """The squared L2 norm of the Hermite part of each degree."""
        return np.bincount(self.indices.sum(axis=1), self.coefficients**2).astype(float)


def hermite_expansion(
    f: Any,
    degree: int,
    *,
    variables: int | None = None,
    kinks: Sequence[float] = (),
    tolerance: float | None = None,
) -> HermiteExpansion:
    """The L2 projection of f on the polynomials of total degree at most `degree`.

    Step functions and the functions of `boxes` have closed forms. An expression is integrated, as
    is any function of arrays in up to three `variables`; in several it gets one point a row.

    Jumps and kinks are found by bisection, but a function of arrays is known only where it is
    sampled. The first nodes lie 0.005, 0.01 or 0.04 apart along the last of one, two or three axes,
    and wider on the others and beyond ±4.5. For a thinner feature give `kinks`, which cut all axes.
    """
    variables = variable_count(f, variables)
    if isinstance(f, StepFunction | BoxFunction | Intersection | SignProduct):
        if feature_count(variables, degree) * variables > _MAX_INDEX_ENTRIES:
            raise ValueError(f"degree {degree} in {variables} variables has too many coefficients")
        return HermiteExpansion(multi_indices(variables, degree), f.hermite_coefficients(degree))
    _check_size(variables, degree)
    if is_formula(f):
        f, kinks = Formula(f), smooth_spans(f)
    tolerance = _TOLERANCE[variables] if tolerance is None else tolerance
    cuts = [[float(finite_number(kink)) for kink in kinks]] * variables
    integrals = hermite_integrals(on_rows(f, variables), degree, cuts, tolerance)
    indices = multi_indices(variables, degree)
    return HermiteExpansion(indices, integrals[tuple(indices.T)])


def _check_size(variables: int, degree: int) -> None:
    check_degree(degree)
    if variables not in _MAX_DEGREE:
        raise ValueError(f"integration takes 1, 2 or 3 variables, not {variables}")
    if degree > _MAX_DEGREE[variables]:
        raise ValueError(
            f"degree {degree} is past the limit of {_MAX_DEGREE[variables]} "
            f"for {variables} variable(s)"
        )
