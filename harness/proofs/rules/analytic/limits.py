"""Finite limits at an end of a span, from leading terms."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from harness.formulas.derivatives import NoDerivative, derivative
from harness.formulas.expression import (
    ONE,
    PI,
    ZERO,
    Expression,
    apply,
    number,
    substituted,
    variable,
)
from harness.proofs.certificate import Rejected, require
from harness.proofs.rules.analytic.normal_form import USUAL_WORK, normal_form
from harness.proofs.rules.analytic.regions import INWARD, Region, Span
from harness.proofs.rules.analytic.signs import NEGATIVE, POSITIVE, sign_of, signs_on

_NEAR = number(fmpq(1, 2**40))
_MOST_DERIVATIVES = 4
_MOST_DIFFERENTIATED_SIZE = 150


class Leading(NamedTuple):
    """(c + o(1))·exp(p(T))·Tᵃ·(log T)ᵇ as T = 1/t → ∞, with p(0) = 0. c may be zero."""

    c: Expression
    p: fmpq_poly = fmpq_poly()
    a: fmpq = fmpq(0)
    b: fmpq = fmpq(0)

    def compared(self, other: "Leading") -> int:
        """1 if this scale is the larger, −1 if the smaller, 0 if they are the same."""
        gap = self.p - other.p
        return sign_of(gap[max(gap.degree(), 0)] or self.a - other.a or self.b - other.b)

    @property
    def growth(self) -> int:
        return self.compared(Leading(ONE))

    @property
    def limit(self) -> Expression:
        require(self.growth <= 0, "the limit is finite")
        return ZERO if self.growth else self.c


@lru_cache(maxsize=256)
def limit(goal: Region, name: str, side: int) -> Expression:
    """At each value of the other variables for which the expression is defined near the end."""
    end, t = goal.span(name).ends[side], variable(name)
    position = -INWARD[side] / t if end is None else end + t * INWARD[side]
    near = goal.at(name, position, Span(name, (ZERO, _NEAR)))
    form, approach = normal_form(near), _Approach(near, name)
    for depth in (0, _MOST_DERIVATIVES):
        for f in (form.expression, near.expression):  # the first has 1/exp(u) for exp(−u)
            with suppress(Rejected):
                return approach.of(f, depth).limit
        # f = c·log exp(f/c), in which logarithms that diverge apart become one quotient.
        logs = [c for c, m in form.ring.terms(form.value) if form.ring.expression(m).op == "log"]
        for c in logs[:1]:
            with suppress(Rejected):
                merged = approach.simplified(near, apply("exp", form.expression / c))
                return approach.of(apply("log", merged), depth).limit * c
    raise Rejected("the limit is known")


class _Approach:
    """As the variable t falls to zero. `depth` is how often l'Hôpital's rule may still be used."""

    def __init__(self, near: Region, name: str) -> None:
        self.near, self.name, self.work = near, name, 0.0
        self.known: dict[tuple[Expression, int], Leading] = {}

    def simplified(self, goal: Region, f: Expression) -> Expression:
        self.work += 30
        require(self.work < USUAL_WORK, "the limit is simple")
        if f.op == "polynomial":
            return f
        form = normal_form(goal.about(f, "="))
        self.work += form.work
        return form.expression

    def of(self, f: Expression, depth: int) -> Leading:
        if (f, depth) not in self.known:
            found = self._computed(f, depth)
            found = found._replace(c=self.simplified(self.near, found.c))
            if depth and found.c is ZERO and not found.growth:
                found = self._by_derivative(f, depth) or found
            self.known[f, depth] = found
        return self.known[f, depth]

    def _by_derivative(self, f: Expression, depth: int) -> Leading | None:
        """If f → 0 and f′ = (c + o(1))·t⁻ᵃ with a < 1, then f = (c/(1 − a) + o(1))·t¹⁻ᵃ."""
        if f.size <= _MOST_DIFFERENTIATED_SIZE:
            with suppress(Rejected, NoDerivative):
                slope = self.of(derivative(f, self.name), depth - 1)
                if slope.p.is_zero() and slope.b == 0 and slope.a < 1:
                    return Leading(slope.c / (1 - slope.a), a=slope.a - 1)
        return None

    def _sign(self, c: Expression) -> int:
        signs = signs_on(self.near).of(c)
        require(signs in (POSITIVE, NEGATIVE), "a leading coefficient has a sign")
        return min(signs)

    def _computed(self, f: Expression, depth: int) -> Leading:
        if self.name not in f.variables:
            return Leading(f)
        if f.op == "polynomial":
            k, c = next((k, c) for k, c in enumerate(f.polynomial.coeffs()) if c)
            return Leading(number(c), a=fmpq(-k))
        known = ("add", "mul", "power", "exp", "log", "sin", "cos", "atan", "asin", "erf")
        require(f.op in known, f"{f.op} has a limit")
        u, v = self.of(f.args[0], depth), self.of(f.args[-1], depth)
        match f.op:
            case "add":
                order = u.compared(v)
                return u if order > 0 else v if order < 0 else u._replace(c=u.c + v.c)
            case "mul":
                return Leading(u.c * v.c, u.p + v.p, u.a + v.a, u.b + v.b)
            case "power":
                require(f.args[1].rational, "the exponent is a rational other than 0")
                r = fmpq(f.args[1].rational)
                require(r > 0 or self._sign(u.c) > 0 or r.q == 1, "the base is positive")
                return Leading(u.c**r, u.p * r, u.a * r, u.b * r)
            case "log":
                return self._logarithm(u)
        if u.growth <= 0:
            return Leading(apply(f.op, u.limit))
        if f.op == "exp":
            return self._exponential(f.args[0], u)
        if f.op in ("atan", "erf"):
            return Leading((PI / 2 if f.op == "atan" else ONE) * self._sign(u.c))
        return Leading(ZERO, b=fmpq(1))  # what is bounded is o(log T)

    def _logarithm(self, u: Leading) -> Leading:
        require(self._sign(u.c) > 0, "the argument is positive")
        if not u.growth:
            return Leading(apply("log", u.c))
        if not u.p.is_zero():
            return Leading(number(u.p[u.p.degree()]), a=fmpq(u.p.degree()))
        require(u.a != 0, "the scale has a power")
        return Leading(number(u.a), b=fmpq(1))

    def _exponential(self, argument: Expression, u: Leading) -> Leading:
        inverted = substituted(argument, {self.name: 1 / variable(self.name)})
        far = self.near.within(Span(self.name, (1 / _NEAR, None)))
        p = self.simplified(far, inverted)
        if p.op == "polynomial" and p.name == self.name:
            constant = p.polynomial[0]
            return Leading(apply("exp", number(constant)), p.polynomial - constant)
        require(self._sign(u.c) < 0, "the exponent falls")
        beats_powers = u.compared(Leading(ONE, b=fmpq(1))) > 0
        return Leading(ZERO, a=fmpq(-100 if beats_powers else 0))
