"""The rule for Monte Carlo estimates: decided only when the whole confidence interval agrees."""

import math
from typing import Any

from flint import arb
from scipy.optimize import brentq
from scipy.special import rel_entr

from harness.checks.judging.judgement import Judgement, status_of
from harness.checks.relations import Relation, SampleMean
from harness.mistakes import ClaimError
from harness.results import Evidence

# The chance that one interval misses its mean. Ten million intervals together stay below 1e-6,
# and a fixed share keeps a verdict independent of what else the run holds.
MISS_PROBABILITY = 1e-13


def judge_samples(relation: Relation, left: Any, right: Any) -> Judgement:
    (a_low, a_high), (b_low, b_high) = _interval(left), _interval(right)
    lowest, highest = b_low - a_high, b_high - a_low
    if relation.symbol == "≥":
        lowest, highest = -highest, -lowest
    elif relation.symbol == "=":
        lowest, highest = -max(-lowest, highest), -max(lowest, -highest, 0)
    size = max(abs(a_low), abs(a_high), abs(b_low), abs(b_high))
    rtol = relation.stated_rtol if relation.symbol == "<" else relation.rtol
    allowed = float(relation.atol) + rtol * size
    gap = (lowest + highest) / 2 + allowed
    return Judgement(
        status_of(relation, lowest + allowed, highest + allowed),
        Evidence.STATISTICAL,
        _described(left),
        _described(right),
        gap,
        size,
        gap / max(size, allowed),
        (gap - allowed) / size,
        advice="the confidence interval straddles the bound: take more samples, or state `atol`",
    )


def confidence_interval(sample: SampleMean) -> tuple[float, float]:
    """The overlap of Chernoff's interval and the empirical Bernstein interval.

    The first is best near a bound and the second at small variance. Each of their four tails
    gets a quarter of the miss probability.
    """
    n, width = sample.count, sample.high - sample.low
    p = min(max((sample.mean - sample.low) / width, 0.0), 1.0)
    level = math.log(4 / MISS_PROBABILITY)
    low, high = 1 - _chernoff_upper(1 - p, level / n), _chernoff_upper(p, level / n)
    if n > 1:
        # Maurer and Pontil (2009), Theorem 4, whose one tail costs log(2/δ).
        share = (level + math.log(2)) / (n - 1)
        radius = math.sqrt(2 * sample.variance * share) / width + 7 * share / 3
        low, high = max(low, p - radius), min(high, p + radius)
    return sample.low + width * low, sample.low + width * high


def _chernoff_upper(p: float, limit: float) -> float:
    """The largest q with KL(p ‖ q) ≤ limit."""

    def excess(q: float) -> float:
        return rel_entr(p, q) + rel_entr(1 - p, 1 - q) - limit

    top = 1 - 1e-12
    return brentq(excess, p, top, xtol=1e-15) if p < top and excess(top) > 0 else 1.0


def _interval(side: Any) -> tuple[float, float]:
    if isinstance(side, SampleMean):
        return confidence_interval(side)
    if isinstance(side, arb) and side.is_finite():
        return float(side.lower()), float(side.upper())
    if not math.isfinite(float(side)):
        raise ClaimError(f"a side is not finite: {side}")
    return float(side), float(side)


def _described(side: Any) -> Any:
    if not isinstance(side, SampleMean):
        return side
    low, high = confidence_interval(side)
    return f"{side.mean:.6g} (from {low:.6g} to {high:.6g}, {side.count} samples)"
