"""Proved bounds on the values of an expression over a box, which may be unbounded.

Intervals are kept by their two ends. A ball could not hold [1, ∞), nor show that exp(u) > 0
when u ranges widely.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from flint import arb, arb_poly

from harness.formulas.expression import BINDERS, Expression, number
from harness.formulas.roots import real_roots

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
_UNIT = Interval(arb(-1), arb(1))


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


# An interval for each variable, or one for the only variable.
Box = Mapping[str, Interval] | Interval


def value_at(f: Expression, x: arb) -> arb:
    """A ball that holds f(x), if f is defined there."""
    return value_range(f, Interval(x, x)).ball


def value_range(f: Expression, box: Box) -> Interval:
    """An interval that holds the value of f at every point of the box at which f is defined."""
    return Ranges(box).of(f)


class Ranges:
    """The ranges of several expressions over one box, each part computed once."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.known: dict[Expression, Interval] = {}

    def of(self, f: Expression) -> Interval:
        if f not in self.known:
            self.known[f] = self._computed(f)
        return self.known[f]

    def branches(self, choice: Expression) -> tuple[Expression, ...]:
        """The branches of a `where` that may be taken somewhere in the box."""
        selector, positive, otherwise = choice.args
        low, high = self.of(selector)
        return (positive,) if low > 0 else (otherwise,) if high <= 0 else (positive, otherwise)

    def inside(self, binder: Expression) -> "Ranges":
        """For the term of a sum, a product or an integral."""
        low, high = map(self.of, binder.args[1:])
        outer = {name: self._variable(name) for name in binder.variables}
        first = min(low.low, high.low) if binder.op == "integral" else low.low
        last = max(low.high if binder.op == "integral" else low.low, high.high)
        return Ranges({**outer, binder.name: Interval(first, last)})

    def _variable(self, name: str) -> Interval:
        return self.box if isinstance(self.box, Interval) else self.box.get(name, EVERYTHING)

    def _computed(self, f: Expression) -> Interval:
        match f.op:
            case "polynomial" if not f.name:
                return around(arb(f.polynomial[0]))
            case "polynomial":
                return _polynomial_range(arb_poly(f.polynomial), self._variable(f.name))
            case "pi" | "undefined":
                return around(arb.pi() if f.op == "pi" else arb(0))
            case "root":
                return around(real_roots(f.polynomial)[f.args[0].integer or 0])
            case "where":
                ways = [self.of(way) for way in self.branches(f)]
                return Interval(min(ways[0].low, ways[-1].low), max(ways[0].high, ways[-1].high))
            case "sum" | "prod" | "integral":
                return self._over_range(f)
            case "special":
                return around(getattr(arb, f.name)(*(self.of(arg).ball for arg in f.args)))
            case "opaque":
                return EVERYTHING
        u, v = self.of(f.args[0]), self.of(f.args[-1])
        match f.op:
            case "add":
                return around(u.low + v.low, u.high + v.high)
            case "mul":
                return _product(u, v)
            case "abs":
                return _absolute(u)
            case "max":
                return Interval(max(u.low, v.low), max(u.high, v.high))
            case "power" if (n := f.args[1].integer) is not None:
                return _integer_power(u, n)
            case "power":
                return _power(u, v)
            case "exp":
                return _exp(u)
            case "log":
                return _log(u)
            case "floor":
                return _increasing(arb.floor, u, EVERYTHING)
            case "atan":
                return _increasing(arb.atan, u, _quarter_turns())
            case "asin":
                ends = (min(max(end, _UNIT.low), _UNIT.high) for end in u)
                return _increasing(arb.asin, Interval(*ends), _quarter_turns())
            case "erf":
                return _increasing(arb.erf, u, _UNIT)
            case "rgamma":
                return _reciprocal_gamma(u)
        return _wave(u, int(f.op == "cos"))

    def _over_range(self, f: Expression) -> Interval:
        length = self.of(f.args[2] - f.args[1] + int(f.op != "integral"))
        if f.op != "integral":
            length = Interval(*(max(end, arb(0)) for end in length))
        if length.magnitude.is_zero():
            return around(arb(f.op == "prod"))
        term = self.inside(f).of(f.args[0])
        return (
            _power(term, length)
            if f.op == "prod" and term.low >= 0
            else (EVERYTHING if f.op == "prod" else _product(term, length))
        )


def resolved(f: Expression, box: Box) -> Expression:
    """f without the switches that stay put on the box. It equals f wherever f is defined there."""
    ranges = Ranges(box)

    @cache
    def visit(node: Expression) -> Expression:
        if not node.switches or node.op in BINDERS:
            return node
        if node.op == "where" and len(ways := ranges.branches(node)) == 1:
            return visit(ways[0])
        if node.op in ("abs", "max"):
            u, v = node.args if node.op == "max" else (node.args[0], -node.args[0])
            low, high = ranges.of(u - v if node.op == "max" else u)
            if low >= 0 or high <= 0:
                return visit(u if low >= 0 else v)
        if node.op == "floor" and (level := ranges.of(node)).low == level.high:
            return number(level.low.fmpq())
        return node.with_args([visit(arg) for arg in node.args])

    return visit(f)


def is_defined(f: Expression, box: Box) -> bool:
    """Whether intervals show that f is defined on the whole box, given whole ends for its sums."""

    def holds(node: Expression, ranges: Ranges) -> bool:
        if node.op == "where":
            return all(holds(part, ranges) for part in (node.args[0], *ranges.branches(node)))
        if node.op in BINDERS:
            ends = all(holds(end, ranges) for end in node.args[1:])
            bounded = node.op != "integral" or ranges.of(node).magnitude.is_finite()
            return ends and holds(node.args[0], ranges.inside(node)) and bounded
        if node.op in ("undefined", "opaque") or not all(holds(a, ranges) for a in node.args):
            return False
        if node.op in ("log", "asin", "special"):
            u = ranges.of(node if node.op == "special" else node.args[0])
            return {"log": u.low > 0, "asin": u.magnitude <= 1}.get(node.op, u.ball.is_finite())
        if node.op == "power":
            u, v = map(ranges.of, node.args)
            whole = node.args[1].integer is not None
            return u.low > 0 or (v.low >= 0 and (whole or u.low >= 0)) or (whole and u.high < 0)
        return True

    return holds(f, Ranges(box))


def _polynomial_range(p: arb_poly, domain: Interval) -> Interval:
    if p.degree() < 1:
        return around(p[0])
    if p.degree() == 1:
        return around(p[0] + p[1] * domain.low, p[0] + p[1] * domain.high)
    if p.degree() % 2 == 0 and all(c.is_zero() for c in p.coeffs()[1::2]):  # a function of x²
        return _polynomial_range(arb_poly(p.coeffs()[::2]), _integer_power(domain, 2))
    if domain.high - domain.low < 1:  # centred, it is sharp near multiple roots
        p, domain = p(arb_poly([domain.middle, 1])), around(domain.ball - domain.middle)
    value = around(p[p.degree()])
    for coefficient in reversed(p.coeffs()[:-1]):
        value = _product(value, domain)
        value = around(value.low + coefficient, value.high + coefficient)
    return value


def _product(u: Interval, v: Interval) -> Interval:
    if u.low > 0 and v.low > 0:
        return around(u.low * v.low, u.high * v.high)
    # An infinite end is a limit, not a value, so its product with zero is zero.
    return around(*(arb(0) if a.is_zero() or b.is_zero() else a * b for a in u for b in v))


def _increasing(function: Callable[[arb], arb], u: Interval, limits: Interval) -> Interval:
    low = around(function(u.low)).low if u.low.is_finite() else limits.low
    high = around(function(u.high)).high if u.high.is_finite() else limits.high
    return Interval(max(low, limits.low), min(high, limits.high))


def _wave(u: Interval, which: int) -> Interval:
    """The sine (0) or the cosine (1). Each is monotone where the other is not zero."""
    both = u.ball.sin_cos()
    if both[1 - which].contains(0):
        values = around(both[which])
    else:
        values = around(u.low.sin_cos()[which], u.high.sin_cos()[which])
    return Interval(max(values.low, _UNIT.low), min(values.high, _UNIT.high))


def _exp(u: Interval) -> Interval:
    return _increasing(arb.exp, u, Interval(arb(0), INFINITY))


def _log(u: Interval) -> Interval:
    if u.high < 0:
        raise NotRealError("the function is not real: it takes a root or logarithm of a negative")
    # Any finite number bounds log 0 from above; a very low one keeps 0^a sharp.
    return _increasing(arb.log, Interval(u.low, max(u.high, arb((1, -(2**20))))), EVERYTHING)


def _power(u: Interval, v: Interval) -> Interval:
    if u.low < 0 and v.ball.contains_integer():  # a negative base has whole powers
        size = _exp(_product(_log(_absolute(u)), v)).high
        return Interval(size.neg(exact=True), size)
    values = _exp(_product(_log(u), v))
    return Interval(arb(0), values.high) if u.low <= 0 else values


def _absolute(u: Interval) -> Interval:
    return Interval(max(u.low, u.high.neg(exact=True), arb(0)), u.magnitude)


def _reciprocal(u: Interval) -> Interval:
    if u.low < 0 < u.high or u.magnitude.is_zero():
        return EVERYTHING
    pole = INFINITY if u.high > 0 else -INFINITY
    return around(*(pole if x.is_zero() else 1 / x if x.is_finite() else arb(0) for x in u))


def _quarter_turns() -> Interval:
    return around(-arb.pi() / 2, arb.pi() / 2)


def _reciprocal_gamma(u: Interval) -> Interval:
    """On x ≥ 0 it rises to one peak, below 1.13 at x ≈ 1.46, and then falls to 0."""
    if u.low < 0:
        return around(u.ball.rgamma())
    peak = [arb(1.13)] if u.low < 1.47 and u.high > 1.46 else []
    values = around(*(end.rgamma() if end.is_finite() else arb(0) for end in u), *peak)
    return Interval(max(values.low, arb(0)), values.high)


def _integer_power(u: Interval, n: int) -> Interval:
    if n < 0:
        u, n = _reciprocal(_absolute(u) if n % 2 == 0 else u), -n
    if n % 2 == 0:
        u = _absolute(u)
    return around(*(end**n if end.is_finite() else end for end in u)) if n else around(arb(1))
