"""Link functions: functions of one Gaussian coordinate, and their correlations at an angle."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from numpy.typing import ArrayLike
from scipy.special import ndtr

from harness.gaussian.expansion.coefficients import hermite_expansion
from harness.gaussian.expansion.quadrature import hermite_integrals
from harness.gaussian.functions.callables import Floats, is_formula, on_rows
from harness.gaussian.functions.expressions import Formula
from harness.gaussian.functions.steps import StepFunction
from harness.gaussian.hermite import check_degree
from harness.sq.arguments import ROUNDING

# Relative to the norm. A smaller coefficient is rounding error, which would give away the hidden
# direction to an exact oracle's caller below the critical degree.
_NEGLIGIBLE = 1e-11
_QUADRATURE_TOLERANCE = 1e-13
_MOST_TERMS = 1500
_PARALLEL = 1 - 1e-14  # a larger inner product is 1 with a rounding error


class Link:
    """A function of one standard Gaussian: an expression, a `StepFunction` or a function of arrays.

    A function of arrays is known only where it is sampled. Its jumps and kinks are found by
    bisection, but list in `kinks` the ends of any very narrow feature.
    """

    def __init__(self, function: Any, kinks: Iterable[float] = ()) -> None:
        if is_formula(function) or not callable(function):
            function = Formula(function)
        self.function: Callable[[Floats], Any] = function
        edges = function.edges if isinstance(function, StepFunction | Formula) else ()
        self.kinks = tuple(map(float, (*edges, *kinks)))
        self._coefficients = np.empty(0)

    def __call__(self, z: ArrayLike) -> Floats:
        z = np.asarray(z, dtype=float)
        with np.errstate(over="ignore"):
            values = np.asarray(self.function(z.ravel()), dtype=float)
        return np.broadcast_to(values, z.size).reshape(z.shape)

    @cached_property
    def norm(self) -> float:
        return math.sqrt(_mean(lambda z: self(z) ** 2, self.kinks))

    @cached_property
    def magnitude(self) -> float:
        """The largest absolute value on a fine grid, or infinity if it still grows far out."""
        edges = np.array(sorted(self.kinks))
        near = [np.sinh(np.linspace(-14, 14, 8001)), edges, (edges[1:] + edges[:-1]) / 2]
        with np.errstate(all="ignore"):
            inner, outer = (
                np.fmax.reduce(np.abs(self(z)), initial=0)
                for z in (np.concatenate(near), [-1e15, 1e15])
            )
        return math.inf if outer > 1.01 * inner else float(max(inner, outer))

    def coefficients(self, degree: int) -> Floats:
        """E[f·h_k] for k = 0..degree."""
        check_degree(degree)
        if degree >= len(self._coefficients):
            if isinstance(self.function, StepFunction):
                found = self.function.hermite_coefficients(degree)
            else:
                found = _integrals(self, degree, self.kinks)
            self._coefficients = np.where(np.abs(found) > _NEGLIGIBLE * self.norm, found, 0)
        return self._coefficients[: degree + 1].copy()

    def l2_error(self, degree: int) -> float:
        """The L2 distance from the polynomials of this degree, by Parseval, to about half the digits."""
        head = self.coefficients(degree)
        return math.sqrt(abs(self.norm**2 - head @ head))

    def scaled(self, factor: float) -> "Link":
        if isinstance(self.function, StepFunction):
            values = [factor * value for value in self.function.values]
            return Link(StepFunction(self.function.edges, values))
        return Link(lambda z: factor * self(z), self.kinks)

    def clipped(self) -> "Link":
        """The nearest function with values in [−1, 1]."""
        return Link(lambda z: np.clip(self(z), -1, 1), self.kinks)

    def tail(self, order: int) -> "Link":
        """What remains after removing the Hermite parts of degree below `order`."""
        head = hermite_expansion(self, order - 1, kinks=self.kinks)
        return Link(lambda z: self(z) - head(z), self.kinks)

    def correlation(self, other: "Link", rho: ArrayLike) -> Any:
        """E[f(X)·g(Y)] for standard Gaussians with E[XY] = ρ, for a number or an array of ρ.

        Mehler's series Σ f̂_k·ĝ_k·ρᵏ serves wherever it converges quickly, and quadrature beyond.
        """
        rho = np.asarray(rho, dtype=float)
        if not (np.abs(rho) <= 1 + ROUNDING).all():
            raise ValueError("a correlation rho must lie in [-1, 1]")
        rho = np.where(np.abs(rho) < _PARALLEL, rho, np.sign(rho))
        distinct = np.unique(rho)
        if not (self.norm and other.norm):
            return 0 * rho
        values, remainders = self._series(other, distinct)
        if other is self:  # every Gram matrix has this on its diagonal
            values[distinct == 1], remainders[distinct == 1] = self.norm**2, 0
        slow = remainders > _NEGLIGIBLE * self.norm * other.norm
        values[slow] = [self._integral(other, value) for value in distinct[slow]]
        return values[np.searchsorted(distinct, rho)]

    def _series(self, other: "Link", rho: Floats) -> tuple[Floats, Floats]:
        """Partial sums, and by Cauchy–Schwarz a bound on the terms left out."""
        steepest = np.abs(rho)[np.abs(rho) < 1].max(initial=0.25)
        degree = min(_MOST_TERMS, math.ceil(math.log(_NEGLIGIBLE) / math.log(steepest)))
        f, g = self.coefficients(degree), other.coefficients(degree)
        tails = self.l2_error(degree) * other.l2_error(degree)
        return np.asarray(polyval(rho, f * g), float), tails * np.abs(rho) ** (degree + 1)

    def _integral(self, other: "Link", rho: float) -> float:
        """E[f(X)·g(ρX + σW)], where W is independent of X and σ² = 1 − ρ²."""
        if isinstance(self.function, StepFunction) and not isinstance(other.function, StepFunction):
            return other._integral(self, rho)
        # In f·g two nearby jumps can cancel and hide from bisection. Unequal offsets prevent that.
        a, b = math.sqrt(2) * self.norm, math.sqrt(3) * other.norm
        kinks = (*self.kinks, *(kink / rho for kink in other.kinks))
        sigma = math.sqrt((1 - rho) * (1 + rho))
        if not sigma:
            mean = _mean(lambda x: (self(x) + a) * (other(rho * x) + b), kinks)
        elif isinstance(step := other.function, StepFunction):
            mean = _mean(lambda x: (self(x) + a) * (_blurred(step, rho * x, sigma) + b), kinks)
        else:
            mean = hermite_expansion(
                lambda z: (self(z[:, 0]) + a) * (other(z @ [rho, sigma]) + b),
                degree=0,
                variables=2,
                kinks=kinks,
            ).coefficients[0]
        return mean - b * self.coefficients(0)[0] - a * other.coefficients(0)[0] - a * b


def as_link(function: Any) -> Link:
    return function if isinstance(function, Link) else Link(function)


def _mean(function: Callable[[Floats], Floats], kinks: tuple[float, ...]) -> float:
    return float(_integrals(function, 0, kinks)[0])


def _integrals(
    function: Callable[[Floats], Floats], degree: int, kinks: tuple[float, ...]
) -> Floats:
    return hermite_integrals(on_rows(function, 1), degree, [kinks], _QUADRATURE_TOLERANCE)


def _blurred(step: StepFunction, centres: Floats, sigma: float) -> Floats:
    """E[step(centre + σW)]."""
    edges, values = np.array(step.edges, dtype=float), np.array(step.values, dtype=float)
    return values[0] + ndtr((centres[:, None] - edges) / sigma) @ np.diff(values)
