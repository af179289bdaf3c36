"""Shows that a constant is exactly zero, by a bound on how small it could otherwise be.

An algebraic number is α/β for algebraic integers whose conjugates are at most U and L in size, in a
field of degree at most D. If α ≠ 0, the product of its conjugates is at least 1, and so
|α/β| ≥ 1/(U^(D−1)·L). This is Liouville's argument, and Arb decides the comparison.

It covers rationals, radicals, roots of polynomials and the sines and cosines of angles. An angle is
a rational combination of π and of atan and asin of such numbers, so e^(i·angle) is algebraic.
It also covers an angle itself, and a rational combination of logarithms.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from flint import arb, ctx, fmpq

from harness.formulas.balls import PRECISIONS, Undefined, is_finite, value
from harness.formulas.expression import (
    PI,
    ZERO,
    Expression,
    TooLarge,
    operands,
    rewritten,
    written_out,
)

MOST_BITS = 300_000
_MOST_TERMS = 200  # of a sum that is written out
_MOST_ORDER = 10_000  # of a root of unity
_SPARE_BITS = 16  # for the rounding of the bounds, and for the step from eᶻ − 1 to z
_ANGLES, _LOGARITHMS = ("pi", "atan", "asin"), ("log",)


class _NotAlgebraic(Exception):
    pass


@dataclass(frozen=True)
class _Size:
    """The binary logarithms of U and L."""

    upper: float = 0
    lower: float = 0

    def __add__(self, other: "_Size") -> "_Size":
        upper = max(self.upper + other.lower, other.upper + self.lower) + 1
        return _Size(upper, self.lower + other.lower)

    def __mul__(self, other: "_Size") -> "_Size":
        return _Size(self.upper + other.upper, self.lower + other.lower)

    def __pow__(self, exponent: fmpq | int) -> "_Size":
        """The k-th root of α/β is that of α·β^(k−1), over β."""
        p, k = int(exponent.numerator), int(exponent.denominator)
        upper = (self.upper + (k - 1) * self.lower) / k
        return _Size(p * upper, p * self.lower) if p > 0 else _Size(-p * self.lower, -p * upper)


_UNIT, _HALF = _Size(), _Size(0, 1)


class _Field:
    """Grows to hold each number whose size is asked for."""

    def __init__(self) -> None:
        self.degrees: dict[object, int] = {}  # of its generators
        self.order = 1  # of its roots of unity

    def bits(self, size: _Size) -> float:
        """No number of this size but zero is below 2^−bits."""
        totient = sum(math.gcd(k, self.order) == 1 for k in range(self.order))
        return (totient * math.prod(self.degrees.values()) - 1) * size.upper + size.lower

    def _adjoin(self, generator: object, degree: int) -> None:
        self.degrees[generator] = math.lcm(self.degrees.get(generator, 1), degree)

    def size(self, f: Expression) -> _Size:
        if f.rational is not None:
            return _Size(math.log2(max(abs(int(f.rational.p)), 1)), math.log2(int(f.rational.q)))
        match f.op, f.args:
            case "add", (u, v):
                return self.size(u) + self.size(v)
            case "mul", (u, v):
                return _UNIT if ZERO in operands("mul", f) else self.size(u) * self.size(v)
            case "abs", (u,):
                return self.size(u)
            case "power", (u, v) if v.rational is not None:
                self._adjoin(u, int(v.rational.q))
                return self.size(u) ** v.rational
            case "root", _:  # by Cauchy's bound
                sizes = [abs(int(c)) for c in f.polynomial.numer().coeffs()]
                self._adjoin(f, len(sizes) - 1)
                return _Size(math.log2(2 * max(sizes)), math.log2(sizes[-1]))
            case "exp", (u,):
                return self.exponential(u, _LOGARITHMS)
            case "sin" | "cos", (u,):
                turn = self.exponential(u, _ANGLES)
                return (turn + turn**-1) * _HALF
        raise _NotAlgebraic

    def exponential(self, f: Expression, kinds: tuple[str, ...]) -> _Size:
        """Of e^(i·f) for an angle, or of e^f for a combination of logarithms."""
        factors = (self._factor(atom, share, kinds) for atom, share in _terms(f, fmpq(1)))
        return reduce(_Size.__mul__, factors, _UNIT)

    def _factor(self, atom: Expression, share: fmpq, kinds: tuple[str, ...]) -> _Size:
        if atom.op not in kinds:
            raise _NotAlgebraic
        if atom.op != "log":
            self.order = math.lcm(self.order, 4, 2 * int(share.q) if atom is PI else 1)
        if self.order > _MOST_ORDER:
            raise _NotAlgebraic
        if atom is PI:
            return _UNIT
        [u] = atom.args
        base = self.size(u)
        if atom.op == "atan":  # e^(2i·atan u) = (1 + iu)/(1 − iu)
            base, share = (_UNIT + base) * (_UNIT + base) ** -1, share / 2
        elif atom.op == "asin":  # e^(i·asin u) = √(1 − u²) + iu
            base += self.size((1 - u**2) ** fmpq(1, 2))
        self._adjoin((atom, "exponential"), int(share.q))
        return base**share


def _terms(f: Expression, share: fmpq) -> Iterator[tuple[Expression, fmpq]]:
    """f as a combination with rational coefficients."""
    others = [part for part in operands("mul", f) if part.rational is None]
    if f.op == "add":
        yield from (term for arg in f.args for term in _terms(arg, share))
    elif f.op == "mul" and len(others) == 1:
        rationals = (part.rational for part in operands("mul", f) if part.rational is not None)
        yield from _terms(others[0], math.prod(rationals, start=share))
    elif share and f is not ZERO:
        yield f, share


def is_zero(f: Expression) -> bool:
    """True only if the constant f is defined, and is exactly zero."""
    try:
        f = rewritten(f, lambda part: written_out(part, _MOST_TERMS))
        field, kinds = _Field(), {atom.op for atom, _ in _terms(f, fmpq(1))}
        if family := next((k for k in (_ANGLES, _LOGARITHMS) if kinds <= set(k)), None):
            bits = field.bits(field.exponential(f, family) + _UNIT) + _SPARE_BITS
        else:
            bits = field.bits(field.size(f)) + _SPARE_BITS
        if bits > MOST_BITS:
            return False
        for precision in (PRECISIONS[0], 2 * int(bits) + PRECISIONS[1]):
            with ctx.workprec(precision):
                if not is_finite(x := value(f, {})) or not arb(x).contains(0):
                    return False
        return bool(abs(arb(x)) < arb(2) ** -math.ceil(bits))
    except (_NotAlgebraic, Undefined, TooLarge, OverflowError):
        return False
