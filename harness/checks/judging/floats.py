"""The rule for floats and NumPy values: within `rtol` of the larger side, plus `atol`."""

import cmath
import math
from dataclasses import replace
from typing import Any

import numpy as np

from harness.checks.judging.judgement import Judgement, Status, gap_of
from harness.checks.judging.rationals import judge_rationals
from harness.checks.mistakes import ClaimError
from harness.checks.relations import RTOL, Relation
from harness.results import Evidence

# A strict inequality must hold by more than a few roundings, or 0.3 < 0.1 + 0.2 would pass.
STRICT_MARGIN = 1e-15
TOO_CLOSE = "floats cannot tell these sides apart: use exact values or Arb balls"
MAY_BE_ROUNDING = "the violation is small enough to be rounding: state `atol`, or use Arb balls"
# A violation below this share of the largest value that its relation took may be rounding.
ROUNDING = 1e-12
# What is left when nearly equal floats cancel has at most this many significant bits.
_CANCELLED_BITS = 12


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
    worst, largest = _worst_element(relation, a, b, whole)
    index = np.unravel_index(worst, a.shape)
    judgement = _judge_elements(relation, a[index], b[index], whole)
    return replace(judgement, largest=largest, index="".join(f"[{i}]" for i in index))


def is_beyond_doubt(violation: Judgement) -> bool:
    """Whether it would take enormous values in other cases to explain it as rounding."""
    return not violation.may_be_rounding or -violation.gap > ROUNDING**0.5 * max(1, violation.size)


def _as_array(value: Any) -> np.ndarray:
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise ClaimError(f"cannot compare an array of {array.dtype}")
    return array


def _judge_elements(relation: Relation, a: np.ndarray, b: np.ndarray, whole: bool) -> Judgement:
    if whole:
        # NumPy's integers can have overflowed, which makes them weak evidence, but never rounded.
        return replace(judge_rationals(relation, int(a), int(b)), evidence=Evidence.NUMERIC)
    judgement = _judge_numbers(
        relation, *(complex(x) if np.iscomplexobj(x) else float(x) for x in (a, b))
    )
    # Single precision rounds by far more than the default `rtol`.
    coarsest = max(float(np.finfo(x.dtype).eps) for x in (a, b) if x.dtype.kind in "fc")
    if (
        judgement.may_be_rounding
        and coarsest > RTOL
        and -judgement.gap < 16 * coarsest * judgement.size
    ):
        return replace(
            judgement, status=Status.UNDECIDED, may_be_rounding=False, advice=MAY_BE_ROUNDING
        )
    return judgement


def _judge_numbers(relation: Relation, a: complex, b: complex) -> Judgement:
    if not (cmath.isfinite(a) and cmath.isfinite(b)):
        raise ClaimError(f"a side is not finite: {a} {relation.symbol} {b}")
    if relation.symbol != "=" and (isinstance(a, complex) or isinstance(b, complex)):
        raise ClaimError(f"complex numbers have no order: {a} {relation.symbol} {b}")
    atol, largest = float(relation.atol), max(abs(a), abs(b))
    gap, size = gap_of(relation, a, b) + atol, max(largest, atol)
    status, advice = Status.HOLDS, ""
    if gap < -relation.rtol * largest:
        status = Status.VIOLATED
        if not (a and b) and largest < ROUNDING and _looks_cancelled(largest):
            status, advice = Status.UNDECIDED, MAY_BE_ROUNDING
    elif relation.symbol == "<" and gap <= STRICT_MARGIN * largest:
        status = Status.UNDECIDED
        advice = TOO_CLOSE
    slack = max(-2.0, min(gap / size, 3.0)) if size else 0.0  # the gap can overflow
    rounding = status is Status.VIOLATED
    return Judgement(
        status, Evidence.NUMERIC, a, b, gap, size, slack, largest, rounding, advice=advice
    )


def _looks_cancelled(value: float) -> bool:
    """As in sin²t + cos²t − 1 = 0, whose sides never show the size of the terms."""
    return value > ROUNDING**2 and math.ldexp(math.frexp(value)[0], _CANCELLED_BITS).is_integer()


def _worst_element(
    relation: Relation, a: np.ndarray, b: np.ndarray, whole: bool
) -> tuple[int, float]:
    """Its flat index: the largest violation, or else the tightest. Also the largest value."""
    # Integers beyond 2^53 need Python's arithmetic to keep their differences.
    huge = whole and max(abs(a.astype(float)).max(), abs(b.astype(float)).max()) > 2**53
    a, b = (x.astype(object if huge else np.result_type(x, float)).ravel() for x in (a, b))
    sizes = np.maximum(abs(a), abs(b)).astype(float)
    if not np.isfinite(sizes).all():
        return int(np.argmin(np.isfinite(sizes))), 0.0
    if relation.symbol != "=" and (np.iscomplexobj(a) or np.iscomplexobj(b)):
        return 0, 0.0
    atol = float(relation.atol)
    gaps = gap_of(relation, a, b).astype(float) + atol
    violated = gaps < -(relation.stated_rtol if whole else relation.rtol) * sizes
    if violated.any():
        return int(np.argmin(np.where(violated, gaps, 0))), float(sizes.max())
    scales = np.maximum(sizes, atol)
    at_zero = 0.0 if relation.symbol == "<" else np.inf
    slacks = np.divide(gaps, scales, out=np.full(gaps.shape, at_zero), where=scales > 0)
    return int(np.argmin(slacks)), float(sizes.max())
