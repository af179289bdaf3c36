"""The best of all polynomials of a degree: in float64 where that is enough, else in Arb."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from harness.lad import CertificationError
from harness.lad.gram import row_blocks
from harness.lad.problem import EPSILON
from harness.regression.features import HermiteFeatures
from harness.regression.losses import AbsoluteLoss, Minimum, SquaredLoss
from harness.regression.precise import precise_basis
from harness.regression.terms import independent_terms

# The rounding of the fitted values may be this share of the residuals. In a nearly exact fit it
# may be this share of the labels' spread, and so many units in their last place.
_OF_RESIDUALS, _OF_SPREAD, _LAST_PLACES = 1e-7, 1e-12, 30
# What a prediction may be off by, as a share of the typical training error.
_NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class PolynomialFit:
    """`minimum.coef` is on the Hermite features, and `fitted` holds the values at the data."""

    features: HermiteFeatures
    minimum: Minimum
    fitted: np.ndarray
    polynomial: Callable[[np.ndarray], np.ndarray]


def fit_polynomial(
    X: np.ndarray, y: np.ndarray, weight: np.ndarray, degree: int, loss: AbsoluteLoss | SquaredLoss
) -> PolynomialFit:
    """A fit in floats stands if it lost no direction and rounding does not hide its loss."""
    features = HermiteFeatures.adapted_to(X, weight, degree)
    A, terms = features.matrix(X), None
    with suppress(CertificationError):
        minimum = loss.minimise(A, y, weight)
        if minimum.rank < min(A.shape):
            terms = independent_terms(features, X, A, minimum.rank)
        fitted, noise = _values_and_noise(A, minimum.coef)
        is_whole = terms is None or len(terms) <= minimum.rank
        if is_whole and _is_resolved(y, fitted, noise, weight / weight.sum(), loss.power):
            polynomial = partial(features.evaluate, coef=minimum.coef)
            return PolynomialFit(features, minimum, fitted, polynomial)

    coef, terms = np.zeros(A.shape[1]), independent_terms(features, X, A, 0)
    basis = precise_basis(features, terms, X, (weight / weight.max()) ** (1 / loss.power))
    minimum = loss.minimise(basis.matrix, y, weight)
    fitted = basis.matrix @ minimum.coef
    precise = basis.polynomial(minimum.coef, _NEGLIGIBLE * float(np.median(np.abs(y - fitted))))
    coef[terms] = precise.coef
    return PolynomialFit(features, replace(minimum, coef=coef), fitted, precise)


def _values_and_noise(A: np.ndarray, coef: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sizes = np.concatenate([np.abs(A[rows]) @ np.abs(coef) for rows in row_blocks(*A.shape)])
    return A @ coef, EPSILON * sizes


def _is_resolved(
    y: np.ndarray, fitted: np.ndarray, noise: np.ndarray, share: np.ndarray, power: int
) -> bool:
    unit = np.abs(y).max() or 1.0

    def size(values: np.ndarray) -> float:
        return float(share @ np.abs(values / unit) ** power) ** (1 / power)

    error = size(noise)
    return error <= _OF_RESIDUALS * size(y - fitted) or error <= (
        _OF_SPREAD * size(y - share @ y) + _LAST_PLACES * EPSILON * size(y)
    )
