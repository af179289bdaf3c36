"""The value of an expression at a point: a rational where that is cheap, or else an Arb ball.

A finite answer proves that the expression is defined there. A ball that is not finite says nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from flint import arb, ctx, fmpq, fmpz

from harness.formulas.expression import BINDERS, Expression, parts
from harness.formulas.integrals import enclose_integral
from harness.formulas.roots import real_roots

Value: TypeAlias = fmpq | arb
Point: TypeAlias = Mapping[str, Value | Expression]

PRECISIONS = (128, 512, 2048)
MOST_EXACT_BITS = 20_000
MOST_WORK = 400_000  # on the terms of sums and products, in operations at the lowest precision
_ALWAYS_ADDED = 40  # terms


class Undefined(ArithmeticError):
    """The expression certainly has no real value at the point."""


@dataclass
class Allowance:
    """Once it is spent, a long sum has no value."""

    left: float = MOST_WORK


def value(f: Expression, point: Point, allowance: Allowance | None = None) -> Value:
    """At the current precision. A ball in the point stands for each of its numbers."""
    return _Evaluation(point, allowance or Allowance()).of(f)


def sign(f: Expression, point: Point, allowance: Allowance | None = None) -> int | None:
    """−1, 0 or 1, or None if no precision shows it."""
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            if (found := sign_of(value(f, point, allowance))) is not None:
                return found
    return None


def sign_of(x: Value) -> int | None:
    if not is_finite(x):
        return None
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def is_finite(x: Value) -> bool:
    return isinstance(x, fmpq) or x.is_finite()


def power(u: Value, v: Value) -> Value:
    if not (is_finite(u) and is_finite(v)):
        return arb.nan()
    if u == 0 and (sign := sign_of(v)) is not None:
        if sign < 0:
            raise Undefined("a division by zero")
        return fmpq(1 - sign)
    if (n := _whole(v)) is not None:
        if isinstance(u, fmpq) and u.height_bits() * abs(n) <= MOST_EXACT_BITS:
            return u**n
        u = arb(u)
        if n >= 0 and u.contains(0):  # where Arb's own power is NaN
            return arb(0, u.abs_upper() ** n) if n else fmpq(1)
        return u**n
    if u < 0 and (isinstance(v, fmpq) or not v.contains_integer()):
        raise Undefined("a root of a negative number")
    if isinstance(u, fmpq) and isinstance(v, fmpq) and v.q <= max(u.height_bits(), 2):
        exact = fmpq(u.p.root(int(v.q)), u.q.root(int(v.q)))
        if exact ** int(v.q) == u:
            return power(exact, fmpq(v.p))
    return arb(u) ** arb(v) if u > 0 else arb.nan()


def _whole(x: Value) -> int | None:
    if isinstance(x, fmpq):
        return int(x.p) if x.q == 1 else None
    return int(x.unique_fmpz()) if x.is_integer() and abs(x) < 2**64 else None


def _tidy(x: Value) -> Value:
    """A ball for a rational that has grown long, and a rational for Arb's exact 0 and 1."""
    if isinstance(x, fmpq):
        return x if x.height_bits() <= MOST_EXACT_BITS else arb(x)
    return fmpq(_whole(x)) if x.is_exact() and _whole(x) is not None else x


def _floor(u: Value) -> Value:
    return fmpq(u.floor()) if isinstance(u, fmpq) else u.floor()


def _function(op: str, u: Value) -> Value:
    if (op == "log" and u <= 0) or (op == "asin" and abs(u) > 1):
        raise Undefined(f"{op} is taken outside its domain")
    if op == "rgamma" and (n := _whole(u)) is not None and n * n.bit_length() < MOST_EXACT_BITS:
        return fmpq(1, fmpz.fac_ui(n - 1)) if n > 0 else fmpq(0)
    return getattr(arb(u), op)()


class _Evaluation:
    def __init__(self, point: Point, allowance: Allowance, is_nested: bool = False) -> None:
        self.point, self.allowance, self.is_nested = point, allowance, is_nested
        self.known: dict[Expression, Value] = {}

    def of(self, f: Expression) -> Value:
        if f not in self.known:
            self.known[f] = _tidy(self._computed(f))
        return self.known[f]

    def _variable(self, name: str) -> Value:
        given = self.point[name]
        return value(given, {}) if isinstance(given, Expression) else given

    def _computed(self, f: Expression) -> Value:
        match f.op:
            case "polynomial":
                x, total = self._variable(f.name) if f.name else None, fmpq(0)
                for k, coefficient in enumerate(reversed(f.polynomial.coeffs())):
                    total = _tidy(total * x + coefficient) if k else coefficient
                return total
            case "pi":
                return arb.pi()
            case "undefined":
                raise Undefined("no case applies")
            case "root":
                return real_roots(f.polynomial)[f.args[0].integer or 0]
            case "where":
                test = self.of(f.args[0])
                if is_finite(test) and (test > 0 or test <= 0):
                    return self.of(f.args[1 if test > 0 else 2])
                return arb.nan()
            case "sum" | "prod":
                return self._over_range(f)
            case "integral":
                fixed = {name: arb(self._variable(name)) for name in f.variables - {f.name}}
                low, high = (arb(self.of(end)) for end in f.args[1:])
                return enclose_integral(f.args[0], f.name, low, high, fixed)
        args = [self.of(arg) for arg in f.args]
        if f.op == "opaque" or not all(map(is_finite, args)):
            return arb.nan()
        match f.op, args:
            case "add", [u, v]:
                return u + v
            case "mul", [u, v]:
                return u * v
            case "power", [u, v]:
                return power(u, v)
            case "max", [u, v]:
                return u if u >= v else v if v >= u else arb(u).max(arb(v))
            case "abs", [u]:
                return abs(u)
            case "floor", [u]:
                return _floor(u)
            case "special", _:
                return getattr(arb, f.name)(*map(arb, args))
        return _function(f.op, *args)

    def _over_range(self, f: Expression) -> Value:
        term, *ends = f.args
        bounds = [self.of(end) for end in ends]
        if any(isinstance(end, fmpq) and end.q != 1 for end in bounds):
            raise Undefined(f"an end of a {f.op} is not an integer")
        low, high = map(_whole, bounds)
        if low is None or high is None:
            return arb.nan()
        count, totals = max(0, high - low + 1), [fmpq(f.op == "prod")]
        work = count * term.size * (1 + ctx.prec // 512)
        if work > MOST_WORK:
            return arb.nan()
        if term.variables <= {f.name} and not any(part.op in BINDERS for part in parts(term)):
            totals = _running_totals(f.op, term, low, ctx.prec)
        elif count > _ALWAYS_ADDED or self.is_nested:
            if work > self.allowance.left:
                return arb.nan()
            self.allowance.left -= work
        for k in range(low + len(totals) - 1, high + 1):
            each = _Evaluation({**self.point, f.name: fmpq(k)}, self.allowance, True).of(term)
            totals.append(_tidy(totals[-1] + each if f.op == "sum" else totals[-1] * each))
        return totals[count]


@lru_cache(maxsize=16)
def _running_totals(op: str, term: Expression, low: int, precision: int) -> list[Value]:
    """Shared and extended, so that trying n = 1, 2, 3, … in a sum to n takes linear time."""
    return [fmpq(op == "prod")]
