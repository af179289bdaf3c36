"""An expression such as "relu(x - 1)" as a function of arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from flint import arb
from numpy.polynomial.polynomial import polyval
from scipy.special import erf

from harness.gaussian.approximation.functions.expression import Expression
from harness.gaussian.approximation.functions.inputs import Function, as_expression
from harness.gaussian.approximation.functions.pieces import pieces
from harness.gaussian.approximation.functions.ranges import Interval, value_at
from harness.gaussian.functions import Floats

# The Gaussian density underflows outside.
_SUPPORT = Interval(arb(-40), arb(40))
_PRIMITIVES: dict[str, Callable[..., Any]] = {
    "pi": lambda: np.pi,
    "undefined": lambda: np.nan,
    "add": np.add,
    "mul": np.multiply,
    "power": np.power,
    "exp": np.exp,
    "log": np.log,
    "sin": np.sin,
    "cos": np.cos,
    "atan": np.arctan,
    "erf": erf,
    "max": np.maximum,
    "floor": np.floor,
    "where": lambda test, positive, otherwise: np.where(test > 0, positive, otherwise),
}


class Formula:
    """A function in any form that `best_approximation` reads. `edges` are where it switches."""

    def __init__(self, f: Function) -> None:
        self._expression = as_expression(f)
        starts = (float(piece.domain.low) for piece in pieces(self._expression, _SUPPORT)[1:])
        self.edges = tuple(dict.fromkeys(starts))

    def __call__(self, x: Floats) -> Floats:
        with np.errstate(all="ignore"):
            values = np.full(x.shape, _evaluate(self._expression, x))
        # Floats can overflow on the way to a finite value, as in log(1 + exp(1000)); Arb cannot.
        lost = ~np.isfinite(values) & np.isfinite(x)
        values[lost] = [float(value_at(self._expression, arb(point))) for point in x[lost]]
        return values


def _evaluate(f: Expression, x: Floats) -> Any:
    if f.op != "polynomial":
        return _PRIMITIVES[f.op](*(_evaluate(argument, x) for argument in f.args))
    coefficients = [float(c) for c in f.polynomial.coeffs()] or [0.0]
    return polyval(x, coefficients) if f.varies else coefficients[0]
