"""Decides whether what floats showed at one case is true."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from flint import arb
from scipy import special

from harness.checks.check import Check
from harness.checks.evaluation import Attempt, Finding
from harness.checks.judging import Judgement, Status
from harness.checks.judging.floats import TINY, TOO_CLOSE
from harness.checks.rounding.noise import (
    watching_for_overflow,
    with_noise_allowed,
    with_steps_doubted,
)
from harness.checks.rounding.precise import PreciseRun, lowered, run_on_balls
from harness.mistakes import ClaimError
from harness.results import Evidence

STEPS = 50_000  # of one run on balls
# Balls that overlap clear a case if they are this much narrower than what floats showed.
_SHARPER = 1e-3
# What Python says of a number outside a function's domain, or of NaN where it needs an integer.
_DOMAIN_ERRORS = ("math domain error", "expected a", "NaN", "infs or NaNs", "Singular matrix")


def is_arithmetic(error: BaseException | None) -> bool:
    if isinstance(error, ValueError) and not isinstance(error, ClaimError):
        return any(words in str(error) for words in _DOMAIN_ERRORS)
    return isinstance(error, ZeroDivisionError | OverflowError | FloatingPointError)


def overflows(check: Check, attempt: Attempt, divide: Any = "ignore") -> bool:
    """Whether some float left its range on the way."""
    if isinstance(attempt.error, OverflowError):
        return True
    with (
        np.errstate(over="raise", under="raise", divide=divide),
        special.errstate(overflow="raise"),
        watching_for_overflow() as in_silence,
    ):
        error = check.plan.evaluate(check, attempt.case).error
    return bool(in_silence) or isinstance(error, FloatingPointError | special.SpecialFunctionError)


def settled(check: Check, attempt: Attempt) -> Attempt:
    """An attempt that did not hold, as it would be without rounding."""
    doubts = [f.judgement for f in attempt.findings if f.judgement.status is not Status.HOLDS]
    in_floats = is_arithmetic(attempt.error) or any(j.evidence is Evidence.NUMERIC for j in doubts)
    # Whole numbers can come from floats too, as floor(log(1000, 10)) does.
    in_integers = any(j.status is Status.VIOLATED and type(j.left) is int for j in doubts)
    if not (in_floats or in_integers) or any(j.witness or j.leads for j in doubts):
        return attempt
    run = run_on_balls(check, attempt.case, STEPS, strict=not in_floats)
    result = _verdict_of(run, attempt) if run else None
    if result is None and in_floats:
        result = with_noise_allowed(check, _with_infinities_doubted(check, attempt, run))
        if result.having(Status.VIOLATED) and not check.plan.ranges:
            result = with_steps_doubted(check, result, shakes=0)
    elif run is None and not check.plan.ranges:
        result = with_steps_doubted(check, attempt)
    if result is None or result.having(Status.VIOLATED):
        return result or attempt
    # A check that keeps state may hold now for that reason alone.
    is_steady = not check.plan.evaluate(check, attempt.case).holds
    return result if is_steady else attempt


def audited(check: Check, attempt: Attempt, steps: int = STEPS) -> Attempt | None:
    """An attempt that held, with any violation that floats hid. None if balls cannot tell."""
    run = run_on_balls(check, attempt.case, steps, strict=True)
    if run is None:
        return None
    found = run.attempt.having(Status.VIOLATED)
    return (
        Attempt(attempt.case, [_as_floats(found, None)])
        if found and not run.is_tainted
        else attempt
    )


def _verdict_of(run: PreciseRun, attempt: Attempt) -> Attempt | None:
    """None if the balls leave the matter open."""
    first = {finding.key: finding for finding in reversed(attempt.findings)}
    if found := run.attempt.having(Status.VIOLATED):
        if run.is_tainted:
            return None
        seen = attempt.having(Status.VIOLATED)
        return Attempt(
            attempt.case, [_as_floats(found, seen if seen and seen.key == found.key else None)]
        )
    if run.attempt.error or run.attempt.having(Status.UNDEFINED):
        return None
    shown = [-f.judgement.gap for f in attempt.findings if f.judgement.status is Status.VIOLATED]
    allowed = _SHARPER * min((gap for gap in shown if gap > TINY), default=math.inf)
    for finding in run.attempt.findings:
        seen = first.get(finding.key)
        if finding.judgement.status is Status.UNDECIDED:
            # The check's own balls may be what is wide.
            was_open = (
                seen and seen.judgement.status is Status.UNDECIDED and seen.relation.symbol != "<"
            )
            if was_open or _radius(finding.judgement) > allowed:
                return None
    findings = [_as_floats(finding, first.get(finding.key)) for finding in run.attempt.findings]
    return Attempt(attempt.case, findings)


def _radius(judgement: Judgement) -> float:
    sides = judgement.left, judgement.right
    return sum(float(side.rad()) for side in sides if isinstance(side, arb))


def _as_floats(finding: Finding, seen: Finding | None) -> Finding:
    """A finding on balls as a reader expects it. `seen` is the same relation in floats."""
    judgement, relation = finding.judgement, finding.relation
    status, sides = judgement.status, (judgement.left, judgement.right)
    judgement = replace(
        judgement,
        evidence=seen.judgement.evidence if seen else Evidence.NUMERIC,
        left=_readable(judgement.left),
        right=_readable(judgement.right),
        wants_precision=False,
        is_blind=False,
    )
    if status is Status.VIOLATED and any(isinstance(side, arb) for side in sides):
        judgement = replace(judgement, confirmation="confirmed in ball arithmetic")
    elif status is Status.UNDECIDED:  # no precision parts the sides, which is enough for ≤ and =
        status = Status.UNDECIDED if relation.symbol == "<" else Status.HOLDS
        judgement = replace(judgement, status=status, margin=None, slack=None, advice=TOO_CLOSE)
    plain = replace(relation, atol=lowered(relation.atol), rtol=lowered(relation.rtol))
    return Finding(finding.case, seen.relation if seen else plain, judgement)


def _readable(side: Any) -> Any:
    if not isinstance(side, arb):
        return side
    is_float = side.is_zero() or not side.is_finite() or TINY < abs(side.mid()) < 1 / TINY
    return float(side) if is_float else side.mid().str(17, radius=False)


def _with_infinities_doubted(check: Check, attempt: Attempt, run: PreciseRun | None) -> Attempt:
    """A violation at a pole, or by an infinity that floats made up, leaves the case undefined."""
    is_hole = bool(run and run.has_hole and run.attempt.having(Status.UNDEFINED))

    def doubted(finding: Finding) -> Finding:
        judgement = finding.judgement
        is_infinite = judgement.is_blind and math.isnan(judgement.gap)
        if judgement.status is not Status.VIOLATED or not (
            is_hole or (is_infinite and overflows(check, attempt, divide="raise"))
        ):
            return finding
        advice = "a side is not defined, or is beyond the range of floats"
        return replace(
            finding, judgement=replace(judgement, status=Status.UNDEFINED, advice=advice)
        )

    return replace(attempt, findings=list(map(doubted, attempt.findings)))
