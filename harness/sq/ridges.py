"""The functions on Rⁿ whose correlation with a hidden direction is known without sampling."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import factorial

from harness.gaussian.expansion.coefficients import HermiteExpansion
from harness.gaussian.functions.callables import Floats
from harness.gaussian.hermite import feature_count, hermite_features, multi_indices
from harness.sq.arguments import check_size, unit_rows, whole_number
from harness.sq.links import Link, as_link

# Past this, k! overflows.
MOST_DEGREE = 170


@dataclass(frozen=True, init=False, eq=False)
class Ridge:
    """x ↦ link(w·x) for a unit vector w. A matrix of directions gives a column for each row."""

    link: Link
    direction: Floats

    def __init__(self, link: Any, direction: ArrayLike) -> None:
        object.__setattr__(self, "link", as_link(link))
        object.__setattr__(self, "direction", unit_rows("a direction", direction))

    def __call__(self, x: ArrayLike) -> Floats:
        return self.link(np.asarray(x) @ self.direction.T)

    def gram(self) -> Any:
        """E[g(u·x)·g(v·x)] for all pairs of directions: χ(D_u, D_v) of the laws planted with g."""
        rows = np.atleast_2d(self.direction)
        check_size("this Gram matrix", len(rows) ** 2)
        return self.link.correlation(self.link, rows @ rows.T)

    def inner(self, function: Any) -> Any:
        """E[link(w·x)·h(x)], for h a `Ridge`, `RidgeSum`, `HermiteBasis` or `HermiteExpansion`."""
        variables = _variables(function)
        if self.direction.shape != (variables,):
            raise ValueError(
                f"a function of {variables} variables needs one direction of that length, "
                f"not an array of shape {self.direction.shape}"
            )
        if isinstance(function, RidgeSum):
            return function.weight * np.sum(self.inner(function.terms))
        if isinstance(function, Ridge):
            return self.link.correlation(function.link, function.direction @ self.direction)
        coefficients = self._coefficients(function.indices)
        if isinstance(function, HermiteBasis):
            return coefficients
        return coefficients @ function.coefficients

    def _coefficients(self, indices: NDArray[np.intp]) -> Floats:
        """E[g(w·x)·H_J(x)] = ĝ_t·√(t!/J!)·w^J, where t = |J|."""
        degrees = indices.sum(axis=1)
        powers = np.arange(_checked_degree(degrees.max()) + 1)
        roots = np.sqrt(factorial(powers))
        coefficients = (self.link.coefficients(powers[-1]) * roots)[degrees]
        rows, variables = np.nonzero(indices)
        factors = self.direction[:, None] ** powers / roots
        np.multiply.at(coefficients, rows, factors[variables, indices[rows, variables]])
        return coefficients


@dataclass(frozen=True, eq=False)
class RidgeSum:
    """x ↦ weight·Σ link(w·x), over the directions w of a `Ridge`."""

    terms: Ridge
    weight: float = 1.0

    def __call__(self, x: ArrayLike) -> Floats:
        return self.weight * self.terms(x).reshape(np.shape(x)[0], -1).sum(axis=1)


@dataclass(frozen=True)
class HermiteBasis:
    """All orthonormal Hermite products H_J up to a total degree, a column for each."""

    dimension: int
    degree: int

    def __post_init__(self) -> None:
        whole_number("the dimension", self.dimension, 1)
        count = feature_count(self.dimension, _checked_degree(self.degree))
        check_size(f"degree {self.degree} in {self.dimension} variables", count * self.dimension)

    @cached_property
    def indices(self) -> NDArray[np.intp]:
        return multi_indices(self.dimension, self.degree)

    def __call__(self, x: ArrayLike) -> Floats:
        if np.shape(x)[1:] != (self.dimension,):
            raise ValueError(f"expected rows of {self.dimension} numbers, not shape {np.shape(x)}")
        return hermite_features(x, self.degree, order="F")


def gaussian_norm(function: Any) -> float:
    """√E[h(x)²] for a `RidgeSum`, a `HermiteExpansion`, or each column of a `Ridge` or basis."""
    _variables(function)
    if isinstance(function, RidgeSum):
        return abs(function.weight) * math.sqrt(max(0, function.terms.gram().sum()))
    if isinstance(function, Ridge):
        return function.link.norm
    return 1.0 if isinstance(function, HermiteBasis) else math.hypot(*function.coefficients)


def magnitude(function: Any) -> float:
    """The largest |h(x)|, for the same functions. For a sum, that of its terms added up."""
    _variables(function)
    if isinstance(function, RidgeSum):
        terms = len(np.atleast_2d(function.terms.direction))
        return abs(function.weight) * terms * function.terms.link.magnitude
    if isinstance(function, Ridge):
        return function.link.magnitude
    if isinstance(function, HermiteExpansion):
        return np.inf if function.weights()[1:].any() else gaussian_norm(function)
    return np.inf if function.degree else 1.0


def scaled(function: Any, factor: float) -> Ridge | RidgeSum | HermiteExpansion:
    """A multiple of a `Ridge`, a `RidgeSum` or a `HermiteExpansion`."""
    if isinstance(function, RidgeSum):
        return RidgeSum(function.terms, factor * function.weight)
    if isinstance(function, Ridge):
        return Ridge(function.link.scaled(factor), function.direction)
    return HermiteExpansion(function.indices, factor * function.coefficients)


def _variables(function: Any) -> int:
    if isinstance(function, RidgeSum):
        return _variables(function.terms)
    if isinstance(function, Ridge):
        return function.direction.shape[-1]
    if isinstance(function, HermiteBasis | HermiteExpansion):
        return function.indices.shape[1]
    raise TypeError(
        "exact Gaussian means need a Ridge, RidgeSum, HermiteBasis or HermiteExpansion, not "
        f"{function!r}; a SamplingOracle takes any function"
    )


def _checked_degree(degree: int) -> int:
    if whole_number("the degree", degree, 0) > MOST_DEGREE:
        raise ValueError(f"degree {degree} is past the limit of {MOST_DEGREE}")
    return int(degree)
