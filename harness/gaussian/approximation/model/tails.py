"""How far out a function matters under the Gaussian, with a proved bound on what lies beyond."""

import math
from typing import NamedTuple

from flint import arb

from harness.formulas.expression import Expression
from harness.formulas.ranges import (
    INFINITY,
    Interval,
    Ranges,
    value_at,
    value_range,
)
from harness.gaussian.balls import ball_density

MAX_WINDOW = 128


class Growth(NamedTuple):
    """The bound |f(x)| ≤ factor·|x|^power·exp(rate·x²) on a tail."""

    factor: arb
    power: arb
    rate: arb


_UNKNOWN = Growth(INFINITY, arb(0), arb(0))


def window(f: Expression, norm: int, tolerance: arb, start: float) -> tuple[int, arb]:
    """A half-width L, and a bound on the norm of f outside [−L, L]: infinite if none is found."""
    widths = [math.ceil(start)]
    while widths[-1] < MAX_WINDOW:
        widths.append(min(MAX_WINDOW, math.ceil(1.2 * widths[-1])))
    for width in widths:
        outside = sum(_tail_norm(f, norm, side * width) for side in (-1, 1))
        if outside <= tolerance:
            return width, outside

    def matters(distance: int) -> bool:
        points = (side * (distance + arb(0.3)) for side in (-1, 1))
        sizes = (abs(value_at(f, x)) * ball_density(x).root(norm) for x in points)
        return not all(size <= tolerance for size in sizes)

    if any(matters(MAX_WINDOW * 4**k) for k in range(40)):
        raise ValueError(
            f"the function is not {integrable(norm)} under the Gaussian, "
            f"or has weight beyond the limit of |x| = {MAX_WINDOW}"
        )
    return math.ceil(1.2 * max(filter(matters, widths), default=widths[0])), INFINITY


def integrable(norm: int) -> str:
    """What a function must be to have this norm."""
    return "integrable" if norm == 1 else "square-integrable"


def _tail_norm(f: Expression, norm: int, end: int) -> arb:
    """Past `end` the bound on |f|^norm·φ falls at least as fast as it does at `end`."""
    x = arb(abs(end))
    tail = Interval(x, INFINITY) if end > 0 else Interval(-INFINITY, -x)
    factor, power, rate = _growth(f, tail, x)
    decay = x - norm * (power / x + 2 * rate * x)
    if not (factor.is_finite() and decay > 0):
        return INFINITY
    return factor * x**power * (rate * x * x).exp() * (ball_density(x) / decay).root(norm)


def _growth(f: Expression, tail: Interval, start: arb) -> Growth:
    """A bound on a tail where |x| ≥ start ≥ 1. Its power and rate are never negative."""
    zero = arb(0)
    if (bound := value_range(f, tail).magnitude).is_finite():
        return Growth(bound, zero, zero)
    if f.op == "polynomial":
        degree = f.polynomial.degree()
        terms = enumerate(f.polynomial.coeffs())
        return Growth(sum(abs(c) * start ** (k - degree) for k, c in terms), arb(degree), zero)
    args = Ranges(tail).branches(f) if f.op == "where" else f.args
    bounds = [_growth(arg, tail, start) for arg in args]
    factors, powers, rates = zip(*bounds, strict=True)
    u = bounds[0]
    match f.op:
        case "add" | "max" | "where":
            return Growth(sum(factors), powers[0].max(powers[-1]), rates[0].max(rates[-1]))
        case "mul":
            return Growth(math.prod(factors), sum(powers), sum(rates))
        case "floor":
            return u._replace(factor=u.factor + 1)
        case "power" if (exponent := value_range(args[1], tail).ball) > 0:
            return Growth(u.factor**exponent, u.power * exponent, u.rate * exponent)
        case "exp" if u.rate.is_zero() and u.power <= 2 and u.factor.is_finite():
            return Growth(arb(1), zero, u.factor * start ** (u.power - 2))
        case "log" if (least := value_range(args[0], tail).low) > 0:
            constant = abs(least.log()) + abs(u.factor.log()) + u.power  # as log|x| ≤ |x|
            return Growth(constant + u.rate, arb(1 if u.rate.is_zero() else 2), zero)
    return _UNKNOWN
