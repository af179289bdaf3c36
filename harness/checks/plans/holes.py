"""A case at which a side has no value: one such point is skipped, and a whole region is an error."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from harness.checks.calling import Case
from harness.checks.check import Check
from harness.checks.evaluation import Attempt
from harness.checks.judging import Status
from harness.checks.rounding.settling import is_arithmetic, overflows
from harness.mistakes import ClaimError
from harness.results import Evidence

# The first is as near as is sure to be another float. The others get past cancellation.
REACHES = (1e-9, 1e-9, 1e-9, 1e-6, 1e-6, 1e-6)
# What NumPy and scipy raise for an integer that does not fit into 64 bits.
_TOO_LARGE = (TypeError, AttributeError)
REGION = (
    "the points around this one are undefined too, so a hypothesis may be missing: "
    "narrow the domain, or add assume(...)"
)


def with_holes_examined(
    check: Check, attempt: Attempt, attempt_at: Callable[[Case], Attempt]
) -> Attempt:
    if isinstance(attempt.error, _TOO_LARGE) and any(map(_is_huge, attempt.case.points.values())):
        attempt = replace(attempt, error=OverflowError(), message="an integer is too large")
    cause = _why_undefined(attempt)
    if not cause or attempt.having(Status.VIOLATED):
        return attempt
    rng = np.random.default_rng(attempt.case.seed)
    nearby = [case for reach in REACHES if (case := check.plan.neighbour(attempt.case, rng, reach))]
    defined = [f for f in attempt.findings if f.judgement.status is not Status.UNDEFINED]
    undefined = attempt.having(Status.UNDEFINED)
    in_floats = not undefined or undefined.judgement.evidence is Evidence.NUMERIC
    if nearby and in_floats and overflows(check, attempt):
        return Attempt(attempt.case, defined, hole="floats overflow")
    if any(not _why_undefined(attempt_at(case)) for case in nearby):
        return Attempt(attempt.case, defined, hole="a side is undefined")
    message = f"{cause}\n{REGION}" if nearby else cause
    return replace(attempt, findings=defined, error=ClaimError(cause), message=message)


def _is_huge(point: object) -> bool:
    return isinstance(point, int) and point.bit_length() > 63


def _why_undefined(attempt: Attempt) -> str:
    if found := attempt.having(Status.UNDEFINED):
        return f"{found.relation.place}: {found.judgement.advice}"
    return attempt.message if is_arithmetic(attempt.error) else ""
