"""The rule for Arb balls: decided only when every point of the balls agrees."""

import sys
from contextlib import suppress
from fractions import Fraction
from typing import Any

from flint import acb, arb, fmpq

from harness.checks.judging.judgement import Judgement, Status, gap_of, judge_infinite, status_of
from harness.checks.judging.rationals import as_fraction
from harness.checks.relations import Relation
from harness.formulas.balls import Undefined, value
from harness.formulas.from_sympy import from_sympy
from harness.mistakes import ClaimError
from harness.results import Evidence


def judge_balls(relation: Relation, left: Any, right: Any) -> Judgement:
    a, b = enclose(left), enclose(right)
    if not (a.is_finite() and b.is_finite()):
        return _judge_unbounded(relation, left, right, a, b)
    if relation.symbol != "=":
        if not (a.imag.is_zero() and b.imag.is_zero()):
            raise ClaimError(f"complex numbers have no order: {a} {relation.symbol} {b}")
        a, b = a.real, b.real
    atol = enclose(as_fraction(relation.atol)).real
    largest, bare = abs(a).max(abs(b)), gap_of(relation, a, b)
    gap, size = bare + atol + largest * relation.stated_rtol, largest.max(atol)
    status = status_of(relation, gap.lower(), gap.upper())
    return Judgement(
        status,
        Evidence.CERTIFIED,
        left,
        right,
        _clamped(gap),
        _clamped(size),
        _ratio(gap, size),
        _ratio(bare, largest),
        wants_precision=status is Status.UNDECIDED,
        advice="the balls overlap, even at high precision: if the sides can be equal, state `atol`",
    )


def _judge_unbounded(relation: Relation, left: Any, right: Any, a: acb, b: acb) -> Judgement:
    first, second = map(_infinite_sign, (a, b))
    if first is not None and second is not None:
        return judge_infinite(relation, left, right, (first, second), Evidence.CERTIFIED)
    status, advice = Status.UNDECIDED, "a ball is not finite, even at high precision"
    if any(part.is_nan() for side in (a, b) for part in (side.real, side.imag)):
        status, advice = Status.UNDEFINED, "a ball is NaN"
    return Judgement(status, Evidence.CERTIFIED, left, right, wants_precision=True, advice=advice)


def _infinite_sign(z: acb) -> int | None:
    """0 for a finite ball, and None for one that is merely too wide."""
    if z.is_finite():
        return 0
    is_infinite = z.imag.is_zero() and z.real.is_exact() and not z.real.is_nan()
    return (1 if z.real > 0 else -1) if is_infinite else None


def _ratio(gap: arb, size: arb) -> float:
    return 0.0 if size.mid().is_zero() else float(gap.mid() / size.mid())


def _clamped(ball: arb) -> float:
    return min(max(float(ball), -sys.float_info.max), sys.float_info.max)


def enclose(number: Any) -> acb:
    """A ball around an exact number, a sympy constant among them. NaN if there is none."""
    if isinstance(number, arb | acb | int):
        return acb(number)
    if isinstance(number, Fraction):
        return acb(fmpq(number.numerator, number.denominator))
    with suppress(Undefined):
        return acb(*(arb(value(part, {})) for part in from_sympy(number)))
    return acb(arb.nan())
