"""The rule for Arb balls: decided only when every point of the balls agrees."""

import math
import sys
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

import sympy
from flint import acb, arb, ctx, fmpq

from harness.checks.judging.judgement import Judgement, Status, gap_of, status_of
from harness.checks.judging.rationals import as_fraction
from harness.checks.mistakes import ClaimError
from harness.checks.relations import Relation
from harness.results import Evidence

PRECISIONS = (128, 512, 2048)

_CONSTANTS = {
    sympy.pi: arb.pi,
    sympy.E: arb.const_e,
    sympy.EulerGamma: arb.const_euler,
    sympy.Catalan: arb.const_catalan,
    sympy.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
    sympy.I: lambda: acb(0, 1),
}
# These have the same name in sympy and Arb. They are taken on the real line only, where no
# choice of branch can differ.
_REAL_FUNCTIONS = frozenset(
    "sin cos tan cot sec csc asin acos atan sinh cosh tanh coth sech asinh acosh atanh "  # noqa: SIM905
    "erf erfc erfi erfinv gamma zeta floor".split()
)


class NotEnclosable(Exception):
    """Arb has no counterpart of some part of an expression."""


def judge_balls(relation: Relation, left: Any, right: Any) -> Judgement:
    try:
        a, b = enclose(left), enclose(right)
    except NotEnclosable as part:
        raise ClaimError(f"cannot enclose {part} in a ball") from None
    if not (a.is_finite() and b.is_finite()):
        advice = "a ball is not finite, even at high precision"
        return Judgement(
            Status.UNDECIDED, Evidence.CERTIFIED, left, right, wants_precision=True, advice=advice
        )
    if relation.symbol != "=":
        if not (a.imag.is_zero() and b.imag.is_zero()):
            raise ClaimError(f"complex numbers have no order: {a} {relation.symbol} {b}")
        a, b = a.real, b.real
    atol = enclose(as_fraction(relation.atol)).real
    largest = abs(a).max(abs(b))
    gap = gap_of(relation, a, b) + atol + largest * relation.stated_rtol
    status = status_of(relation, gap.lower(), gap.upper())
    size = largest.max(atol).mid()
    slack = 0.0 if size.is_zero() else float((gap.mid() / size).mid())
    advice = "the balls overlap, even at high precision: if the sides can be equal, state `atol`"
    return Judgement(
        status,
        Evidence.CERTIFIED,
        left,
        right,
        _clamped(gap),
        _clamped(size),
        slack,
        wants_precision=status is Status.UNDECIDED,
        advice=advice,
    )


def _clamped(ball: arb) -> float:
    return min(max(float(ball), -sys.float_info.max), sys.float_info.max)


def is_not_a_number(value: Any) -> bool:
    """A ball that is NaN or infinite, as opposed to one that is merely too wide."""
    return isinstance(value, arb | acb) and not all(
        part.mid().is_finite() for part in (acb(value).real, acb(value).imag)
    )


def enclose(value: Any, symbols: Mapping[sympy.Symbol, arb] | None = None) -> acb:
    """A ball around an exact number, or around an expression for all values of the symbols."""
    if symbols and value in symbols:
        return acb(symbols[value])
    if isinstance(value, arb | acb | int):
        return acb(value)
    if isinstance(value, Fraction | sympy.Rational):
        return acb(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(value, sympy.CRootOf) and value.is_real:
        radius = sympy.Rational(1, 2**ctx.prec)
        return enclose(value.eval_rational(radius)) + arb(0, enclose(radius).real)
    if value in _CONSTANTS:
        return acb(_CONSTANTS[value]())
    if not isinstance(value, sympy.Add | sympy.Mul | sympy.Pow | sympy.Function) or not all(
        isinstance(argument, sympy.Expr) for argument in value.args
    ):
        raise NotEnclosable(value)
    parts, name = [enclose(argument, symbols) for argument in value.args], type(value).__name__
    if value.is_Add or value.is_Mul:
        return reduce(add if value.is_Add else mul, parts)
    if value.is_Pow:
        return parts[0] ** (int(value.exp) if value.exp.is_Integer else parts[1])
    if len(parts) == 1 and name in ("exp", "log", "Abs"):
        return acb(abs(parts[0]) if name == "Abs" else getattr(parts[0], name)())
    if len(parts) == 1 and name in _REAL_FUNCTIONS:
        real = parts[0].imag.is_zero()
        return acb(getattr(parts[0].real, name)() if real else math.nan)
    raise NotEnclosable(value)
