"""The rule for integers and fractions: no rounding, so no tolerance unless one is stated."""

import sys
from fractions import Fraction
from typing import Any

from harness.checks.judging.judgement import Judgement, gap_of, status_of
from harness.checks.relations import Relation
from harness.results import Evidence

_LARGEST_FLOAT = int(sys.float_info.max)


def judge_rationals(relation: Relation, left: Any, right: Any) -> Judgement:
    size, gap = max(abs(left), abs(right)), gap_of(relation, left, right)
    if relation.atol or relation.stated_rtol:
        atol = as_fraction(relation.atol)
        gap += atol + as_fraction(relation.stated_rtol) * size
        size = max(size, atol)
    slack = float(gap / size) if size else 0.0
    status = status_of(relation, gap, gap)
    return Judgement(status, Evidence.EXACT, left, right, _clamped(gap), _clamped(size), slack)


def as_fraction(tolerance: Any) -> Fraction:
    """A float counts as the decimal that its author typed."""
    return Fraction(tolerance if isinstance(tolerance, int | Fraction) else repr(float(tolerance)))


def _clamped(value: int | Fraction) -> float:
    return float(min(max(value, -_LARGEST_FLOAT), _LARGEST_FLOAT))
