"""The rule for integers and fractions: no rounding, so no tolerance unless one is stated."""

from fractions import Fraction
from typing import Any

from harness.checks.judging.judgement import Judgement, gap_of, status_of
from harness.checks.relations import Relation
from harness.domains.boxes import as_float
from harness.results import Evidence


def judge_rationals(relation: Relation, left: Any, right: Any) -> Judgement:
    size, gap = max(abs(left), abs(right)), gap_of(relation, left, right)
    margin = slack = float(gap / size) if size else 0.0
    if relation.atol or relation.stated_rtol:
        atol = as_fraction(relation.atol)
        gap += atol + as_fraction(relation.stated_rtol) * size
        size = max(size, atol)
        margin = float(gap / size) if size else 0.0
    status = status_of(relation, gap, gap)
    return Judgement(
        status, Evidence.EXACT, left, right, as_float(gap), as_float(size), margin, slack
    )


def as_fraction(tolerance: Any) -> Fraction:
    """A float counts as the decimal that its author typed."""
    return Fraction(tolerance if isinstance(tolerance, int | Fraction) else repr(float(tolerance)))
