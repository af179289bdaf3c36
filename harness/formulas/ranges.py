"""Proved bounds on the values of an expression over an interval, which may be unbounded.

Intervals are kept by their two ends. A ball could not hold [1, ∞), nor show that exp(u) > 0
when u ranges widely.
"""

from collections.abc import Callable
from typing import NamedTuple

from flint import arb, arb_poly

from harness.formulas.expression import Expression

INFINITY = arb.pos_inf()


class Interval(NamedTuple):
    """A closed interval with exact ends, possibly infinite."""

    low: arb
    high: arb

    @property
    def ball(self) -> arb:
        return self.low.union(self.high)

    @property
    def magnitude(self) -> arb:
        return max(self.high, self.low.neg(exact=True))

    @property
    def middle(self) -> arb:
        return ((self.low + self.high) / 2).mid()

    @property
    def halves(self) -> tuple["Interval", "Interval"]:
        return Interval(self.low, self.middle), Interval(self.middle, self.high)


EVERYTHING = Interval(-INFINITY, INFINITY)


class NotRealError(ValueError):
    """A logarithm or a root of a number that is surely negative."""


def around(first: arb, *others: arb) -> Interval:
    """The least interval that holds the balls."""
    low, high = first.lower(), first.upper()
    for ball in others:
        if ball.is_nan():
            return EVERYTHING
        low, high = min(low, ball.lower()), max(high, ball.upper())
    return EVERYTHING if first.is_nan() else Interval(low, high)


def value_at(f: Expression, x: arb) -> arb:
    """A ball around f(x)."""
    return value_range(f, Interval(x, x)).ball


def value_range(f: Expression, domain: Interval) -> Interval:
    """An interval that holds f(x) for every x in the domain at which f is defined."""
    if f.op == "polynomial":
        return _polynomial_range(arb_poly(f.polynomial), domain)
    if f.op == "where":
        ways = [value_range(way, domain) for way in branches(f, domain)]
        return Interval(min(ways[0].low, ways[-1].low), max(ways[0].high, ways[-1].high))
    if not f.args:
        return around(arb.pi() if f.op == "pi" else arb(0))
    u, v = value_range(f.args[0], domain), EVERYTHING
    if len(f.args) == 2:
        v = value_range(f.args[1], domain)
    match f.op:
        case "add":
            return around(u.low + v.low, u.high + v.high)
        case "mul":
            return _product(u, v)
        case "max":
            return Interval(max(u.low, v.low), max(u.high, v.high))
        case "power" if (n := f.args[1].integer) is not None:
            return _integer_power(u, n)
        case "power":
            return _exp(_product(_log(u), v))
        case "exp":
            return _exp(u)
        case "log":
            return _log(u)
        case "floor":
            return _increasing(arb.floor, u, EVERYTHING)
        case "atan":
            return _increasing(arb.atan, u, Interval(arb(-2), arb(2)))
        case "erf":
            return _increasing(arb.erf, u, Interval(arb(-1), arb(1)))
    wave = around(u.ball.sin() if f.op == "sin" else u.ball.cos())
    return Interval(max(wave.low, arb(-1)), min(wave.high, arb(1)))


def branches(choice: Expression, domain: Interval) -> tuple[Expression, ...]:
    """The branches of a `where` that may be taken somewhere in the domain."""
    selector, positive, otherwise = choice.args
    low, high = value_range(selector, domain)
    return (positive,) if low > 0 else (otherwise,) if high <= 0 else (positive, otherwise)


def _polynomial_range(p: arb_poly, domain: Interval) -> Interval:
    if p.degree() < 1:
        return around(p[0])
    if p.degree() == 1:
        return around(p[0] + p[1] * domain.low, p[0] + p[1] * domain.high)
    if domain.high - domain.low < 1:  # centred, it is sharp near multiple roots
        p, domain = p(arb_poly([domain.middle, 1])), around(domain.ball - domain.middle)
    value = around(p[p.degree()])
    for coefficient in reversed(p.coeffs()[:-1]):
        value = _product(value, domain)
        value = around(value.low + coefficient, value.high + coefficient)
    return value


def _product(u: Interval, v: Interval) -> Interval:
    # An infinite end is a limit, not a value, so its product with zero is zero.
    return around(*(arb(0) if a.is_zero() or b.is_zero() else a * b for a in u for b in v))


def _increasing(function: Callable[[arb], arb], u: Interval, limits: Interval) -> Interval:
    low = around(function(u.low)).low if u.low.is_finite() else limits.low
    high = around(function(u.high)).high if u.high.is_finite() else limits.high
    return Interval(max(low, limits.low), min(high, limits.high))


def _exp(u: Interval) -> Interval:
    return _increasing(arb.exp, u, Interval(arb(0), INFINITY))


def _log(u: Interval) -> Interval:
    if u.high < 0:
        raise NotRealError("the function is not real: it takes a root or logarithm of a negative")
    # Any finite number bounds log 0 from above; a very low one keeps 0^a sharp.
    return _increasing(arb.log, Interval(u.low, max(u.high, arb((1, -(2**20))))), EVERYTHING)


def _integer_power(u: Interval, n: int) -> Interval:
    if n < 0:
        if u.low <= 0 <= u.high:
            return EVERYTHING
        u, n = around(*(1 / end if end.is_finite() else arb(0) for end in u)), -n
    if n % 2 == 0:
        u = Interval(max(u.low, u.high.neg(exact=True), arb(0)), u.magnitude)
    return around(*(end**n if end.is_finite() else end for end in u)) if n else around(arb(1))
