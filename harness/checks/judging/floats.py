"""The rule for floats and NumPy values: within `rtol` of the larger side, plus `atol`.

It takes the values as they stand. Whether rounding made them is for `harness.checks.rounding`.
"""

import cmath
import math
from dataclasses import replace
from typing import Any

import numpy as np

from harness.checks.judging.judgement import Judgement, Status, gap_of, judge_infinite
from harness.checks.judging.rationals import judge_rationals
from harness.checks.relations import Relation
from harness.mistakes import ClaimError
from harness.results import Evidence

# A strict inequality must hold by more than a few roundings, or 0.3 < 0.1 + 0.2 would pass.
STRICT_MARGIN = 1e-15
TOO_CLOSE = "these sides cannot be told apart: if they can be equal, use at_most"
# Below this, a float may have lost its digits to underflow.
TINY = 1e-290


def judge_floats(relation: Relation, left: Any, right: Any) -> Judgement:
    if isinstance(left, float) and isinstance(right, float):
        return _judge_numbers(relation, float(left), float(right))
    a, b = _as_array(left), _as_array(right)
    if not a.size or not b.size or (a.ndim and b.ndim and a.shape != b.shape):
        raise ClaimError(f"the sides are empty or do not match: shapes {a.shape} and {b.shape}")
    whole = a.dtype.kind in "biu" and b.dtype.kind in "biu"
    if not a.ndim and not b.ndim:
        return _judge_elements(relation, a, b, whole)

    a, b = np.broadcast_arrays(a, b)
    suspects, is_blind = _worst_elements(relation, a, b, whole)
    judged = {i: _judge_elements(relation, a.flat[i], b.flat[i], whole) for i in suspects}
    worst = max(judged, key=lambda i: judged[i].severity)
    index = "".join(f"[{i}]" for i in np.unravel_index(worst, a.shape))
    return replace(judged[worst], is_blind=is_blind or whole, index=index)


def _as_array(value: Any) -> np.ndarray:
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise ClaimError(f"cannot compare an array of {array.dtype}")
    return array


def _judge_elements(relation: Relation, a: Any, b: Any, whole: bool) -> Judgement:
    if whole:  # NumPy's integers are never rounded, but they can wrap
        exact = judge_rationals(relation, int(a), int(b))
        return replace(exact, evidence=Evidence.NUMERIC, is_blind=True)
    judgement = _judge_numbers(
        relation, *(complex(x) if np.iscomplexobj(x) else float(x) for x in (a, b))
    )
    may_wrap = any(x.dtype.kind in "iu" and abs(float(x)) > 2**53 for x in (a, b))
    return replace(judgement, is_blind=True) if may_wrap else judgement


def _judge_numbers(relation: Relation, a: complex, b: complex) -> Judgement:
    if relation.symbol != "=" and (isinstance(a, complex) or isinstance(b, complex)):
        advice = f"complex numbers have no order: {a} {relation.symbol} {b}"
        return Judgement(Status.UNDEFINED, Evidence.NUMERIC, a, b, advice=advice)
    if not (cmath.isfinite(a) and cmath.isfinite(b)):
        if cmath.isnan(a) or cmath.isnan(b) or a.imag or b.imag:
            advice = f"a side is not a number: {a} {relation.symbol} {b}"
            return Judgement(Status.UNDEFINED, Evidence.NUMERIC, a, b, advice=advice)
        first, second = ((x.real == math.inf) - (x.real == -math.inf) for x in (a, b))
        return judge_infinite(relation, a, b, (first, second), Evidence.NUMERIC)
    atol, largest, bare = float(relation.atol), max(abs(a), abs(b)), gap_of(relation, a, b)
    gap, size = bare + atol, max(largest, atol)
    status, advice = Status.HOLDS, ""
    if gap < -relation.rtol * largest:
        status = Status.VIOLATED
    elif relation.symbol == "<" and gap <= STRICT_MARGIN * largest:
        status, advice = Status.UNDECIDED, TOO_CLOSE
    margin = max(-2.0, min(gap / size, 3.0)) if size else 0.0  # the gap can overflow
    slack = max(-2.0, min(bare / largest, 2.0)) if largest else 0.0
    return Judgement(
        status, Evidence.NUMERIC, a, b, gap, size, margin, slack, size < TINY, advice=advice
    )


def _worst_elements(
    relation: Relation, a: np.ndarray, b: np.ndarray, whole: bool
) -> tuple[list[int], bool]:
    """Flat indices among which the worst element is, and whether floats were blind to any."""
    # Integers beyond 2^53 need Python's arithmetic to keep their differences.
    huge = whole and max(abs(a.astype(float)).max(), abs(b.astype(float)).max()) > 2**53
    a, b = (x.astype(object if huge else np.result_type(x, float)).ravel() for x in (a, b))
    if relation.symbol != "=" and (np.iscomplexobj(a) or np.iscomplexobj(b)):
        return [0], False
    atol, sizes = float(relation.atol), np.maximum(abs(a), abs(b)).astype(float)
    gaps, scales = gap_of(relation, a, b).astype(float) + atol, np.maximum(sizes, atol)
    suspects, is_blind = [], bool(scales.min() < TINY)
    if not (finite := np.isfinite(sizes)).all():
        kinds = (np.isnan(sizes), gaps == -np.inf, ~finite & (a == b))
        suspects, is_blind = [int(np.argmax(kind)) for kind in kinds], True
        gaps, scales, sizes = (np.where(finite, x, 1.0) for x in (gaps, scales, sizes))
    violated = gaps < -(relation.stated_rtol if whole else relation.rtol) * sizes
    if violated.any():
        return [int(np.argmin(np.where(violated, gaps, 0))), *suspects], is_blind
    at_zero = 0.0 if relation.symbol == "<" else np.inf
    margins = np.divide(gaps, scales, out=np.full(gaps.shape, at_zero), where=scales > 0)
    return [int(np.argmin(margins)), *suspects], is_blind
