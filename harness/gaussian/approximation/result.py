"""What a best approximation consists of."""

from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Generic, TypeVar

import numpy as np
from flint import arb, ctx
from numpy.typing import ArrayLike, NDArray

from harness.formulas.expression import Expression
from harness.formulas.ranges import INFINITY, value_at
from harness.gaussian.approximation.polynomial import Polynomial
from harness.gaussian.balls import float_bounds

Witness = TypeVar("Witness")


@dataclass(frozen=True)
class Residual:
    """The function (f − p)/unit. It subtracts in Arb, so a tiny residual keeps its digits."""

    f: Expression
    polynomial: Polynomial
    unit: float = 1.0

    def __call__(self, x: ArrayLike) -> NDArray[np.float64]:
        p = self.polynomial.exact

        def at(point: float) -> float:
            return float((value_at(self.f, arb(point)) - p(arb(point))) / self.unit)

        with ctx.workprec(self.polynomial.precision):
            return np.vectorize(at, otypes=[float])(np.asarray(x, dtype=float))


@dataclass(frozen=True)
class BestApproximation(Generic[Witness]):
    """The best polynomial of a degree, its error, and the witness that nothing does better.

    The witness has dual norm 1, is orthogonal to every polynomial of the degree, and has
    correlation `error` with f. The bounds are always true. They are 0 and ∞ where nothing was
    proved, and `certified` says that they agree to at least six digits or are both negligible.
    If `negligible`, the error is too small to resolve, and `error` only bounds it from above.
    """

    degree: int
    norm: int
    error: float
    polynomial: Polynomial
    witness: Witness = field(repr=False)
    residual: Residual = field(repr=False)
    bounds: tuple[arb, arb] = field(default=(arb(0), INFINITY), repr=False)
    certified: bool = False
    negligible: bool = False

    @property
    def enclosure(self) -> arb:
        """A ball that holds the best error."""
        with ctx.workprec(self.polynomial.bits):
            return self.bounds[0].union(self.bounds[1])

    @property
    def lower(self) -> float:
        """A float that is at most the best error."""
        return max(0.0, float_bounds(self.bounds[0])[0])

    @property
    def upper(self) -> float:
        """A float that is at least the best error."""
        return 0.0 if self.bounds[1].is_zero() else float_bounds(self.bounds[1])[1]

    def decimal_bounds(self, digits: int = 18) -> tuple[str, str]:
        """The bounds as decimals of this many digits, rounded outward."""
        lower, upper = self.bounds
        return _decimal(lower, Context(digits, ROUND_FLOOR)), _decimal(
            upper, Context(digits, ROUND_CEILING)
        )


def _decimal(x: arb, context: Context) -> str:
    if not x.is_finite():
        return "Infinity"
    return format(context.divide(int(x.fmpq().p), int(x.fmpq().q)), "g")
