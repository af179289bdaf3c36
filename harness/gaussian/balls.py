"""The standard Gaussian in Arb's ball arithmetic, at the current `flint.ctx.prec`."""

import math
import numbers
from typing import Any

from flint import arb, fmpq


def ball(number: Any) -> arb:
    """A ball around an integer, a fraction or a float, which stands for its exact binary value."""
    if isinstance(number, numbers.Rational):
        return arb(fmpq(int(number.numerator), int(number.denominator)))
    return arb(float(number)) if isinstance(number, numbers.Real) else arb(number)


def ball_sqrt(number: Any) -> arb:
    """The square root as a ball."""
    return ball(number).sqrt()


def ball_density(x: Any) -> arb:
    """φ(x), the standard normal density."""
    x = ball(x)
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def ball_cdf(x: Any) -> arb:
    """Φ(x), the standard normal distribution function."""
    return (-ball(x) / arb(2).sqrt()).erfc() / 2


def ball_power(x: arb, exponent: int) -> arb:
    """x to a non-negative integer power. Arb's own `**` gives NaN on a ball around zero."""
    if exponent and x.contains(0):
        return arb(0, x.abs_upper() ** exponent)
    return x**exponent


def float_bounds(x: arb) -> tuple[float, float]:
    """Floats on either side of the whole ball."""
    return math.nextafter(float(x.lower()), -math.inf), math.nextafter(float(x.upper()), math.inf)
