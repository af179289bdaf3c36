"""The standard Gaussian in Arb's ball arithmetic, at the current `flint.ctx.prec`."""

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
