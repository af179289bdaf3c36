"""Numeric comparisons in which a side may not fit a float: too large, too small or too wide."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import mpmath
import numpy as np
import sympy
from flint import acb

from harness.checks.judging.balls import enclose, judge_balls
from harness.checks.judging.floats import STRICT_MARGIN, TOO_CLOSE
from harness.checks.judging.judgement import Judgement, Status
from harness.checks.relations import Relation
from harness.results import Evidence

FLOATS = (float, complex, np.number, np.ndarray)
_SAFE_RANGE = 1e-290, 1e290
_FINEST_RTOL = 1e-13
_DIGITS = 60


@dataclass(frozen=True)
class Rounded:
    """An inexact number with all its digits: from mpmath, Decimal, or sympy with a Float."""

    ball: acb

    @classmethod
    def of(cls, value: Any) -> "Rounded":
        if isinstance(value, sympy.Expr):
            parts = value.evalf(_DIGITS).as_real_imag()
            return cls(acb(*(mpmath.make_mpf(sympy.Float(part, _DIGITS)._mpf_) for part in parts)))
        return cls(acb(str(value) if isinstance(value, Decimal) else mpmath.mpmathify(value)))

    def __complex__(self) -> complex:
        return complex(self.ball)


def narrowed(relation: Relation, value: Any) -> Any:
    """The value as a float, if that loses nothing that the relation could see; else None."""
    if isinstance(value, FLOATS):
        return value
    low, high = _SAFE_RANGE
    if isinstance(value, int) and abs(value) < 2**53:
        return value
    if relation.rtol < _FINEST_RTOL:
        return None
    if isinstance(value, int | Fraction):
        return float(value) if not value or low < max(value, -value) < high else None
    ball = _as_ball(value)
    if ball.is_zero() or (low < abs(ball) < high and ball.rel_accuracy_bits() >= 50):
        return float(ball.real) if ball.imag.is_zero() else complex(ball)
    return None


def judge_widely(relation: Relation, left: Any, right: Any) -> Judgement:
    """The rule for floats, carried out in balls."""
    a, b = _as_ball(left), _as_ball(right)
    a, b = (ball.real if ball.imag.is_zero() else ball for ball in (a, b))
    strict = relation.symbol == "<"
    loose = replace(relation, symbol="≤" if strict else relation.symbol, rtol=float(relation.rtol))
    judgement = judge_balls(loose, a, b)
    status, advice = judgement.status, judgement.advice
    is_finite = a.is_finite() and b.is_finite()
    if (
        strict
        and is_finite
        and status is Status.HOLDS
        and not b - a + relation.atol > STRICT_MARGIN * abs(b)
    ):
        status, advice = Status.UNDECIDED, TOO_CLOSE
    return replace(
        judgement,
        status=status,
        advice=advice,
        evidence=Evidence.NUMERIC,
    )


def _as_ball(value: Any) -> acb:
    if isinstance(value, Rounded):
        return value.ball
    if isinstance(value, FLOATS):
        return acb(complex(value))
    ball = enclose(value)
    return (
        Rounded.of(value).ball if isinstance(value, sympy.Expr) and not ball.is_finite() else ball
    )
