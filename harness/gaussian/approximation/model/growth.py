"""Proved bounds on how an expression grows or decays on a tail, where t = |x| ≥ start ≥ 3.

Intervals alone cannot show that x/(1 + x) is bounded. Here each part of an expression is an
interval times a *scale* t^p·exp(at + qt²), so that scales cancel in products and quotients.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from flint import arb, fmpq

from harness.formulas.expression import Expression, apply, variable
from harness.formulas.ranges import EVERYTHING, INFINITY, Interval, Ranges, around, value_range

_U, _V = variable("u"), variable("v")
_STEEPEST = 2**20


class Scale(NamedTuple):
    """t^p·exp(at + qt²). As tuples, scales compare by how fast they grow in the end."""

    q: fmpq = fmpq(0)
    a: fmpq = fmpq(0)
    p: fmpq = fmpq(0)

    def times(self, other: Scale, power: fmpq | int = 1) -> Scale:
        """self·other^power."""
        return Scale(*(mine + power * its for mine, its in zip(self, other, strict=True)))

    def above(self, other: Scale) -> Scale:
        """A scale that is at least both, for all t ≥ 1."""
        return Scale(*map(max, self, other))

    def at(self, t: arb) -> arb:
        return (self.q * t * t + self.a * t + self.p * t.log()).exp()

    def range(self, start: arb) -> Interval:
        """Its logarithm has the slope 2qt + a + p/t."""
        if self == CONSTANT:
            return around(arb(1))
        slope, first = 2 * self.q * start + self.a, around(self.at(start))
        steepest = slope + max(self.p, 0) / start
        if self.q <= 0 and steepest <= 0:
            return Interval(arb(0), first.high)
        if self.q < 0:  # the top of a parabola
            return around(arb(0), first.high * (steepest * steepest / (-4 * self.q)).exp())
        rises = self.q >= 0 and slope + min(self.p, 0) / start >= 0
        return Interval(first.low if rises else arb(0), INFINITY)


CONSTANT, LINEAR, QUADRATIC = (Scale(p=fmpq(k)) for k in range(3))


class Growth(NamedTuple):
    """The value lies in factor·scale(t)."""

    factor: Interval
    scale: Scale


_UNKNOWN = Growth(EVERYTHING, CONSTANT)


class Tail(Ranges):
    """The ranges and the growth of expressions beyond `end`. Each sharpens the other."""

    def __init__(self, end: int) -> None:
        self.side, self.start = (1 if end > 0 else -1), arb(abs(end))
        super().__init__(Interval(arb(end), INFINITY) if end > 0 else Interval(-INFINITY, arb(end)))
        self.growths: dict[Expression, Growth] = {}

    def growth(self, f: Expression) -> Growth:
        self.of(f)
        return self.growths[f]

    def against(self, growth: Growth, scale: Scale) -> Interval:
        """The factor of the same bound on another scale."""
        if growth.scale == scale:
            return growth.factor
        return _combined(_U * _V, growth.factor, growth.scale.times(scale, -1).range(self.start))

    def _computed(self, f: Expression) -> Interval:
        plain = super()._computed(f)
        growth = self._grown(f) if f.varies else Growth(plain, CONSTANT)
        scaled = self.against(growth, CONSTANT)
        values = Interval(max(plain.low, scaled.low), min(plain.high, scaled.high))
        decays = growth.scale < CONSTANT and scaled.magnitude.is_finite()
        is_constant = values.magnitude.is_finite() and not decays
        self.growths[f] = Growth(values, CONSTANT) if is_constant else growth
        return values

    def _grown(self, f: Expression) -> Growth:
        if f.op == "polynomial":
            terms = enumerate(f.polynomial.coeffs())
            return self._sum(*(_term(c * self.side**k, k) for k, c in terms if c))
        args = [self.growth(arg) for arg in (self.branches(f) if f.op == "where" else f.args)]
        u, v = args[0], args[-1]
        match f.op:
            case "add":
                return self._complement_of_erf(f) or self._sum(u, v)
            case "floor":
                return self._sum(u, Growth(around(arb(-1), arb(0)), CONSTANT))
            case "mul":
                return Growth(_combined(_U * _V, u.factor, v.factor), u.scale.times(v.scale))
            case "abs":
                return Growth(_combined(apply("abs", _U), u.factor), u.scale)
            case "max":
                factors, scale = self._aligned(u, v)
                return Growth(_combined(apply("max", _U, _V), *factors), scale)
            case "where":
                (first, second), scale = self._aligned(u, v)
                return Growth(around(*first, *second), scale)
            case "power" if (exponent := f.args[1].rational) is not None:
                base = u.factor if exponent.q == 1 else _combined(apply("abs", _U), u.factor)
                return Growth(_combined(_U**exponent, base), CONSTANT.times(u.scale, exponent))
            case "power" if self.of(f.args[0]).low >= 0:
                logarithm = self._log(f.args[0])
                factor = _combined(_U * _V, logarithm.factor, self.of(f.args[1]))
                return self._exp_at_most(Growth(factor, logarithm.scale))
            case "exp" if f.args[0].op == "polynomial" and f.args[0].polynomial.degree() <= 2:
                p = f.args[0].polynomial
                return Growth(around(arb(p[0]).exp()), Scale(p[2], self.side * p[1]))
            case "exp":
                return self._exp_at_most(u)
            case "log":
                return self._log(f.args[0])
        return _UNKNOWN

    def _aligned(self, *parts: Growth) -> tuple[list[Interval], Scale]:
        """The factors on one scale: the fastest, if it leads from the start."""
        scale = max(part.scale for part in parts)
        for part in parts:
            if not self.against(part, scale).magnitude.is_finite():
                scale = scale.above(part.scale)
        return [self.against(part, scale) for part in parts], scale

    def _sum(self, *terms: Growth) -> Growth:
        factors, scale = self._aligned(*terms)
        return Growth(around(*(sum(ends) for ends in zip(*factors, strict=True))), scale)

    def _complement_of_erf(self, f: Expression) -> Growth | None:
        """0 ≤ 1 + erf(u) ≤ exp(−u²) for u ≤ 0."""
        erf, one = sorted(f.args, key=lambda arg: arg.op != "erf")
        if erf.op != "erf" or one.integer != 1:
            return None
        slope = self.against(self.growth(erf.args[0]), LINEAR).high
        if not slope < -0.001:
            return None
        return Growth(around(arb(0), arb(1)), Scale(q=-(_rational_above(slope) ** 2)))

    def _exp_at_most(self, u: Growth) -> Growth:
        up_to_one = around(arb(0), arb(1))
        if (rate := self.against(u, LINEAR).high) < _STEEPEST:
            return Growth(up_to_one, Scale(a=_rational_above(rate)))
        if (rate := self.against(u, QUADRATIC).high) < _STEEPEST:
            return Growth(up_to_one, Scale(q=_rational_above(rate)))
        return _UNKNOWN

    def _log(self, u: Expression) -> Growth:
        """log(factor) + qt² + at + p·log t, where (log t)/t falls from the start."""
        factor, (q, a, p) = self.growth(u)
        if not (factor.high > 0 and factor.high.is_finite()):
            return _UNKNOWN
        logs = Growth(_combined(apply("log", _U), factor), CONSTANT)
        of_power = Growth(around(arb(0), p * self.start.log() / self.start), LINEAR)
        total, scale = self._sum(logs, of_power, _term(a, 1), *[_term(q, 2)] * (q != 0))
        if (least := self.of(u).low) > 0:
            floor = self.against(Growth(around(least.log()), CONSTANT), scale).low
            total = Interval(max(total.low, floor), total.high)
        return Growth(total, scale)


def _rational_above(rate: arb) -> fmpq:
    """A short one: the exact value of exp(−10⁹) would not fit in memory."""
    return fmpq(math.ceil(max(float(rate), -_STEEPEST) * 2**20) + 1, 2**20)


def _term(coefficient: fmpq, power: int) -> Growth:
    return Growth(around(arb(coefficient)), Scale(p=fmpq(power)))


def _combined(f: Expression, *intervals: Interval) -> Interval:
    return value_range(f, dict(zip("uv", intervals, strict=False)))
