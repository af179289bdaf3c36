"""Exact numbers that are short to write, and how they are written."""

import decimal
import math
import re
from collections.abc import Iterator
from fractions import Fraction

from flint import arb, fmpq

from harness.formulas.balls import Value
from harness.formulas.expression import PI, E, Expression, apply, number, polynomial, root
from harness.formulas.printing import printed
from harness.formulas.reader import read
from harness.formulas.roots import simplest_between

_WIDE = decimal.Context(prec=10_000, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
_LONGEST = 24  # characters of an exact value; a longer one is shown rounded
_MOST_BITS = 3000


def short_number(x: float, tolerance: float) -> fmpq:
    """The fraction or decimal within the tolerance that takes the fewest characters."""
    low, high = (fmpq(*end.as_integer_ratio()) for end in (x - tolerance, x + tolerance))
    fraction = simplest_between(low, high)
    if fraction.height_bits() < 7 or not tolerance:
        return fraction
    places = -math.floor(math.log10(tolerance)) - 1
    decimals = (
        fmpq(round(Fraction(x) * Fraction(10) ** k)) / fmpq(10) ** k for k in (places, places + 1)
    )
    return min(
        (*(d for d in decimals if low <= d <= high), fraction), key=lambda q: len(written(q))
    )


def named_numbers(x: float) -> Iterator[Expression]:
    """Multiples of π, powers of e, roots and logarithms that x is close to."""
    if not 1e-3 < abs(x) < 100:
        return
    sign = 1 if x > 0 else -1
    forms = [
        (x / math.pi, lambda q: PI * q),
        (x * x, lambda q: number(q) ** fmpq(1, 2) * sign),
        (math.log(abs(x)), lambda q: E**q * sign),
        (math.exp(x), lambda q: apply("log", number(q))),
    ]
    for inner, build in forms:
        q = short_number(inner, abs(inner) * 1e-5)
        if q and q.height_bits() <= 5:
            yield build(q)


def written(x: Value | Expression) -> str:
    """Exactly, as the reader would take it, if that is short. A ball is given to 17 digits."""
    if isinstance(x, Expression):
        if x.op == "root":
            return f"root {x.args[0].integer + 1} of {printed(polynomial(x.polynomial), 'plain')}"  # type: ignore[operator]
        if x.rational is None:
            return printed(x, "plain")
        x = x.rational
    if isinstance(x, arb):
        if x.is_finite() and not x.contains(0) and abs(digits := abs(x).log_base(10)) > 10**12:
            return f"{'-' * (x < 0)}10^({digits.mid().str(17, radius=False)})"
        return x.mid().str(17, radius=False) if x.rel_accuracy_bits() > 20 else x.str(5)
    if x.height_bits() < 14:
        return str(x)
    forms = [str(x)]
    if (
        x.height_bits() < 5 * _MOST_BITS
        and fmpq(10) ** x.q.bit_length() * x == (fmpq(10) ** x.q.bit_length() * x).floor()
    ):
        exact = _WIDE.divide(decimal.Decimal(int(x.p)), decimal.Decimal(int(x.q))).normalize(_WIDE)
        forms += [f"{exact:f}", f"{exact:e}".replace("e+", "e")]
    return min(forms, key=len)


def read_number(text: str) -> Expression:
    """What `written` wrote. Unlike a statement, it may have a huge exponent."""
    if found := re.fullmatch(r"root (\d+) of (.*)", text):
        return root(read(found[2]).expression.polynomial, int(found[1]) - 1)
    constant = read(text).expression
    if constant.varies:
        raise ValueError(f"{text!r} is not a number")
    return constant


def shown(x: Value) -> str:
    """A side of a comparison."""
    if isinstance(x, fmpq) and (x.height_bits() > _MOST_BITS or len(written(x)) > _LONGEST):
        return written(arb(x))
    return written(x)
